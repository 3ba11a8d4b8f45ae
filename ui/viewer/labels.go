package viewer

import (
	"image/color"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"diamondmerge/engine"
)

const (
	labelHeight   = 20
	labelPadding  = 6
	labelTextSize = 11
)

// labelLayer draws text over the map, on backgrounds that give contrast on any color.
type labelLayer struct {
	fyne.Container
	pool []labelWidget
}

type labelWidget struct {
	background *canvas.Rectangle
	text       *canvas.Text
}

func (l *labelLayer) setLabels(labels []label, pixelScale float64) {
	for len(l.pool) < len(labels) {
		l.pool = append(l.pool, labelWidget{
			&canvas.Rectangle{FillColor: color.NRGBA{0x14, 0x15, 0x1c, 0xc8}, CornerRadius: labelHeight / 2},
			&canvas.Text{Color: color.White, TextSize: labelTextSize, Alignment: fyne.TextAlignCenter},
		})
	}
	l.Objects = l.Objects[:0]
	for i, label := range labels {
		p := l.pool[i]
		p.text.Text = label.text
		if fraction := label.maxWidth / float64(p.text.MinSize().Width); fraction < 1 {
			p.text.Text = shortenLabel(label.text, fraction)
		}
		size := fyne.NewSize(p.text.MinSize().Width+2*labelPadding, labelHeight)
		corner := fyne.NewPos(float32(label.x/pixelScale)-size.Width/2, float32(label.y/pixelScale)-size.Height/2)
		for _, part := range []fyne.CanvasObject{p.background, p.text} {
			part.Resize(size)
			part.Move(corner)
			l.Objects = append(l.Objects, part)
		}
	}
}

// shortenLabel returns the numbers in a tile's name, or else about fraction of it, from its end.
func shortenLabel(name string, fraction float64) string {
	if _, cell, isTile := engine.ParseTileName(name); isTile {
		return cell.String()
	}
	stem := []rune(strings.TrimSuffix(name, filepath.Ext(name)))
	if count := int(fraction * float64(utf8.RuneCountInString(name))); count < len(stem) {
		return "…" + string(stem[len(stem)-max(count-1, 1):])
	}
	return string(stem)
}
