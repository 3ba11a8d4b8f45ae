package atomicfile

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"diamondmerge/engine/message"
)

// fileTree is the contents of files by their slash-separated paths.
type fileTree map[string]string

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (files fileTree) write(t *testing.T, root string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, name)
		requireNoError(t, os.MkdirAll(filepath.Dir(path), directoryMode))
		requireNoError(t, os.WriteFile(path, []byte(text), fileMode))
	}
}

// expectOnly fails unless root contains exactly these files besides manifests, and no workspace.
func (files fileTree) expectOnly(t *testing.T, root string) {
	t.Helper()
	listed, err := listFiles(root)
	requireNoError(t, err)
	actual := fileTree{}
	for _, file := range listed {
		if name := filepath.Base(file.name); name != manifestName && name != indexName {
			text, err := os.ReadFile(file.path)
			requireNoError(t, err)
			actual[file.getKey()] = string(text)
		}
	}
	if !maps.Equal(actual, files) {
		t.Errorf("found %q, expected %q", actual, files)
	}
	if exists(filepath.Join(root, workspaceRootName)) {
		t.Error("a workspace was left")
	}
}

func beginDraft(t *testing.T, target Target, files fileTree) *Pending {
	t.Helper()
	p, err := Begin(target)
	requireNoError(t, err)
	t.Cleanup(p.Discard)
	files.write(t, p.Path)
	return p
}

func commitDraft(t *testing.T, p *Pending) int64 {
	t.Helper()
	bytes, err := p.Commit()
	requireNoError(t, err)
	return bytes
}

// simulateKill releases the lock of p without any cleanup, as SIGKILL would.
func simulateKill(t *testing.T, p *Pending) {
	t.Helper()
	requireNoError(t, p.workspace.lock.Unlock())
	p.workspace = nil
}

func expectKind(t *testing.T, err error, kind message.Kind) {
	t.Helper()
	if !errors.Is(err, kind) || strings.Contains(err.Error(), "{{") {
		t.Errorf("got %v, expected a filled-in %s", err, kind.Code)
	}
}

func TestResultAppearsOnlyWhenCommitted(t *testing.T) {
	for _, name := range []string{"1_all.png", "地图 é.png", strings.Repeat("n", 251) + ".png"} {
		directory := t.TempDir()
		path := filepath.Join(directory, name)
		p := beginDraft(t, Target{Path: path}, fileTree{".": "a first attempt"})
		requireNoError(t, p.Reset())
		if info, err := os.Stat(p.Path); err != nil || info.Size() != 0 {
			t.Fatalf("after Reset: %v, %v", info, err)
		}
		fileTree{".": "new"}.write(t, p.Path)
		if exists(path) {
			t.Error("the result appeared early")
		}
		if bytes := commitDraft(t, p); bytes != 3 {
			t.Errorf("%d bytes, expected 3", bytes)
		}
		fileTree{name: "new"}.expectOnly(t, directory)
	}
}

func TestPreviousResult(t *testing.T) {
	directory := t.TempDir()
	target := Target{Path: filepath.Join(directory, "r.png")}
	old := fileTree{"r.png": "old"}

	p := beginDraft(t, target, fileTree{".": "new"})
	old.write(t, directory)
	_, err := p.Commit()
	expectKind(t, err, message.ResultNotReplaced)
	fileTree{"r.png": "old", "r (2).png": "new"}.expectOnly(t, directory)
	requireNoError(t, os.Remove(message.FromError(err).Path))
	_, err = Begin(target)
	expectKind(t, err, message.ResultExists)
	old.expectOnly(t, directory)

	target.Overwrite = true
	beginDraft(t, target, fileTree{".": "new"}).Discard()
	old.expectOnly(t, directory)
	commitDraft(t, beginDraft(t, target, fileTree{".": "new"}))
	fileTree{"r.png": "new"}.expectOnly(t, directory)
}

func TestPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	directory := t.TempDir()
	getMode := func(name string) fs.FileMode {
		info, err := os.Stat(filepath.Join(directory, name))
		requireNoError(t, err)
		return info.Mode()
	}
	fileTree{"ordinary": ""}.write(t, directory)
	target := Target{Path: filepath.Join(directory, "r.png"), Overwrite: true}
	commitDraft(t, beginDraft(t, target, nil))
	if getMode("r.png") != getMode("ordinary") {
		t.Errorf("a new result has mode %v, other files %v", getMode("r.png"), getMode("ordinary"))
	}
	requireNoError(t, os.Chmod(target.Path, 0o600))
	commitDraft(t, beginDraft(t, target, nil))
	if getMode("r.png") != 0o600 {
		t.Errorf("a private result became %v", getMode("r.png"))
	}
}

