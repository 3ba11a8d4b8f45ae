package gputest

import (
	"bytes"
	"compress/flate"
	"context"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"image"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/gpu"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/internal/render/prefetch"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
	"diamondmerge/kernels"
)

// useSmallSlices makes a tile of some hundred kilobytes span several slices and wrap its input buffer.
func useSmallSlices(limits *gpu.Limits) {
	limits.SliceBytes, limits.InputBytes, limits.RunBytes = 1, 64<<10, 4<<10
}

// renderRegion composites without compressing.
func renderRegion(p *plan.Plan, region image.Rectangle, backend job.Backend) (*image.NRGBA, error) {
	store := prefetch.New(p, 1)
	defer store.Close()
	store.Narrow(region)
	src, release := backend.Composite(context.Background(), store)
	defer release()
	return raster.ToImage(context.Background(), raster.Pipeline{Threads: 1}, src)
}

// compareDecoders checks that the GPU backend gives the CPU's pixels or the CPU's
// error, and reports whether the device decoded the tile.
func (s suite) compareDecoders(t enginetest.TB, p *plan.Plan, region image.Rectangle, adjust func(*gpu.Limits)) bool {
	backend := s.startBackend(t, adjust)
	expected, expectedErr := renderRegion(p, region, job.CPU{})
	actual, err := renderRegion(p, region, backend)
	status := getStatus(t, backend)
	switch {
	case err != nil && expectedErr != nil && err.Error() == expectedErr.Error():
	case err != nil || expectedErr != nil:
		t.Fatal("the GPU's error is ", err, ", and the CPU's ", expectedErr)
	case !slices.Equal(actual.Pix, expected.Pix):
		t.Fatal("the GPU and the CPU decode different pixels")
	}
	return status.DecodedTileCount == 1
}

func (s suite) testEncoders(t *testing.T) {
	directory := t.TempDir()
	enginetest.CheckProperty(t, 40, func(t *rapid.T) {
		p, err := drawTestPNG(t, image.Pt(700, 120)).writePlan(t, directory)
		if err != nil {
			t.Fatal(err)
		}
		region := p.Diamond
		if rapid.IntRange(0, 3).Draw(t, "crop") == 3 {
			region = region.Inset(min(region.Dx(), region.Dy()) / 3)
		}
		if !s.compareDecoders(t, p, region, useSmallSlices) {
			t.Fatal("the device rejected a valid stream")
		}
	})
}

// A single tile's scratch buffers have their exact sizes, so the sanitizers detect any overrun.
func (s suite) testMutatedStreams(t *testing.T) {
	directory, decodedCount, rejectedCount := t.TempDir(), 0, 0
	enginetest.CheckProperty(t, 150, func(t *rapid.T) {
		file := drawTestPNG(t, image.Pt(150, 80))
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "mutation"), 0))
		position := random.IntN(len(file.stream))
		switch random.IntN(6) {
		case 0:
			file.stream = file.stream[:position+1]
		case 1:
			for i := position; i < len(file.stream); i++ {
				file.stream[i] = byte(random.Uint32())
			}
		case 2: // in the first block header
			file.stream[position%60] ^= 1 << random.IntN(8)
		default:
			file.stream[position] ^= 1 << random.IntN(8)
		}
		// Some mutated streams are valid once they have the checksum of their new contents.
		if len(file.stream) > 6 && random.IntN(4) > 0 {
			inflated, _ := io.ReadAll(flate.NewReader(bytes.NewReader(file.stream[2:])))
			binary.BigEndian.PutUint32(file.stream[len(file.stream)-4:], adler32.Checksum(inflated))
		}
		p, err := file.writePlan(t, directory)
		if err != nil {
			return // too short for its size, which the scan reports
		}
		if s.compareDecoders(t, p, p.Diamond, useSmallSlices) {
			decodedCount++
		} else {
			rejectedCount++
		}
	})
	if t.Logf("the device decoded %d streams and rejected %d", decodedCount, rejectedCount); min(decodedCount, rejectedCount) == 0 {
		t.Error("expected both outcomes")
	}
}

