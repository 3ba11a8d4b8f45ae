// Package deepzoom writes a zoomable web page: a Deep Zoom pyramid of PNG tiles,
// and OpenSeadragon to show it.
//
// A block is the part of a tile that one strip covers: all of it, unless the image is very wide.
// Each block, halved, is a quadrant of one on the level above. The goroutine that supplies a
// block's last quadrant goes on to write it, so little of the upper levels is held.
package deepzoom

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"io"
	"math/bits"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/png"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/raster/strips"
	"diamondmerge/engine/internal/render/colorspace"
	"diamondmerge/engine/plan"
)

const tileSide = strips.MaxHeight

type pyramid struct {
	directory string // of the levels
	options   codec.EncodeOptions
	size      image.Point
	maxLevel  int // level 0 is one pixel

	blockHeight int
	streams     [][]*png.Stream // of the tiles being written, by level and column
	blankFiles  sync.Map        // the file of a transparent tile, by its size

	mu      sync.Mutex
	pending map[blockKey]*parentBlock
}

// A blockKey is a block's level, column and row.
type blockKey struct {
	level int
	image.Point
}

// Write fills an empty directory with the page of src.
func Write(ctx context.Context, pipeline raster.Pipeline, src raster.Source, options codec.EncodeOptions, directory string) error {
	// The page draws on an sRGB canvas, so converting here loses nothing, and no image needs a profile.
	src = colorspace.WrapSource(src, options.Metadata.ICCProfile, nil)
	options.Metadata = plan.Metadata{}
	size := src.Size()
	p := &pyramid{
		directory:   filepath.Join(directory, levelsDirectory),
		options:     options,
		size:        size,
		maxLevel:    bits.Len(uint(max(size.X, size.Y) - 1)),
		blockHeight: strips.GetHeight(size.X),
		pending:     map[blockKey]*parentBlock{},
	}
	if err := writePage(directory, options.Title, size); err != nil {
		return err
	}
	for level := range p.maxLevel + 1 {
		p.streams = append(p.streams, make([]*png.Stream, strips.CountSquares(size, tileSide<<(p.maxLevel-level)).X))
		if err := os.MkdirAll(filepath.Join(p.directory, strconv.Itoa(level)), 0o777); err != nil {
			return err
		}
	}
	return strips.Walk(ctx, pipeline, src, tileSide, func(strip *strips.Strip) error {
		return raster.RunParallel(ctx, pipeline.Threads, strips.CountSquares(size, tileSide).X, func(ctx context.Context, column int) error {
			key := blockKey{p.maxLevel, image.Pt(column, strip.Bounds.Min.Y/p.blockHeight)}
			bounds := p.getBounds(key, p.blockHeight)
			if _, visible := strip.FindVisiblePixel(bounds); !visible {
				return p.addBlock(ctx, key, nil)
			}
			return p.addBlock(ctx, key, strip.NewRowReader(bounds.Min))
		})
	})
}

// getBounds returns the bounds in its level of a block of the given height.
func (p *pyramid) getBounds(key blockKey, height int) image.Rectangle {
	level := image.Rectangle{Max: strips.CountSquares(p.size, 1<<(p.maxLevel-key.level))}
	return image.Rect(0, 0, tileSide, height).Add(image.Pt(key.X*tileSide, key.Y*height)).Intersect(level)
}

// addBlock writes a block, which is nil if transparent, and any above that it completes.
func (p *pyramid) addBlock(ctx context.Context, key blockKey, block strips.RowReader) error {
	if err := p.writeBlock(ctx, key, block); err != nil || key.level == 0 {
		return err
	}
	reduced, err := halveBlock(ctx, p.getBounds(key, p.blockHeight).Size(), block)
	if err != nil {
		return err
	}
	parent := blockKey{key.level - 1, key.Div(2)}
	siblings := p.collectQuadrant(parent, key.Sub(parent.Mul(2)), reduced)
	if siblings == nil {
		return nil
	}
	defer siblings.release()
	return p.addBlock(ctx, parent, siblings.newRowReader())
}

// collectQuadrant keeps one quadrant of a block, and returns them all if it was the last.
func (p *pyramid) collectQuadrant(key blockKey, corner image.Point, q *quadrant) *parentBlock {
	p.mu.Lock()
	defer p.mu.Unlock()
	siblings := p.pending[key]
	if siblings == nil {
		size, quadrantHeight := p.getBounds(key, p.blockHeight).Size(), p.blockHeight/2
		missingCount := strips.CountSquares(size, quadrantWidth).X * strips.CountSquares(size, quadrantHeight).Y
		siblings = &parentBlock{quadrantHeight: quadrantHeight, missingCount: missingCount}
		p.pending[key] = siblings
	}
	siblings.quadrants[corner.Y][corner.X] = q
	if siblings.missingCount--; siblings.missingCount > 0 {
		return nil
	}
	delete(p.pending, key)
	return siblings
}

var bufferPool = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// writeBlock appends a block, which is nil if transparent, to the file of its tile.
func (p *pyramid) writeBlock(ctx context.Context, key blockKey, block strips.RowReader) error {
	bounds, row := p.getBounds(key, p.blockHeight), key.Y*p.blockHeight/tileSide
	tileBounds := p.getBounds(blockKey{key.level, image.Pt(key.X, row)}, tileSide)
	path := filepath.Join(p.directory, strconv.Itoa(key.level), fmt.Sprintf("%d_%d.png", key.X, row))
	isBlankTile := block == nil && bounds == tileBounds
	if isBlankTile {
		if data, found := p.blankFiles.Load(bounds.Size()); found {
			return appendToFile(path, data.([]byte))
		}
	}
	if block == nil {
		block = func([]raster.Pixel, int) raster.Span { return raster.Span{} }
	}

	stream := &p.streams[key.level][key.X]
	if bounds.Min.Y == tileBounds.Min.Y {
		*stream = png.NewStream(tileBounds.Size(), p.options)
	}
	buffer := bufferPool.Get().(*bytes.Buffer)
	defer bufferPool.Put(buffer)
	buffer.Reset()
	if err := (*stream).Append(ctx, raster.Pipeline{Threads: 1}, strips.NewSource(bounds.Size(), block), buffer); err != nil {
		return err
	}
	if isBlankTile {
		p.blankFiles.Store(bounds.Size(), bytes.Clone(buffer.Bytes()))
	}
	return appendToFile(path, buffer.Bytes())
}

func appendToFile(path string, data []byte) error {
	return strips.AppendToFile(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
