package pyramid

import (
	"bytes"
	"image"
	"image/draw"
	"math/rand/v2"
	"testing"
)

func TestPixelLoopsMatchReferences(t *testing.T) {
	straight := image.NewNRGBA(image.Rect(0, 0, 80, 70))
	_, _ = rand.NewChaCha8([32]byte{}).Read(straight.Pix) // never fails
	straight = straight.SubImage(image.Rect(3, 5, 67, 69)).(*image.NRGBA)
	expected := image.NewRGBA(image.Rect(0, 0, 64, 64))
	draw.Draw(expected, expected.Rect, straight, straight.Rect.Min, draw.Src)
	if !bytes.Equal(premultiply(straight).Pix, expected.Pix) {
		t.Error("premultiply differs from draw.Draw")
	}

	half := image.NewRGBA(image.Rect(0, 0, 32, 32))
	downsampleInto(half, expected)
	for index, actual := range half.Pix {
		block := expected.Pix[expected.PixOffset(index/4%32*2, index/4/32*2)+index%4:]
		if sum := int(block[0]) + int(block[4]) + int(block[expected.Stride]) + int(block[expected.Stride+4]); int(actual) != (sum+2)/4 {
			t.Fatalf("byte %d of the downsampled image is %d, expected a quarter of %d", index, actual, sum)
		}
	}
}
