package strips

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"os"

	"diamondmerge/engine/internal/raster"
)

// A Stream encodes an image incrementally, a range of rows per call.
type Stream interface {
	Append(ctx context.Context, p raster.Pipeline, src raster.Source, w io.Writer) error
}

// A Chunk is the rows that one strip appends to one of many files that are written concurrently.
type Chunk struct {
	Path   string
	Stream Stream
	Rows   raster.Source
}

// Append writes chunks to the ends of their files. Only a few are open at a time.
func Append(ctx context.Context, threadCount int, chunks []Chunk) error {
	// Twice the threads, since some chunks are blank and soon done.
	pipeline := raster.Pipeline{Threads: min(threadCount, (2*threadCount-1)/max(1, len(chunks))+1)}
	return raster.RunParallel(ctx, threadCount, len(chunks), func(ctx context.Context, i int) error {
		next := chunks[i]
		return AppendToFile(next.Path, func(file io.Writer) error {
			w := bufio.NewWriter(file)
			return cmp.Or(next.Stream.Append(ctx, pipeline, next.Rows, w), w.Flush())
		})
	})
}

// AppendToFile opens or creates the file at path, passes it to write at its end, and closes it.
func AppendToFile(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// CountSquares is how many squares of the given side it takes to cover size, each way.
func CountSquares(size image.Point, side int) image.Point {
	return image.Pt((size.X-1)/side+1, (size.Y-1)/side+1)
}
