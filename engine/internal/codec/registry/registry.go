// Package registry lists the image formats, and selects one by name, extension or content.
package registry

import (
	"path/filepath"
	"slices"
	"strings"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/bmp"
	"diamondmerge/engine/internal/codec/deepzoom"
	"diamondmerge/engine/internal/codec/gif"
	"diamondmerge/engine/internal/codec/jpeg"
	"diamondmerge/engine/internal/codec/png"
	"diamondmerge/engine/internal/codec/psd"
	"diamondmerge/engine/internal/codec/tga"
	"diamondmerge/engine/internal/codec/tiff"
	"diamondmerge/engine/internal/codec/webp"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/plan"
)

// Formats has one entry for each format.
var Formats = []*codec.Format{
	&png.Codec,
	&jpeg.Codec,
	&tiff.Codec,
	&psd.Codec,
	&deepzoom.Codec,
	&webp.Codec,
	&bmp.Codec,
	&gif.Codec,
	&tga.Codec, // last, since it has no signature
}

// FindByName returns the format of that name, or nil.
func FindByName(name string) *codec.Format {
	return findFormat(func(format *codec.Format) bool { return format.Name == name })
}

// FindByExtension returns the format that the extension of path stands for, or nil.
func FindByExtension(path string) *codec.Format {
	extension := strings.ToLower(filepath.Ext(path))
	return findFormat(func(format *codec.Format) bool { return slices.Contains(format.Extensions, extension) })
}

func findFormat(matches func(*codec.Format) bool) *codec.Format {
	if index := slices.IndexFunc(Formats, matches); index >= 0 {
		return Formats[index]
	}
	return nil
}

// ReadTileHeader identifies the file at path by its content and enforces codec.MaxTileSide.
func ReadTileHeader(path string) (plan.TileRef, error) {
	return codec.ReadHeader(path, codec.MaxTileSide, Formats...)
}

// ReadImageHeader is ReadTileHeader for an image that may be as large as a result.
func ReadImageHeader(path string) (plan.TileRef, error) {
	return codec.ReadHeader(path, raster.MaxSide, Formats...)
}

// NewDecoder returns a decoder for the file that ref identifies. It does no I/O.
func NewDecoder(ref plan.TileRef) codec.Decoder { return FindByName(ref.Format).NewDecoder(ref) }
