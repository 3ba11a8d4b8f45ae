// Package gputest is the test suite of a gpu.Device. It runs on the emulator
// everywhere, and on the driver where there is a GPU.
package gputest

import (
	"context"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/gpu"
	"diamondmerge/engine/internal/gpu/selftest"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/internal/render/pansharpen"
	"diamondmerge/engine/internal/testutil/fusiontest"
	"diamondmerge/engine/internal/testutil/plantest"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
	"diamondmerge/kernels"
)

type suite struct{ device gpu.Device }

// Run compares device with the CPU backend and the reference compositor.
func Run(t *testing.T, device gpu.Device) {
	s := suite{device}
	t.Run("SelfTestUsesEveryKernel", s.testSelfTest)
	t.Run("RandomMaps", s.testRandomMaps)
	t.Run("TallReduction", s.testTallReduction)
	t.Run("ConsecutiveFusions", s.testFusions)
	t.Run("EveryFilterCompressesAsWellAsOnTheCPU", s.testFilters)
	t.Run("DecodesAnyEncodersStream", s.testEncoders)
	t.Run("SpeculatedRunsAreUsed", s.testSpeculation)
	t.Run("AgreesWithTheCPUOnMutatedStreams", s.testMutatedStreams)
	t.Run("MixedTiles", s.testMixedTiles)
	t.Run("SlowStartup", s.testSlowStartup)
	t.Run("PngSuite", s.testPngSuite)
	t.Run("CPUTakesOverTiles", s.testFallback)
	t.Run("WrongChecksumOfValidFileIsADeviceFault", s.testCorruptedUpload)
}

// startBackend returns a backend whose device is open, so that it decodes from the first tile on.
// adjust, if not nil, changes the default limits.
func (s suite) startBackend(t enginetest.TB, adjust func(*gpu.Limits)) *gpu.Backend {
	backend := gpu.Start(func() (gpu.Device, error) { return s.device, nil }, func(properties gpu.Properties, freeBytes int) gpu.Limits {
		limits := gpu.ChooseLimits(properties, freeBytes)
		if adjust != nil {
			adjust(&limits)
		}
		return limits
	})
	getStatus(t, backend)
	return backend
}

func getStatus(t enginetest.TB, backend *gpu.Backend) gpu.Status {
	status, err := backend.GetStatus()
	if err != nil {
		t.Fatal(err)
	}
	return status
}

