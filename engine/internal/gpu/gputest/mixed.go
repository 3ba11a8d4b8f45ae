package gputest

import (
	"archive/zip"
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"diamondmerge/engine/internal/gpu"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/plan"
)

// writeMixedPlan returns overlapping tiles of several kinds, of which the device can decode streamableCount.
func writeMixedPlan(t *testing.T, directory string) (p *plan.Plan, streamableCount int) {
	size := image.Pt(400, 200)
	tile := rastertest.GenerateImage(size, 1)
	var rgba, gray, lossy, archive bytes.Buffer
	err := errors.Join(png.Encode(&rgba, tile), png.Encode(&gray, image.NewGray(tile.Rect)), jpeg.Encode(&lossy, tile, nil))
	writer := zip.NewWriter(&archive)
	for name, method := range map[string]uint16{"stored.png": zip.Store, "deflated.png": zip.Deflate} {
		entry, _ := writer.CreateHeader(&zip.FileHeader{Name: name, Method: method}) // a Buffer never fails
		_, _ = entry.Write(rgba.Bytes())
	}
	err = errors.Join(err, writer.Close())
	for name, data := range map[string][]byte{"rgba.png": rgba.Bytes(), "gray.png": gray.Bytes(), "lossy.jpg": lossy.Bytes(), "tiles.zip": archive.Bytes()} {
		err = errors.Join(err, os.WriteFile(filepath.Join(directory, name), data, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}

	p = &plan.Plan{Frame: plan.FrameFull, Lattice: plan.Lattice{Width: 400, Height: 200}}
	for i, name := range []string{"gray.png", "lossy.jpg", "rgba.png", "rgba.png", "tiles.zip/stored.png", "tiles.zip/deflated.png"} {
		single, err := planTile(filepath.Join(directory, name))
		if err != nil {
			t.Fatal(err)
		}
		origin := image.Pt(200*i, 100*(i%2))
		p.Tiles = append(p.Tiles, plan.Tile{File: single.Tiles[0].File, Bounds: tile.Rect.Add(origin), Cell: origin, Slot: image.Pt(i, i%2)})
	}
	p.Tiles[2].Key = plan.ColorKey{Color: raster.Opaque, Tolerance: 100}
	p.Tiles[3].Clip = true
	p.Diamond = p.GetFullBounds()
	return p, 3
}

func (s suite) testMixedTiles(t *testing.T) {
	directory := t.TempDir()
	p, streamableCount := writeMixedPlan(t, directory)
	backend := s.startBackend(t, func(limits *gpu.Limits) { useSmallSlices(limits); limits.BatchSize = 3 })
	compareBackends(t, directory, job.Job{Plan: p}, backend)
	if count := getStatus(t, backend).DecodedTileCount; count != streamableCount {
		t.Errorf("the device decoded %d tiles, expected %d", count, streamableCount)
	}
}

// The CPU decodes into main memory while the device opens.
func (s suite) testSlowStartup(t *testing.T) {
	directory := t.TempDir()
	p, _ := writeMixedPlan(t, directory)
	backend := gpu.Start(func() (gpu.Device, error) {
		time.Sleep(300 * time.Millisecond)
		return s.device, nil
	}, gpu.ChooseLimits)
	compareBackends(t, directory, job.Job{Plan: p, Threads: 2}, backend)
}
