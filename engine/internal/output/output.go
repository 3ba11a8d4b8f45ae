// Package output applies the export operations to an image and writes it with the
// encoder of the requested format.
package output

import (
	"cmp"
	"context"
	"image"
	"io"
	"os"

	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/png"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/output/atomicfile"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/flatten"
	"diamondmerge/engine/internal/render/overlay"
	"diamondmerge/engine/internal/render/resize"
	"diamondmerge/engine/plan"
)

const defaultQuality = 90

// ImageInfo is what is known about an image besides its pixels.
type ImageInfo struct {
	Name     string
	Opaque   bool // no pixel is transparent, so no alpha is written
	Metadata plan.Metadata

	Plan   *plan.Plan  // nil unless the image is a merge
	Origin image.Point // the image's top-left corner in Plan
}

// Write encodes src, which is already cropped and trimmed. options must be resolved.
// path is an empty file or, if options.IsDirectory, an empty directory. checksum is
// for atomicfile.Pending, and is empty unless the file was written sequentially.
func Write(
	ctx context.Context, pipeline raster.Pipeline, src raster.Source, options export.Options, info ImageInfo, path string,
) (checksum string, err error) {
	region := image.Rectangle{Max: src.Size()}.Add(info.Origin)
	size, err := options.GetOutputSize(region.Size())
	if err != nil {
		return "", err
	}
	format := registry.FindByName(string(cmp.Or(options.Format, export.PNG)))
	encoding := codec.EncodeOptions{
		Title: info.Name, Opaque: info.Opaque, Metadata: info.Metadata,
		Quality: cmp.Or(options.Quality, defaultQuality), Background: convertBackground(options.Background),
	}

	src = resize.NewSource(src, size, pipeline.Threads)
	if options.Grid && info.Plan != nil {
		src = overlay.NewSource(src, info.Plan, region)
	}
	if options.Background.Given && !format.Lossy {
		src, encoding.Opaque = flatten.NewSource(src, encoding.Background), true
	}

	switch {
	case options.Split != 0:
		return "", writeParts(ctx, pipeline, src, options.Split, format, encoding, path)
	case format.Encode != nil:
		return "", format.Encode(ctx, pipeline, src, encoding, path)
	}
	var estimatedBytes int64
	if _, isOnGPU := src.(png.Compressor); isOnGPU && info.Plan != nil && options.IsPlainPNG(region.Size()) { // a CPU encoder has no idle time
		estimatedBytes = options.Estimate(info.Plan, region, size)
	}
	err = codec.WriteFile(path, func(file *os.File) (err error) {
		if options.MaxBytes != 0 {
			return writeWithinLimit(ctx, pipeline, src, options.MaxBytes, format, encoding, file)
		}
		checksum, err = atomicfile.WriteSequentially(file, estimatedBytes, func(w io.Writer) error {
			return format.NewStreamFactory(encoding)(size).Append(ctx, pipeline, src, w)
		})
		return err
	})
	return checksum, err
}

func convertBackground(background export.Background) raster.Pixel {
	if !background.Given {
		return flatten.White
	}
	return raster.Opaque | raster.Pixel(background.B)<<16 | raster.Pixel(background.G)<<8 | raster.Pixel(background.R)
}
