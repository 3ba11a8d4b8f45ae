package tiff

import (
	"context"
	"os"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/raster"
)

// Codec is the registry entry of TIFF.
var Codec = codec.Format{
	Name:           "tiff",
	Extensions:     []string{".tif", ".tiff"},
	MatchSignature: matchSignature,
	ReadHeader:     newInputFormat(nil).ReadHeader,
	NewDecoder:     newDecoder,
	Encode: func(ctx context.Context, pipeline raster.Pipeline, src raster.Source, options codec.EncodeOptions, path string) error {
		return codec.WriteFile(path, func(file *os.File) error { return Write(ctx, pipeline, src, options.Opaque, options.Metadata, file) })
	},
	EstimateBytes: func(c codec.Content) float64 { return c.TileBytes + 0.0045*c.TransparentPixels },
}
