package session

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"testing"
	"time"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/engine/message"
)

func TestConflictPolicies(t *testing.T) {
	f := newFixture(t)
	f.writeFile("a_all.png", "earlier")
	f.StartMerge(MergeRequest{Maps: f.Maps})
	if outcome := f.waitForJob(); len(outcome.Failures) != 1 {
		t.Errorf("FailOnConflict: %+v", outcome)
	}
	f.StartMerge(MergeRequest{Maps: f.Maps, OnConflict: Rename})
	f.waitForJob()
	enginetest.ReadPNG(t, f.getPath("a_all (2).png"))
	if content, _ := os.ReadFile(f.getPath("a_all.png")); string(content) != "earlier" {
		t.Errorf("content of the existing output = %.10q", content)
	}
	f.StartMerge(MergeRequest{Maps: f.Maps, OnConflict: Overwrite})
	f.waitForJob()
	enginetest.ReadPNG(t, f.getPath("a_all.png"))
}

func TestMergeContinuesAfterDamagedMap(t *testing.T) {
	f := newFixture(t)
	enginetest.WriteMap(t, f.directory, "b", 2, 2)
	f.writeFile("a_1_1.png", "")
	f.openAndWait(f.directory)
	request := MergeRequest{Maps: f.Maps}
	f.StartMerge(request)
	outcome := f.waitForJob()
	if len(outcome.Results) != 1 || len(outcome.Failures) != 1 || !errors.Is(outcome.Failures[0].Err, message.EmptyFile) {
		t.Fatalf("%+v", outcome)
	}

	retry, ok := request.BuildRetry(outcome)
	if !ok {
		t.Fatal("no retry is offered")
	}
	f.StartMerge(retry)
	if outcome = f.waitForJob(); len(outcome.Results) != 1 || len(outcome.Failures) != 0 {
		t.Fatalf("%+v", outcome)
	}
	if result := outcome.Results[0]; result.Output != f.getPath("a_all.png") || len(result.Notes) != 1 || result.Notes[0].Path != f.getPath("a_1_1.png") {
		t.Errorf("%+v", result)
	}
}

func TestMapsWithEqualNamesGetDistinctOutputs(t *testing.T) {
	f, other, out := newFixture(t), t.TempDir(), t.TempDir()
	enginetest.WriteMap(t, other, "a", 2, 2)
	f.openAndWait(f.directory, other)
	f.SetOutputPath(f.Current, filepath.Join(out, "a_all.png"))
	f.StartMerge(MergeRequest{Maps: f.Maps, OnConflict: Overwrite})
	f.waitForJob()
	first, second := enginetest.ReadPNG(t, filepath.Join(out, "a_all.png")), enginetest.ReadPNG(t, filepath.Join(out, "a_all (2).png"))
	if first.Rect == second.Rect {
		t.Errorf("both results are %v", first.Rect)
	}
}

func TestRetryPreservesPreviousResults(t *testing.T) {
	f, other, out := newFixture(t), t.TempDir(), t.TempDir()
	enginetest.WriteMap(t, other, "a", 2, 2)
	f.writeFile("a_1_1.png", "")
	f.openAndWait(f.directory, other)
	f.SetOutputPath(f.Current, filepath.Join(out, "a_all.png"))
	request := MergeRequest{Maps: f.Maps, OnConflict: Overwrite}
	f.StartMerge(request)
	retry, _ := request.BuildRetry(f.waitForJob())
	f.StartMerge(retry)
	f.waitForJob()
	if entries, _ := os.ReadDir(out); len(entries) != 3 { // with the index
		t.Errorf("two maps left %v", entries)
	}
}

func TestOutputPathSetsFormatAndRetainsStem(t *testing.T) {
	f := newFixture(t)
	f.SetOutputPath(f.Current, f.getPath("v1.2 final.JPG"))
	if f.Output.Export.Format != export.JPEG {
		t.Errorf("the format is %q", f.Output.Export.Format)
	}
	f.SetOutput(f.Output.WithFormat(export.PSB))
	if actual := f.GetOutputPath(f.Current); actual != f.getPath("v1.2 final.psb") {
		t.Errorf("the destination is %s", actual)
	}
}

func TestOpenClearsCropAndOutputDirectory(t *testing.T) {
	f := newFixture(t)
	f.SetOutput(Output{Directory: t.TempDir(), Export: export.Options{Format: export.TIFF, Crop: image.Rect(0, 0, 9, 9)}})
	f.openAndWait(f.directory)
	if expected := (Output{Export: export.Options{Format: export.TIFF}}); f.Output != expected {
		t.Errorf("%+v", f.Output)
	}
}

func TestCancelSkipsRemainingSteps(t *testing.T) {
	f := newFixture(t)
	blockingStep := jobStep{run: func(ctx context.Context, _ *engine.Merger, progress func(engine.Progress)) (*engine.Result, error) {
		for sleepContext(ctx, time.Millisecond) {
			progress(engine.Progress{Done: 0.5})
		}
		return nil, ctx.Err()
	}}
	f.startJob(MergeJob, blockingStep, jobStep{}) // the second would panic
	f.waitUntil("progress", func() bool { return f.Job.Progress == 0.25 })
	f.CancelJob()
	if outcome := f.waitForJob(); !outcome.Canceled || len(outcome.Failures) != 0 {
		t.Errorf("%+v", outcome)
	}
}

func TestEstimateRemaining(t *testing.T) {
	if early, later := estimateRemaining(minEstimateDuration/2, 0.25), estimateRemaining(10*time.Second, 0.25); early != 0 || later != 30*time.Second {
		t.Errorf("a quarter done: %v at first, %v after 10 s", early, later)
	}
}
