package ui

import (
	"bytes"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"diamondmerge/engine/enginetest"
	"diamondmerge/ui/uitest"
	"diamondmerge/ui/widget"
)

// Actions occur in random order, including during drags and background work.
func TestRandomActionsPreserveWindowSizeAndTiles(t *testing.T) {
	seeds, steps := uint64(1), 150
	if os.Getenv("DIAMONDMERGE_LONG") == "1" {
		seeds, steps = 40, 600
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			f, random := newFixture(t), rand.New(rand.NewPCG(seed, 0))
			for n := range 2 {
				enginetest.WriteTile(t, f.directory, "p", n, 0, newSolidImage(image.Pt(60, 40), enginetest.GetTileColor(n, 0)))
			}
			before, _ := os.ReadFile(f.getPath("a_1_1.png"))
			f.openMap()
			for range steps {
				f.performRandomAction(random)
				if minimum := f.window.Content().MinSize(); minimum != minContentSize {
					t.Fatalf("the window would grow to %v for %v", minimum, f.readScreen())
				}
				deadline := time.Now().Add(time.Duration(random.IntN(4)) * time.Millisecond)
				f.waitUntil(func() bool { return len(f.thread) == 0 || time.Now().After(deadline) })
			}
			f.Close()
			if after, err := os.ReadFile(f.getPath("a_1_1.png")); err != nil || !bytes.Equal(before, after) {
				t.Errorf("a tile has changed (%v)", err)
			}
		})
	}
}

func pickRandom[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

func (f *fixture) performRandomAction(random *rand.Rand) {
	view := f.viewer
	point := fyne.PointEvent{Position: fyne.NewPos(200+400*random.Float32(), 150+250*random.Float32())}
	path := pickRandom(random, f.directory, f.getPath("a_1_1.png"), f.getPath("p_0_0.png"), f.getPath("a_all.png"), f.getPath("gone"))
	if len(f.pickerResults) == 0 {
		f.pickerResults <- path
	}
	switch random.IntN(10) {
	case 0, 1, 2:
		if c := pickRandom(random, f.commands.All...); !c.MenuItem.IsQuit && c.Label != "Try the sample" {
			c.Run()
		}
	case 3, 4:
		controls := slices.DeleteFunc(f.readScreen(), func(p uitest.TextElement) bool { return p.Control == nil || p.Text == "Try the sample" })
		switch control := pickRandom(random, controls...).Control.(type) {
		case *widget.DropDown:
			control.SetSelected(pickRandom(random, control.Options...))
		case *widget.Entry:
			f.window.Canvas().Focus(control)
			control.SetText(pickRandom(random, "", "2", "9x9", "900000x9", "5,5", "0,0,9,9", "?"))
		default:
			control.Tapped(&point)
		}
	case 5:
		f.pressKey(pickRandom(random, fyne.KeyEscape, fyne.KeyReturn, fyne.KeyDelete, fyne.KeyLeft))
	case 6:
		f.dropFiles(point.Position, path)
	case 7:
		view.Tapped(&point)
	case 8:
		view.Dragged(&fyne.DragEvent{PointEvent: point})
	case 9:
		view.DragEnd()
	}
}
