package pansharpen

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"testing"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/testutil/fusiontest"
)

// writeRowIndexImage is a gray PNG whose rows hold their own number.
func writeRowIndexImage(t *testing.T, height int) *Input {
	img := image.NewGray16(image.Rect(0, 0, 1, height))
	for y := range height {
		img.SetGray16(0, y, color.Gray16{Y: uint16(y)})
	}
	in, err := identifyInput(fusiontest.WriteImage(t, t.TempDir(), "grey.png", img), grayRole)
	if err != nil {
		t.Fatal(err)
	}
	return &in
}

func TestSmallRingServesCursorsThatOverlapOrSkip(t *testing.T) {
	const height = 200
	in := writeRowIndexImage(t, height)
	enginetest.CheckProperty(t, 60, func(t *rapid.T) {
		top := rapid.IntRange(0, height-1).Draw(t, "top")
		r := newRingBuffer(in, top, height, in.GetRowBytes()*rapid.IntRange(0, 30).Draw(t, "slots"))
		defer r.Close()
		var readers errgroup.Group
		for bottom := top; bottom < height; {
			from := min(max(top, bottom+rapid.IntRange(-maxOverlapRows, 20).Draw(t, "gap")), height-1)
			bottom = min(max(bottom, from)+rapid.IntRange(1, 40).Draw(t, "rows"), height)
			cursor, data := r.Open(context.Background(), from, bottom), make([]byte, 2*(bottom-from))
			readers.Go(func() error {
				defer cursor.Close()
				err := cursor.Read(data)
				for i := 0; err == nil && i < len(data)/2; i++ {
					if actual := int(binary.LittleEndian.Uint16(data[2*i:])); actual != from+i {
						err = fmt.Errorf("got row %d for row %d", actual, from+i)
					}
				}
				return err
			})
		}
		if err := readers.Wait(); err != nil {
			t.Fatal(err)
		}
	})
}

func TestCancelWakesACursorThatWaitsForAnother(t *testing.T) {
	r := newRingBuffer(writeRowIndexImage(t, 200), 0, 200, 0)
	defer r.Close()
	defer r.Open(t.Context(), 0, 100).Close()
	ctx, cancel := context.WithCancel(t.Context())
	waiting := r.Open(ctx, 100, 200)
	defer waiting.Close()
	go cancel()
	if err := waiting.Read(make([]byte, 2)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
