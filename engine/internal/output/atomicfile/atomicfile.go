// Package atomicfile owns how a result reaches the disk, its status (current, outdated or
// edited), and whether an existing file may be replaced. A result is written in a hidden
// workspace next to its path and renamed when complete, so a kill at any time leaves the
// previous result intact. A manifest of checksums identifies unedited results.
package atomicfile

import (
	"os"
	"path/filepath"
	"time"

	"diamondmerge/engine/message"
)

// The modes of new files and directories, before the umask.
const (
	fileMode      = 0o666
	directoryMode = 0o777
)

// Pending is a result that is being written. It ends with Commit or Discard.
type Pending struct {
	Path  string             // the draft file or directory, which any process may open
	Notes []*message.Message // set by Commit: what was kept of the previous result

	// Checksum, from WriteSequentially, saves Commit from reading a draft file. It may be empty.
	Checksum string

	target    Target
	workspace *workspace
}

// Begin validates target, locks its path and creates an empty draft. It also
// recovers the workspaces of killed processes in the same directory.
func Begin(target Target) (*Pending, error) {
	path, err := filepath.Abs(target.Path)
	if err != nil {
		return nil, newWriteMessage(target.Path, err)
	}
	target.Path = path
	if err := target.checkName(); err != nil {
		return nil, err
	}
	workspace, err := acquireWorkspace(path)
	if err != nil {
		return nil, newWriteMessage(path, err)
	}
	p := &Pending{Path: workspace.getPath(draftName), target: target, workspace: workspace}
	if err := p.prepare(); err != nil {
		p.Discard()
		return nil, newWriteMessage(path, err)
	}
	return p, nil
}

func (p *Pending) prepare() error {
	if _, err := p.target.checkReplaceable(trustModTime); err != nil {
		return err
	}
	if err := p.target.checkFreeSpace(); err != nil {
		return err
	}
	return p.Reset()
}

// Reset empties the draft for a retry. The draft is a new file, so a process
// that still has the previous one open cannot write to it.
func (p *Pending) Reset() error {
	if err := retryWhileInUse(shortTimeout, func() error { return os.RemoveAll(p.Path) }); err != nil {
		return p.TranslateError(err)
	}
	if p.target.IsDirectory {
		return p.TranslateError(os.Mkdir(p.Path, directoryMode))
	}
	return p.TranslateError(os.WriteFile(p.Path, nil, fileMode))
}

// SetRecipe replaces Target.Recipe, if a retry uses different inputs.
func (p *Pending) SetRecipe(recipe string) { p.target.Recipe = recipe }

// TranslateError converts an error from writing the draft to a message.
func (p *Pending) TranslateError(err error) error { return TranslateError(p.Path, err) }

// Discard deletes the draft and unlocks the path. It does nothing after Commit
// or Discard, so it can be deferred.
func (p *Pending) Discard() {
	if p.workspace != nil {
		p.workspace.release()
		p.workspace = nil
	}
}

const (
	// shortTimeout applies to the previous result, which an editor may keep open indefinitely.
	shortTimeout = 1300 * time.Millisecond
	// longTimeout applies to a finished draft, which only a virus scanner or an indexer opens.
	longTimeout = 30 * time.Second
)

// retryWhileInUse repeats operation, with exponential backoff, while another
// process has the file open and timeout has not elapsed.
func retryWhileInUse(timeout time.Duration, operation func() error) error {
	const minDelay, maxDelay = 10 * time.Millisecond, 250 * time.Millisecond
	deadline := time.Now().Add(timeout)
	err := operation()
	for delay := minDelay; isInUse(err) && time.Now().Before(deadline); delay = min(2*delay, maxDelay) {
		time.Sleep(delay)
		err = operation()
	}
	return err
}

// Tests replace these to simulate Windows and network file systems.
var (
	rename      = os.Rename
	link        = os.Link
	exchange    = exchangeAtomically // nil where the system has no such call
	preallocate = preallocateRange
)

func renameWithRetry(timeout time.Duration, from, to string) error {
	return retryWhileInUse(timeout, func() error { return rename(from, to) })
}

// renameNoReplace fails with message.ResultExists if to exists.
func renameNoReplace(from, to string) error {
	// A hard link takes the name atomically. from is deleted with its workspace.
	if link(from, to) == nil {
		return nil
	}
	if exists(to) {
		return message.ResultExists.NewForPath(to)
	}
	return rename(from, to)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
