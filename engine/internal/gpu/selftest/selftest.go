// Package selftest compares a GPU with the CPU on small jobs that together use every kernel.
package selftest

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"

	"diamondmerge/engine/export"
	"diamondmerge/engine/internal/codec/registry"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/internal/render/pansharpen"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// A Runner runs a job on one backend.
type Runner func(ctx context.Context, j *job.Job, progress func(float64)) (job.Outcome, error)

type testCase struct {
	name string
	job  job.Job
}

// Run runs each job on the CPU and twice on the GPU, since some faults appear only in reused memory.
func Run(ctx context.Context, runOnGPU Runner) error {
	directory, err := os.MkdirTemp("", "diamondmerge-check")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)
	cases, err := createTestCases(directory)
	if err != nil {
		return err
	}

	runOnCPU := func(ctx context.Context, j *job.Job, progress func(float64)) (job.Outcome, error) {
		return j.Run(ctx, job.CPU{}, progress)
	}
	for _, c := range cases {
		var results [3]image.Image
		for i, run := range [...]Runner{runOnCPU, runOnGPU, runOnGPU} {
			c.job.Path, c.job.Threads = filepath.Join(directory, "result"), 1 // so that the GPU decodes every tile
			if err := os.WriteFile(c.job.Path, nil, 0o600); err != nil {
				return err
			}
			if _, err := run(ctx, &c.job, func(float64) {}); err != nil {
				return err
			}
			// image/png verifies the checksums, and shares no code with the engine's decoder.
			if results[i], err = readPNG(c.job.Path); err != nil {
				return message.SelfTestFailed.New().With("Test", c.name).WithCause(err)
			}
			if !reflect.DeepEqual(results[i], results[0]) {
				return message.SelfTestFailed.New().With("Test", c.name)
			}
		}
	}
	return nil
}

func createTestCases(directory string) ([]testCase, error) {
	over := plan.Plan{Diamond: image.Rect(0, 0, 1500, 150), Frame: plan.FrameDiamond, Blend: plan.BlendOver}
	for i := range 4 {
		file, err := writeNoiseTile(filepath.Join(directory, fmt.Sprint(i, ".png")), uint64(i))
		if err != nil {
			return nil, err
		}
		origin := image.Pt(230*i-40, 25*i-10)
		over.Tiles = append(over.Tiles, plan.Tile{File: file, Bounds: image.Rectangle{origin, origin.Add(file.Size)}})
	}
	seamless := over
	seamless.Blend = plan.BlendSeamless
	fusion, err := planFusion(directory)
	return []testCase{
		{"overlapping tiles", job.Job{Plan: &over}},
		{"seamless tiles", job.Job{Plan: &seamless, Export: export.Options{Scale: 0.7}}},
		{"sharpening", job.Job{Fusion: fusion}},
	}, err
}

// planFusion writes a raw color image and a raw gray image of noise, and plans their fusion.
func planFusion(directory string) (*pansharpen.Plan, error) {
	request := pansharpen.Request{
		Colour: filepath.Join(directory, "color.raw"), ColourSize: image.Pt(700, 45),
		Grey: filepath.Join(directory, "gray.raw"), GreySize: image.Pt(1400, 90),
	}
	noise := make([]byte, 2*request.GreySize.X*request.GreySize.Y)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // never fails
	colorBytes := 3 * request.ColourSize.X * request.ColourSize.Y
	if err := errors.Join(os.WriteFile(request.Grey, noise, 0o600), os.WriteFile(request.Colour, noise[:colorBytes], 0o600)); err != nil {
		return nil, err
	}
	p, _, err := pansharpen.Inspect(request)
	return p, err
}

// writeNoiseTile writes translucent noise that repeats along each row. The GPU would leave uniform noise to
// the CPU. With seed 0 the period is the whole row, which makes the file large enough for speculate_runs.
func writeNoiseTile(path string, seed uint64) (plan.TileRef, error) {
	period := 4 * 700 / int(2*seed+1) &^ 3
	tile := image.NewNRGBA(image.Rect(0, 0, 700, 90))
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range tile.Pix {
		if i%tile.Stride < period {
			tile.Pix[i] = byte(random.ExpFloat64()*20) + byte(i%4*60)
		} else {
			tile.Pix[i] = tile.Pix[i-period]
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return plan.TileRef{}, err
	}
	if err := errors.Join(png.Encode(file, tile), file.Close()); err != nil {
		return plan.TileRef{}, err
	}
	return registry.ReadTileHeader(path)
}

func readPNG(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return png.Decode(file)
}
