package export

import (
	"cmp"
	"image"
	"math"
	"path/filepath"
	"strconv"

	"diamondmerge/engine/internal/raster/strips"
	"diamondmerge/engine/internal/source"
	"diamondmerge/engine/message"
)

// Options describes the operations that turn an image into a result. It is plain data, and its zero value
// is a full-size PNG. The steps apply in the order of the fields.
type Options struct {
	Crop       image.Rectangle // the region to keep, in pixels of the full-size result
	Trim       bool            // drop transparent borders
	Scale      float64         // above 0 and at most 1
	Fit        int             // the maximum width and height; never enlarges
	Background Background      // for JPEG, white unless given
	Grid       bool            // outline the cells
	Split      int             // the side of square parts
	Format     Format
	Layered    bool  // a PSB gets one layer for each tile
	Quality    int   // of a JPEG, from 1 to 100
	MaxBytes   int64 // a JPEG's size, and then its quality, are lowered to stay under this
}

const (
	maxPartCount = 100_000

	// With MaxBytes the image is scaled to four bits per pixel, which suffices at the
	// default quality, and to a size that can be buffered for repeated encoding.
	pixelsPerByte         = 2
	maxBufferedPixelCount = 48 << 20
)

// Resolve validates the options and sets Format, from the extension of outputPath
// if it has one. outputPath may be empty.
func (o Options) Resolve(outputPath string) (Options, error) {
	extensionFormat := DetectFormat(outputPath)
	if err := o.Format.Set(string(cmp.Or(o.Format, extensionFormat, PNG))); err != nil {
		return o, err
	}
	if err := o.validate(); err != nil {
		return o, err
	}
	switch {
	case extensionFormat != "" && extensionFormat != o.Format:
		return o, message.FormatMismatch.NewForPath(outputPath).With("Format", o.Format.formatTitle())
	case o.IsDirectory() && (extensionFormat != "" || source.HasFileExtension(outputPath)):
		return o, message.DirectoryNamedLikeFile.NewForPath(outputPath).With("Format", o.Format)
	case extensionFormat == "" && filepath.Ext(outputPath) != "" && !o.IsDirectory():
		return o, message.UnknownFormat.NewForPath(outputPath)
	}
	return o, nil
}

func (o Options) validate() error {
	for _, option := range o.listNumericOptions() {
		if err := option.checkRange(option.value); option.value != 0 && err != nil {
			return err
		}
	}
	switch {
	case o.Scale != 0 && o.Fit != 0:
		return message.ScaleAndFit.New()
	case o.Split != 0 && o.Format.getCodec().NewStreamFactory == nil:
		return message.FormatHasNoParts.New().With("Format", o.Format.formatTitle())
	case !o.Format.getCodec().Lossy && (o.Quality != 0 || o.MaxBytes != 0), o.Split != 0 && o.MaxBytes != 0:
		return message.OnlyForJPEG.New()
	case o.Layered && !o.AllowsLayers():
		return message.LayersNeedPlainPSB.New()
	}
	return nil
}

// AllowsLayers reports whether the other options are compatible with Layered.
func (o Options) AllowsLayers() bool {
	return o.Format == PSB && cmp.Or(o.Scale, 1) == 1 && o.Fit == 0 && !o.Background.Given && !o.Grid
}

// GetCropRegion returns the part of a frame that Crop keeps.
func (o Options) GetCropRegion(frame image.Rectangle) (image.Rectangle, error) {
	if o.Crop == (image.Rectangle{}) {
		return frame, nil
	}
	region := o.Crop.Add(frame.Min).Intersect(frame)
	if region.Empty() {
		return region, message.CropOutsideResult.New().With("Region", Region(o.Crop)).With("Width", frame.Dx()).With("Height", frame.Dy())
	}
	return region, nil
}

// PredictSize returns the cropped region of frame and the size of the result, or the
// error that the export would return. o must be resolved. Trim is ignored.
func (o Options) PredictSize(frame image.Rectangle) (region image.Rectangle, size image.Point, err error) {
	if region, err = o.GetCropRegion(frame); err == nil {
		size, err = o.GetOutputSize(region.Size())
	}
	return region, size, err
}

// GetOutputSize returns the size of the result for an image of the given size, already
// cropped and trimmed, or an error if that exceeds the limits of the format.
func (o Options) GetOutputSize(size image.Point) (image.Point, error) {
	result := o.getScaledSize(size)
	limit := cmp.Or(o.Format.getCodec().MaxSide, math.MaxInt)
	if o.Split != 0 {
		if min(o.Split, getLongerSide(result)) > limit {
			return result, message.PartsTooLarge.New().With("Format", o.Format.formatTitle()).With("Limit", limit)
		}
		if count := strips.CountSquares(result, o.Split); count.X*count.Y > maxPartCount {
			return result, message.TooManyParts.New().With("Side", o.Split).
				With("Count", message.Count(count.X*count.Y)).With("Limit", message.Count(maxPartCount))
		}
	} else if getLongerSide(result) > limit {
		percent := 100 * limit / getLongerSide(size)
		return result, message.TooLargeForFormat.New().With("Width", result.X).With("Height", result.Y).
			With("Format", o.Format.formatTitle()).With("Limit", limit).
			With("Percent", percent).With("Scale", strconv.FormatFloat(float64(percent)/100, 'f', -1, 64))
	}
	return result, nil
}

func (o Options) getScaledSize(size image.Point) image.Point {
	factor := cmp.Or(o.Scale, 1)
	if o.Fit != 0 {
		factor = min(factor, float64(o.Fit)/float64(getLongerSide(size)))
	}
	if o.MaxBytes != 0 {
		pixels := min(pixelsPerByte*float64(o.MaxBytes), maxBufferedPixelCount)
		factor = min(factor, math.Sqrt(pixels/float64(size.X*size.Y)), float64(o.Format.getCodec().MaxSide)/float64(getLongerSide(size)))
	}
	scaleSide := func(n int) int { return max(1, int(math.Round(factor*float64(n)))) }
	return image.Pt(scaleSide(size.X), scaleSide(size.Y))
}

func getLongerSide(size image.Point) int { return max(size.X, size.Y) }

// IsPlainPNG reports whether an image of this size reaches the PNG encoder unchanged,
// which GPU compression requires.
func (o Options) IsPlainPNG(size image.Point) bool {
	return cmp.Or(o.Format, PNG) == PNG && o.Split == 0 && !o.Background.Given && !o.Grid && o.getScaledSize(size) == size
}

// IsDirectory reports whether the result is a directory.
func (o Options) IsDirectory() bool { return o.Split != 0 || o.Format.getCodec().DirectorySuffix != "" }

// GetDefaultSuffix returns what follows the map's name in the default name of its result.
func (o Options) GetDefaultSuffix() string {
	switch {
	case o.Split != 0:
		return "_parts"
	case o.IsDirectory():
		return o.Format.getCodec().DirectorySuffix
	}
	return "_all" + o.Format.getCodec().Extensions[0]
}
