package codec

import (
	"errors"
	"io"
	"slices"

	"diamondmerge/engine/message"
)

// IsDamaged reports whether err is the fault of one image file, so that a
// job can continue without it. A file that only changed is not damaged.
func IsDamaged(err error) bool {
	return slices.ContainsFunc([]message.Kind{
		message.Truncated, message.Corrupt, message.EmptyFile, message.UnrecognizedFormat, message.UnsupportedFormat,
		message.ImageTooLarge, message.ExcessDataTooLarge, message.ProfileTooLarge,
		message.TooLargeToDecode, message.Unreadable, message.FileNotFound,
		message.UnsupportedColorMode, message.UnsupportedDepth, message.UnsupportedEncoding,
	}, func(kind message.Kind) bool { return errors.Is(err, kind) })
}

// WrapError converts an error from reading the file at path to a message.
func WrapError(path string, err error) error {
	if m, ok := errors.AsType[*message.Message](err); ok {
		return m
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return message.Truncated.NewForPath(path)
	}
	return message.Corrupt.NewForPath(path).With("Cause", message.Phrase(err.Error()))
}