func TestRejectedTargets(t *testing.T) {
	directory := t.TempDir()
	files := fileTree{"in/grey.raw": "input", "2_0_0.png": "tile", "other": "x"}
	files.write(t, directory)
	join := func(name string) string { return filepath.Join(directory, name) }
	links := t.TempDir()
	requireNoError(t, os.Link(join("in/grey.raw"), filepath.Join(links, "hard.png")))

	type rejection struct {
		target Target
		kind   message.Kind
	}
	cases := map[string]rejection{
		"an input":                {Target{Path: join("in/grey.raw")}, message.ResultIsInput},
		"a hard link to one":      {Target{Path: filepath.Join(links, "hard.png")}, message.ResultIsInput},
		"the inputs' directory":   {Target{Path: join("in"), IsDirectory: true}, message.ResultIsInput},
		"a directory above them":  {Target{Path: directory, IsDirectory: true}, message.ResultIsInput},
		"another map's tile":      {Target{Path: join("2_0_0.png")}, message.ResultNamedLikeTile},
		"a new tile":              {Target{Path: join("2_-1_07.PNG")}, message.ResultNamedLikeTile},
		"a directory":             {Target{Path: join("in")}, message.ResultNameTaken},
		"a file, for a directory": {Target{Path: join("other"), IsDirectory: true}, message.ResultDirectoryTaken},
		"a foreign directory":     {Target{Path: links, IsDirectory: true}, message.ResultDirectoryTaken},
		"no such directory":       {Target{Path: join("absent/r.png")}, message.ResultDirectoryMissing},
		"too little space":        {Target{Path: join("r.png"), Bytes: 1 << 62}, message.NotEnoughSpace},
	}
	if runtime.GOOS != "windows" {
		requireNoError(t, os.Symlink(join("in/grey.raw"), filepath.Join(links, "input.png")))
		requireNoError(t, os.Symlink(join("2_0_0.png"), filepath.Join(links, "tile.png")))
		maps.Copy(cases, map[string]rejection{
			"a link to an input":    {Target{Path: filepath.Join(links, "input.png")}, message.ResultIsInput},
			"a link to a tile":      {Target{Path: filepath.Join(links, "tile.png")}, message.ResultNameTaken},
			"a file as a directory": {Target{Path: join("other/r.png")}, message.ResultDirectoryMissing},
			"too long a name":       {Target{Path: join(strings.Repeat("n", 256))}, message.ResultNameInvalid},
		})
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			c.target.Overwrite, c.target.Inputs = true, []string{join("in/grey.raw")}
			_, err := Begin(c.target)
			expectKind(t, err, c.kind)
			files.expectOnly(t, directory)
		})
	}
}

func TestSecondMergeOfOneResultIsRefused(t *testing.T) {
	directory := t.TempDir()
	target := Target{Path: filepath.Join(directory, "r.png"), Overwrite: true}
	first := beginDraft(t, target, fileTree{".": "first"})
	_, err := Begin(target)
	expectKind(t, err, message.ResultBusy)
	commitDraft(t, first)
	fileTree{"r.png": "first"}.expectOnly(t, directory)
}

func TestOneConcurrentWriterSucceeds(t *testing.T) {
	directory := t.TempDir()
	var writers sync.WaitGroup
	var successCount atomic.Int32
	for range 16 {
		writers.Go(func() {
			p, err := Begin(Target{Path: filepath.Join(directory, "r.png")})
			if err == nil {
				_, err = p.Commit()
			}
			if err == nil {
				successCount.Add(1)
			} else if !errors.Is(err, message.ResultBusy) {
				expectKind(t, err, message.ResultExists)
			}
		})
	}
	writers.Wait()
	if successCount.Load() != 1 {
		t.Errorf("%d commits succeeded, expected 1", successCount.Load())
	}
	fileTree{"r.png": ""}.expectOnly(t, directory)
}

func TestNextRunClearsKilledRunsButNotLiveOnes(t *testing.T) {
	directory := t.TempDir()
	live := beginDraft(t, Target{Path: filepath.Join(directory, "live.png")}, fileTree{".": "live"})
	simulateKill(t, beginDraft(t, Target{Path: filepath.Join(directory, "killed.png")}, fileTree{".": "half", "../.channel-1": "spool"}))
	commitDraft(t, beginDraft(t, Target{Path: filepath.Join(directory, "next.png")}, fileTree{".": "next"}))
	commitDraft(t, live)
	fileTree{"live.png": "live", "next.png": "next"}.expectOnly(t, directory)
}

func TestTranslateError(t *testing.T) {
	p := beginDraft(t, Target{Path: filepath.Join(t.TempDir(), "r.png")}, nil)
	for cause, kind := range map[error]message.Kind{
		diskFullErrors[0]:     message.DiskFull,
		fileTooLargeErrors[0]: message.TooLargeForDisk,
		fs.ErrClosed:          message.CannotWrite,
	} {
		err := TranslateError(p.Path, &fs.PathError{Op: "write", Path: p.Path, Err: cause})
		expectKind(t, err, kind)
		if message.FromError(err).Path != p.target.Path {
			t.Errorf("%v is not about the result", err)
		}
	}
	for _, other := range []error{nil, &fs.PathError{Op: "read", Path: "1_0_0.png", Err: fs.ErrPermission}} {
		if err := p.TranslateError(other); !errors.Is(err, other) {
			t.Errorf("%v became %v", other, err)
		}
	}
}

func TestFindFreeName(t *testing.T) {
	directory := t.TempDir()
	long := strings.Repeat("图", 83) + ".png"
	fileTree{"a.png": "", "a (2).png": "", "v1.2_parts/x": "", long: ""}.write(t, directory)
	for name, expected := range map[string]string{
		"b.png":      "b.png",
		"a.png":      "a (3).png",
		"v1.2_parts": "v1.2_parts (2)",
		long:         strings.Repeat("图", 82) + " (2).png",
	} {
		if actual := FindFreeName(filepath.Join(directory, name)); actual != filepath.Join(directory, expected) {
			t.Errorf("FreeName(%s) = %s, expected %s", name, actual, expected)
		}
	}
}
