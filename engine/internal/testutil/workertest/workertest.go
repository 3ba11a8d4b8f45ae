// Package workertest lets a test program act as the GPU worker.
package workertest

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/internal/gpu/worker"
	"diamondmerge/engine/internal/job"
	"diamondmerge/engine/internal/testutil/plantest"
	"diamondmerge/engine/internal/testutil/rastertest"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

const roleVariable = "DIAMONDMERGE_TEST_WORKER"

// RunMain runs the tests, or the function of the role that SetRole gave this process.
func RunMain(m *testing.M, roles map[string]func()) {
	if role, isWorker := os.LookupEnv(roleVariable); isWorker {
		roles[role]() // an unknown role panics; running the tests would start workers recursively
		return
	}
	m.Run()
}

// Override sets variable to value until the test ends.
func Override[T any](t *testing.T, variable *T, value T) {
	original := *variable
	t.Cleanup(func() { *variable = original })
	*variable = value
}

// SetRole makes the workers that start from now on copies of this program in the given role, and counts them.
func SetRole(t *testing.T, role string) (startCount *atomic.Int32) {
	startCount = new(atomic.Int32)
	Override(t, &worker.FindExecutable, func() (string, error) {
		startCount.Add(1)
		return os.Executable()
	})
	cacheDirectory := t.TempDir()
	Override(t, &worker.GetCacheDirectory, func() (string, error) { return cacheDirectory, nil })
	worker.LastProbe.Store(nil)
	t.Setenv(roleVariable, role)
	return startCount
}

// A Fixture merges one small map repeatedly, with one engine.Merger.
type Fixture struct {
	engine.Merger
	Map plantest.Map
}

// NewFixture writes the map's tiles.
func NewFixture(t *testing.T) *Fixture {
	f := new(Fixture)
	t.Cleanup(f.Close)
	f.Map.Diamond = image.Rect(0, 0, 300, 100)
	tileDirectory := t.TempDir()
	for i := range 2 {
		f.Map.Add(t, tileDirectory, rastertest.GenerateImage(image.Pt(200, 90), uint64(i)), image.Pt(100*i, 10*i))
	}
	return f
}

// GetLargePlan returns a plan that is worth a GPU. It cannot be merged.
func (f *Fixture) GetLargePlan() *plan.Plan {
	tile := f.Map.Tiles[0]
	tile.File.Bytes, tile.Bounds = 20<<20, image.Rect(0, 0, 7680, 4656)
	return &plan.Plan{Diamond: image.Rect(0, 0, 60_000, 30_000), Tiles: slices.Repeat([]plan.Tile{tile}, 100)}
}

// MergeAndVerify fails the test if a result is wrong, or if a failure leaves any file.
func (f *Fixture) MergeAndVerify(t *testing.T, backend engine.Backend) (*engine.Result, error) {
	t.Helper()
	outputDirectory := t.TempDir()
	out := filepath.Join(outputDirectory, "result.png")
	// With one thread, the GPU decodes every tile.
	result, err := f.Merge(t.Context(), &f.Map.Plan, engine.Options{Out: out, Threads: 1, Engine: backend})
	if err == nil {
		if err := f.Map.Compare(enginetest.ReadPNG(t, out), f.Map.Diamond); err != nil {
			t.Error(err)
		}
	} else if entries, _ := os.ReadDir(outputDirectory); len(entries) > 0 {
		t.Errorf("%v remains", entries)
	}
	return result, err
}

// VerifyFallback checks that a device fault fails the engine "cuda" with the given kind, and that
// "auto" finishes on the CPU, with a note unless there is no GPU at all. It returns the message's detail.
func (f *Fixture) VerifyFallback(t *testing.T, kind message.Kind) (detail string) {
	t.Helper()
	_, err := f.MergeAndVerify(t, engine.CUDA)
	if err == nil || !message.FromError(err).Kind.Is(kind) {
		t.Fatalf("with the engine cuda: got %v, expected %s", err, kind.Code)
	}

	worker.LastProbe.Store(nil)
	Override(t, &job.IsGPUFaster, func(*job.Job, job.GPU) bool { return true })
	result, autoErr := f.MergeAndVerify(t, engine.Auto)
	if autoErr != nil {
		t.Fatal(autoErr)
	}
	expected := []message.Kind{kind, message.FinishedOnCPU}
	if kind.Is(message.NoDriver) || kind.Is(message.NoDevice) || kind.Is(message.NoWorker) && worker.IsDeviceAbsent(err) {
		expected = nil
	}
	hasKind := func(note *message.Message, kind message.Kind) bool { return note.Kind.Is(kind) }
	if result.Engine != engine.CPU || !slices.EqualFunc(result.Notes, expected, hasKind) {
		t.Errorf("auto finished on %s, with the notes %v", result.Engine, result.Notes)
	}
	return message.FromError(err).Detail
}
