package pansharpen

import (
	"context"
	"math"

	"diamondmerge/engine/internal/render/colorspace"
)

// convertTones returns gray with its values converted from the gray image's profile to the
// result's, within p.Range. An untagged gray image is taken to be in the result's color space.
func (p *Plan) convertTones(gray rowProvider) rowProvider {
	profile := colorspace.NormalizeProfile(p.Gray.Metadata.ICCProfile, p.Gray.Gray)
	if profile == nil || p.Range == [2]int{} {
		return gray
	}
	mapTone := colorspace.BuildToneMap(profile, p.GetMetadata().ICCProfile)
	if mapTone == nil {
		return gray
	}
	black, white := float64(p.Range[0]*p.getGrayScale()), float64(p.Range[1]*p.getGrayScale())
	table := new(toneTable)
	for value := range table {
		tone := (min(max(float64(value), black), white) - black) / (white - black)
		table[value] = uint16(math.Round(black + mapTone(tone)*(white-black)))
	}
	return toneProvider{gray, table}
}

type toneTable [math.MaxUint16 + 1]uint16

// A toneProvider maps each value of a gray image through a table.
type toneProvider struct {
	rowProvider
	table *toneTable
}

func (p toneProvider) Open(ctx context.Context, top, bottom int) Cursor {
	return toneCursor{p.rowProvider.Open(ctx, top, bottom), p.table}
}

type toneCursor struct {
	Cursor
	table *toneTable
}

func (c toneCursor) Read(dst []byte) error {
	err := c.Cursor.Read(dst)
	values := castBytes[uint16](dst)
	for i, value := range values {
		values[i] = c.table[value]
	}
	return err
}
