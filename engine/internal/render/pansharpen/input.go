package pansharpen

import (
	"errors"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A Role says which of the two inputs an image is.
type Role string

// The roles, spelled as in the names of their options.
const (
	colorRole Role = "colour"
	grayRole  Role = "grey"
)

// An Input is one of the two images. For a raw file, only Path, Bytes, Modified and Size of TileRef are set.
type Input struct {
	plan.TileRef
	Role Role
	Raw  bool

	// headerError is reported if a file with the signature of an image format has
	// no valid raw size either. The signature alone proves nothing, since pixels can have any value.
	headerError error
}

// GetPixelBytes is the length of a pixel as a Cursor reads it: little-endian 16-bit gray, raw RGB, or decoded RGBA.
func (in *Input) GetPixelBytes() int {
	switch {
	case in.Role == grayRole:
		return 2
	case in.Raw:
		return 3
	}
	return 4
}

// GetRowBytes is the length of a row as a Cursor reads it.
func (in *Input) GetRowBytes() int { return in.GetPixelBytes() * in.Size.X }

// unregisteredExtensions belong to image formats without a codec, so they do not mark a raw file either.
var unregisteredExtensions = []string{".jp2", ".pgm", ".ppm"}

func identifyInput(path string, role Role) (Input, error) {
	header, err := registry.ReadImageHeader(path)
	if !codec.IsDamaged(err) || errors.Is(err, message.EmptyFile) || errors.Is(err, message.FileNotFound) || errors.Is(err, message.Unreadable) {
		return Input{TileRef: header, Role: role}, err
	}
	file, statErr := codec.StatFile(path)
	switch {
	case statErr != nil:
		return Input{}, message.NotAnImage.NewForPath(path)
	case registry.FindByExtension(path) != nil || slices.Contains(unregisteredExtensions, strings.ToLower(filepath.Ext(path))):
		return Input{}, err
	}
	in := Input{Path: path, Bytes: file.Bytes, Modified: file.Modified, Role: role, Raw: true}
	if !errors.Is(err, message.UnrecognizedFormat) {
		in.headerError = err
	}
	return in, nil
}

// resolveSize validates givenSize or, if that is zero, infers the size of a raw file.
// otherSize is that of the other input, or zero if it is not known yet.
func (in *Input) resolveSize(givenSize, otherSize image.Point) (err error) {
	if !in.Raw {
		if givenSize != (image.Point{}) && givenSize != in.Size {
			return in.newMessage(message.HeaderSizeMismatch).With("Actual", formatSize(in.Size)).With("Size", formatSize(givenSize))
		}
		return nil
	}
	if in.Size = givenSize; givenSize == (image.Point{}) {
		if in.Size, err = in.inferRawSize(otherSize); err != nil {
			return err
		}
	}
	switch expectedBytes := in.countRawBytes(in.Size); {
	case expectedBytes != in.Bytes && in.headerError != nil:
		return in.headerError
	case expectedBytes == 0:
		return in.newMessage(message.RawSizeUnknown).With("Bytes", message.Count(in.Bytes))
	case expectedBytes != in.Bytes:
		return in.newMessage(message.RawSizeMismatch).With("Bytes", message.Count(in.Bytes)).With("Needed", message.Count(expectedBytes))
	case max(in.Size.X, in.Size.Y) > raster.MaxSide:
		return in.newMessage(message.ImageTooLarge).With("Width", in.Size.X).With("Height", in.Size.Y).With("Limit", raster.MaxSide)
	}
	return nil
}

func (in *Input) newMessage(kind message.Kind) *message.Message {
	return kind.NewForPath(in.Path).With("Role", message.Phrase(in.Role)).With("Size", formatSize(in.Size))
}
