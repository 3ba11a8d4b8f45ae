package output

import (
	"context"
	"errors"
	"io"
	"os"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
)

// writeWithinLimit writes a JPEG of less than maxBytes, lowering its quality until
// it is. The options have scaled src to a size that can be buffered.
func writeWithinLimit(ctx context.Context, p raster.Pipeline, src raster.Source, maxBytes int64, format *codec.Format, encoding codec.EncodeOptions, file *os.File) error {
	img, err := raster.ToImage(ctx, p, src)
	if err != nil {
		return err
	}
	for ; encoding.Quality > 0; encoding.Quality = encoding.Quality * 5 / 6 {
		w := io.NewOffsetWriter(file, 0)
		limit := &limitedWriter{w, maxBytes - 1}
		err := format.NewStreamFactory(encoding)(src.Size()).Append(ctx, raster.Pipeline{Threads: p.Threads}, raster.FromImage(img), limit)
		if err == nil {
			return file.Truncate(maxBytes - 1 - limit.remainingBytes)
		}
		if !errors.Is(err, errLimitExceeded) {
			return err
		}
	}
	return message.CannotFitBytes.New().With("Bytes", message.ByteSize(maxBytes))
}

var errLimitExceeded = errors.New("output exceeds MaxBytes")

type limitedWriter struct {
	w              io.Writer
	remainingBytes int64
}

func (l *limitedWriter) Write(data []byte) (int, error) {
	if l.remainingBytes -= int64(len(data)); l.remainingBytes < 0 {
		return 0, errLimitExceeded
	}
	return l.w.Write(data)
}
