package cut

import (
	"bufio"
	"context"
	"errors"
	"image"
	"io"
	"os"
	"path/filepath"
	"slices"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/png"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/raster/strips"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A Directory describes the complete set of tiles that a cut writes.
type Directory struct {
	Path  string   // exists and is empty
	Names []string // by tile index, relative to Path; the extension selects the format

	// UnusedFiles are copied too, by name: the map's files that are not in the plan, such as hidden layers.
	UnusedFiles map[string]plan.TileRef

	// IgnoreOutside discards paint that no tile can hold, which is otherwise an error.
	IgnoreOutside bool
}

// An Outcome describes what Write wrote.
type Outcome struct {
	ChangedNames map[int]string // by tile index; a name ends in .png if its format could not hold the tile
	Notes        []*message.Message
}

// Write writes the tiles that the image changes, and copies the others byte for byte.
func (j *Job) Write(ctx context.Context, pipeline raster.Pipeline, directory Directory) (*Outcome, error) {
	difference, editors, err := j.editTiles(ctx, pipeline, directory)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{ChangedNames: map[int]string{}}
	var copiedNames, convertedNames, recompressedNames []string
	var copiedFiles []plan.TileRef
	for index, name := range directory.Names {
		editor := editors[index]
		switch {
		case editor != nil:
			outcome.ChangedNames[index] = replaceExtension(name, filepath.Ext(editor.path))
			if outcome.ChangedNames[index] != name {
				convertedNames = append(convertedNames, name)
			} else if registry.FindByExtension(name).Lossy {
				recompressedNames = append(recompressedNames, name)
			}
		case !j.IsNew(index):
			copiedNames, copiedFiles = append(copiedNames, name), append(copiedFiles, j.Plan.Tiles[index].File)
		}
	}
	for name, file := range directory.UnusedFiles {
		copiedNames, copiedFiles = append(copiedNames, name), append(copiedFiles, file)
	}

	if registry.FindByName(j.Image.Format).Lossy && len(j.Plan.Tiles) > 0 {
		outcome.Notes = append(outcome.Notes, message.LossyImage.NewForPath(j.Image.Path))
	}
	if position := difference.FirstOutside; difference.OutsidePixels > 0 {
		outcome.Notes = append(outcome.Notes, message.PaintIgnored.New().With("Count", message.Count(difference.OutsidePixels)).With("X", position.X).With("Y", position.Y))
	}
	outcome.noteFiles(message.TilesBecamePNG, convertedNames)
	outcome.noteFiles(message.TilesRecompressed, recompressedNames)
	return outcome, raster.RunParallel(ctx, pipeline.Threads, len(copiedNames), func(_ context.Context, i int) error {
		return directory.copyFile(copiedFiles[i], copiedNames[i])
	})
}

func (o *Outcome) noteFiles(kind message.Kind, names []string) {
	if slices.Sort(names); len(names) > 0 {
		o.Notes = append(o.Notes, kind.New().With("Files", message.NewList(names)))
	}
}

func replaceExtension(path, extension string) string {
	return path[:len(path)-len(filepath.Ext(path))] + extension
}

// preparePath returns the path of the file name, after creating its parent directories.
func (d Directory) preparePath(name string) (string, error) {
	path := filepath.Join(d.Path, name)
	return path, os.MkdirAll(filepath.Dir(path), 0o777)
}

func (d Directory) copyFile(ref plan.TileRef, name string) error {
	const maxBufferBytes = 1 << 20
	path, err := d.preparePath(name)
	if err != nil {
		return err
	}
	source := codec.NewFile(ref)
	defer source.Suspend()
	target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	// The wrapper hides target's ReadFrom, which would copy in small blocks.
	_, err = bufio.NewReaderSize(source.NewReader(), int(min(ref.Bytes, maxBufferBytes))).WriteTo(struct{ io.Writer }{target})
	return errors.Join(err, target.Close(), source.Check())
}

// WriteBlankTile writes a transparent PNG.
func (d Directory) WriteBlankTile(ctx context.Context, name string, size image.Point, metadata plan.Metadata) error {
	rows := strips.NewSource(size, func([]raster.Pixel, int) raster.Span { return raster.Span{} })
	stream := png.Codec.NewStreamFactory(codec.EncodeOptions{Metadata: metadata})(size)
	return strips.Append(ctx, 1, []strips.Chunk{{Path: filepath.Join(d.Path, name), Stream: stream, Rows: rows}})
}
