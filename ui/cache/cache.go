// Package cache owns the window's size-bounded disk cache of values derived from tiles. It is
// best effort: an entry that is missing, corrupt or cannot be written is a miss.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/zstd"
)

const (
	entryExtension = ".zst"

	// maxValueBytes bounds the allocation for an entry with a corrupt header.
	maxValueBytes = 128 << 20

	// trimFraction is the fraction of maxBytes that is written between two evictions.
	trimFraction = 16
)

// The frame checksum of zstd detects corrupt entries. The options are valid, so there is no error.
var (
	encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(true))
	decoder, _ = zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxValueBytes))
)

// A Store holds one file per entry, and evicts the least recently used. Goroutines and processes
// may share its directory. A nil *Store holds nothing.
type Store struct {
	directory, salt string
	maxBytes        int64
	bytesUntilTrim  atomic.Int64
}

// New returns a store of at most maxBytes in directory. It ignores entries written with another salt.
func New(directory, salt string, maxBytes int64) *Store {
	return &Store{directory: directory, salt: salt, maxBytes: maxBytes}
}

func (s *Store) getPath(key []byte) string {
	digest := sha256.Sum256(slices.Concat([]byte(s.salt), key))
	return filepath.Join(s.directory, hex.EncodeToString(digest[:16])+entryExtension)
}

// Get returns the value of key, and whether an intact one exists.
func (s *Store) Get(key []byte) ([]byte, bool) {
	if s == nil {
		return nil, false
	}
	path := s.getPath(key)
	compressed, err := os.ReadFile(path)
	if err != nil {
		return nil, false
	}
	value, err := decoder.DecodeAll(compressed, nil)
	if err != nil || len(value) == 0 {
		return nil, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // affects only the eviction order
	return value, true
}

// Put stores a non-empty value under key. The write is not atomic: Get rejects a partial entry.
func (s *Store) Put(key, value []byte) {
	if s == nil {
		return
	}
	compressed := encoder.EncodeAll(value, nil)
	if os.MkdirAll(s.directory, 0o700) != nil || os.WriteFile(s.getPath(key), compressed, 0o600) != nil {
		return
	}
	if s.bytesUntilTrim.Add(-int64(len(compressed))) < 0 {
		interval := s.maxBytes / trimFraction
		s.bytesUntilTrim.Store(interval)
		_, _ = s.trim(s.maxBytes - interval) // the next trim retries any entry that is in use
	}
}

// Clear deletes all entries, and returns their total size.
func (s *Store) Clear() (freedBytes int64, err error) {
	if s == nil {
		return 0, nil
	}
	return s.trim(0)
}

// trim deletes all but the most recently used entries that fit in limit bytes.
func (s *Store) trim(limit int64) (freedBytes int64, err error) {
	entries, _ := os.ReadDir(s.directory) // a missing directory has no entries
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == entryExtension {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if limit -= file.Size(); limit >= 0 {
			continue
		}
		if removeErr := os.Remove(filepath.Join(s.directory, file.Name())); removeErr == nil {
			freedBytes += file.Size()
		} else if !errors.Is(removeErr, fs.ErrNotExist) {
			err = removeErr
		}
	}
	return freedBytes, err
}