// runJob writes a PNG in directory, and returns its image and its size in bytes.
func runJob(t enginetest.TB, directory string, j job.Job, backend job.Backend) (*image.NRGBA, int64, error) {
	j.Path, j.Threads = filepath.Join(directory, "result"), max(j.Threads, 1)
	if err := os.WriteFile(j.Path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := j.Run(context.Background(), backend, nil)
	if backend, ok := backend.(*gpu.Backend); ok {
		getStatus(t, backend) // waits until its memory is freed
	}
	if err != nil {
		return nil, 0, err
	}
	info, err := os.Stat(j.Path)
	if err != nil {
		t.Fatal(err)
	}
	return enginetest.ReadPNG(t, j.Path), info.Size(), nil
}

// compareBackends checks that backend gives the CPU's pixels, and returns them and the ratio of the file sizes.
func compareBackends(t enginetest.TB, directory string, j job.Job, backend *gpu.Backend) (*image.NRGBA, float64) {
	expected, expectedBytes, err := runJob(t, directory, j, job.CPU{})
	if err != nil {
		t.Fatal(err)
	}
	actual, actualBytes, err := runJob(t, directory, j, backend)
	if err != nil {
		t.Fatal(err, " ", message.FromError(err).Detail)
	}
	if !slices.Equal(actual.Pix, expected.Pix) {
		t.Fatal("the GPU and the CPU differ: ", rastertest.CompareImages(actual, expected, 0))
	}
	return actual, float64(actualBytes) / float64(expectedBytes)
}

func drawRandomLimits(t *rapid.T) func(*gpu.Limits) {
	random := gpu.Limits{
		BandCount:    rapid.IntRange(1, 3).Draw(t, "bands"),
		BandPixels:   rapid.IntRange(1, 30_000).Draw(t, "band pixels"),
		StagingBytes: 4 * rapid.IntRange(1, 30_000).Draw(t, "staging bytes"),
		UploadCount:  rapid.IntRange(1, 2).Draw(t, "uploads"),
		DecoderCount: rapid.IntRange(1, 3).Draw(t, "decoders"),
		BatchSize:    rapid.IntRange(1, 4).Draw(t, "batch size"),
		SliceBytes:   1,
		InputBytes:   64 << 10,
		RunBytes:     8 << 10,
		MaxStepCount: 1000,
		StripBytes:   rapid.SampledFrom([]int{8 << 20, 200 << 10, 1}).Draw(t, "strip bytes"),

		IOThreadCount: rapid.IntRange(1, 4).Draw(t, "I/O threads"),
	}
	return func(limits *gpu.Limits) { *limits = random }
}

func (s suite) testSelfTest(t *testing.T) {
	backend := s.startBackend(t, nil)
	err := selftest.Run(t.Context(), func(ctx context.Context, j *job.Job, progress func(float64)) (job.Outcome, error) {
		return j.Run(ctx, backend, progress)
	})
	if err != nil {
		t.Fatal(err)
	}
	if actual, expected := getStatus(t, backend).KernelNames, slices.Sorted(slices.Values(kernels.ListNames())); !slices.Equal(actual, expected) {
		t.Fatalf("ran %v, expected %v", actual, expected)
	}
}

func (s suite) testRandomMaps(t *testing.T) {
	directory := t.TempDir()
	enginetest.CheckProperty(t, 30, func(t *rapid.T) {
		m := plantest.GenerateMap(t, directory, image.Pt(1100, 30))
		j := job.Job{Plan: &m.Plan, Export: export.Options{Format: export.PNG}, Threads: rapid.IntRange(1, 4).Draw(t, "threads")}
		backend := s.startBackend(t, drawRandomLimits(t))
		actual, _ := compareBackends(t, directory, j, backend)
		if err := m.Compare(actual, m.ResolveFrame()); err != nil {
			t.Fatal(err)
		}
		j.Export.Scale = rapid.SampledFrom([]float64{0.7, 0.5, 0.11}).Draw(t, "scale")
		compareBackends(t, directory, j, backend)

		// An operation between the source and the encoder downloads the rows.
		j.Export = export.Options{Format: export.PNG, Background: export.Background{Given: true, R: 200}}
		compareBackends(t, directory, j, backend)
	})
}

// The weights of the rows are rounded for a source of more than 32,768.
func (s suite) testTallReduction(t *testing.T) {
	directory := t.TempDir()
	m := plantest.Map{Diamond: image.Rect(0, 0, 7, 33_001), Frame: plan.FrameDiamond}
	for i := range 3 {
		m.Add(t, directory, rastertest.GenerateImage(image.Pt(7, 900), uint64(i)), image.Pt(0, 16_000*i))
	}
	compareBackends(t, directory, job.Job{Plan: &m.Plan, Export: export.Options{Scale: 0.3}}, s.startBackend(t, nil))
}

func (s suite) testFusions(t *testing.T) {
	directory := t.TempDir()
	enginetest.CheckProperty(t, 8, func(t *rapid.T) {
		graySize := image.Pt(rapid.IntRange(2, 700).Draw(t, "width"), rapid.IntRange(2, 40).Draw(t, "height"))
		ratio := rapid.Float64Range(1, 4).Draw(t, "ratio")
		colorSize := image.Pt(int(math.Ceil(float64(graySize.X)/ratio)), int(math.Ceil(float64(graySize.Y)/ratio)))
		extension := rapid.SampledFrom([]string{".raw", ".png"})
		p, _, err := pansharpen.Inspect(pansharpen.Request{
			Colour:     fusiontest.WriteImage(t, directory, "color"+extension.Draw(t, "color"), fusiontest.GenerateColorImage(colorSize, 1)),
			Grey:       fusiontest.WriteImage(t, directory, "gray"+extension.Draw(t, "gray"), fusiontest.GenerateGrayImage(graySize, 4000, 1)),
			ColourSize: colorSize, GreySize: graySize,
		})
		if err != nil {
			t.Fatal(err)
		}
		backend := s.startBackend(t, drawRandomLimits(t))
		for _, options := range []export.Options{{}, {Crop: image.Rectangle{graySize.Div(3), graySize}}, {Scale: 0.7}, {}} {
			compareBackends(t, directory, job.Job{Fusion: p, Export: options, Threads: 2}, backend)
		}
	})
}

func (s suite) testFilters(t *testing.T) {
	hash := func(n int) uint8 { return uint8(uint32(n*n) * 2654435761 >> 24) }
	for name, getColor := range map[string]func(x, y int) color.NRGBA{
		"few colors": func(x, y int) color.NRGBA {
			i := int(hash(x+7919*y) % 24)
			return color.NRGBA{hash(i + 1), hash(i + 50), hash(i + 99), 255}
		},
		"repeats": func(x, y int) color.NRGBA {
			return color.NRGBA{uint8(x%600) + hash(y), hash(x%600+y) % 4, hash(y + 9), 255}
		},
		"smooth": func(x, y int) color.NRGBA {
			return color.NRGBA{hash(x) + uint8(y), hash(x+1e5) + uint8(y), hash(x+2e5) + hash(x*y)%2, 255}
		},
	} {
		t.Run(name, func(t *testing.T) {
			// Wider than deflate's window, and transparent on both sides.
			tile := image.NewNRGBA(image.Rect(0, 0, 9000, 24))
			for y := range tile.Rect.Dy() {
				for x := range tile.Rect.Dx() {
					tile.SetNRGBA(x, y, getColor(x, y))
				}
			}
			directory := t.TempDir()
			m := plantest.Map{Diamond: image.Rect(0, 0, 10_000, 24), Frame: plan.FrameDiamond}
			m.Add(t, directory, tile, image.Pt(600, 0))
			if _, ratio := compareBackends(t, directory, job.Job{Plan: &m.Plan}, s.startBackend(t, nil)); ratio > 1.15 {
				t.Errorf("the GPU's file is %.2f times the size of the CPU's", ratio)
			}
		})
	}
}