func (s suite) testPngSuite(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("PNGSUITE"), "*.png"))
	if len(paths) == 0 {
		t.Skip("PNGSUITE does not name a directory of PNG files")
	}
	for _, path := range paths {
		p, err := planTile(path)
		if err != nil {
			t.Fatal(err)
		}
		// A name holds "n" for not interlaced, the color type and the depth. Those that start with "t" have tRNS.
		name := filepath.Base(path)
		isCommon := (name[3:8] == "n2c08" || name[3:8] == "n6a08") && name[0] != 't'
		if !s.compareDecoders(t, p, p.Diamond, nil) && isCommon {
			t.Errorf("the device rejected %s", name)
		}
	}
}

// writeNoisePNG returns a plan of 300 KB of noise, after surplusBytes have been appended to its scanlines.
func writeNoisePNG(t *testing.T, surplusBytes, level, flushSize int) *plan.Plan {
	file := testPNG{size: image.Pt(500, 150), channelCount: 4, chunkSize: 8192}
	file.scanlines = make([]byte, 2001*150+surplusBytes)
	random := rand.New(rand.NewPCG(1, 0))
	for i := range file.scanlines {
		file.scanlines[i] = byte(random.IntN(5) * min(i%2001, 50))
	}
	file.compress(true, level, flushSize)
	p, err := file.writePlan(t, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// A dynamic block ends at each flush. Runs that are not used cost only time, so only their count shows a fault.
func (s suite) testSpeculation(t *testing.T) {
	p := writeNoisePNG(t, 0, 6, 15_000)
	backend := s.startBackend(t, func(limits *gpu.Limits) { limits.RunBytes = 8 << 10 })
	compareBackends(t, t.TempDir(), job.Job{Plan: p}, backend)
	status, runCount := getStatus(t, backend), int(p.Tiles[0].File.Bytes>>13)
	if status.DecodedTileCount != 1 || status.ExpandedRunCount < runCount*3/4 {
		t.Errorf("decoded %d tiles with %d runs, expected 1 with about %d", status.DecodedTileCount, status.ExpandedRunCount, runCount)
	}
}

func (s suite) testFallback(t *testing.T) {
	for name, c := range map[string]struct {
		plan   *plan.Plan
		adjust func(*gpu.Limits)
	}{
		"data after the last row": {writeNoisePNG(t, 1000, 6, 1<<30), useSmallSlices},
		"tiny blocks":             {writeNoisePNG(t, 0, 6, 40), func(limits *gpu.Limits) { limits.MaxStepCount = 300 }},
		"no memory for a strip":   {writeNoisePNG(t, 0, 6, 1<<30), func(limits *gpu.Limits) { useSmallSlices(limits); limits.StripBytes = 250 << 10 }},
	} {
		t.Run(name, func(t *testing.T) {
			if s.compareDecoders(t, c.plan, c.plan.Diamond, c.adjust) {
				t.Error("expected the CPU to finish the tile")
			}
		})
	}
}

// A corruptingDevice flips a bit in each large upload of a decoder's stream.
type corruptingDevice struct{ gpu.Device }

type corruptingStream struct{ gpu.Stream }

func (d corruptingDevice) NewStream(isHighPriority bool) gpu.Stream {
	if isHighPriority {
		return corruptingStream{d.Device.NewStream(true)}
	}
	return d.Device.NewStream(false)
}

func (s corruptingStream) Upload(dst kernels.Pointer, src []byte) {
	if len(src) > 10_000 {
		src[5000] ^= 1
	}
	s.Stream.Upload(dst, src)
}

func (s suite) testCorruptedUpload(t *testing.T) {
	p, backend := writeNoisePNG(t, 0, 0, 1<<30), suite{corruptingDevice{s.device}}.startBackend(t, useSmallSlices)
	if _, err := renderRegion(p, p.Diamond, backend); !errors.Is(err, message.DeviceFailed) {
		t.Errorf("got %v, expected %s", err, message.DeviceFailed.Code)
	}
	getStatus(t, backend)
}
