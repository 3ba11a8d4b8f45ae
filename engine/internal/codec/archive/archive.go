// Package archive reads the entries of zip files in place. An entry is addressed
// by the archive's path joined with its name, as in delivery.zip/tiles/1_0_0.png.
package archive

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"diamondmerge/engine/internal/filesystem"
	"diamondmerge/engine/message"
)

// maxDirectoryBytes limits the central directory, which archive/zip holds in
// memory whole. It has room for 250,000 entries with names of 60 bytes.
const maxDirectoryBytes = 32 << 20

// An Archive is the directory of one version of a zip file. It is immutable.
type Archive struct {
	Path     string
	Bytes    int64
	Modified time.Time
	Entries  []Entry // the regular files, sorted by Name

	revision filesystem.Revision
}

// An Entry is one file in an Archive.
type Entry struct {
	// Name is a relative path with forward slashes, whose elements are valid file names on every system.
	Name   string
	header *zip.File
}

// GetSize returns the uncompressed size in bytes.
func (e *Entry) GetSize() int64 { return int64(min(e.header.UncompressedSize64, 1<<62)) }

// GetChecksum returns the CRC-32 of the content, as the directory states it.
func (e *Entry) GetChecksum() uint32 { return e.header.CRC32 }

// CheckReadable returns the reason why the entry cannot be read, or nil.
func (a *Archive) CheckReadable(e *Entry) error {
	const encryptedFlag = 1
	switch {
	case e.header.Flags&encryptedFlag != 0:
		return message.ArchiveEncrypted.NewForPath(a.Path)
	case e.header.Method != zip.Store && e.header.Method != zip.Deflate:
		return message.ArchiveUnsupported.NewForPath(a.Path)
	}
	return nil
}

// cache holds the latest version of the archives used last, most recent first.
var cache struct {
	sync.Mutex
	archives []*Archive
}

// maxCachedEntries bounds the memory of the archives behind the most recent one.
const maxCachedEntries = 100_000

// Open returns the directory of the zip file at path. Its errors are messages.
func Open(path string) (*Archive, error) {
	file, info, err := filesystem.OpenAndStat(path)
	if err != nil {
		return nil, message.DirectoryUnreadable.NewForPath(path).With("Path", path).WithCause(err)
	}
	defer file.Close()
	revision := filesystem.ReadRevision(file)
	cache.Lock()
	defer cache.Unlock()
	for _, a := range cache.archives {
		if a.Path == path && a.Bytes == info.Size() && a.Modified.Equal(info.ModTime()) && a.revision == revision {
			return a, nil
		}
	}
	a := &Archive{Path: path, Bytes: info.Size(), Modified: info.ModTime(), revision: revision}
	if err := a.readDirectory(file); err != nil {
		return nil, err
	}
	entryCount := 0
	cache.archives = slices.Insert(slices.DeleteFunc(cache.archives, func(old *Archive) bool {
		entryCount += len(old.Entries)
		return old.Path == path || entryCount > maxCachedEntries
	}), 0, a)
	return a, nil
}

// HasZipExtension reports whether path is named like a zip file.
func HasZipExtension(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// Find returns the entry that path addresses, or nil if it addresses none.
func Find(path string) (*Archive, *Entry) {
	for archivePath := filepath.Dir(path); filepath.Dir(archivePath) != archivePath; archivePath = filepath.Dir(archivePath) {
		if !HasZipExtension(archivePath) {
			continue
		}
		if a, err := Open(archivePath); err == nil {
			name, _ := filepath.Rel(archivePath, path) // archivePath is a prefix of path
			if index, found := slices.BinarySearchFunc(a.Entries, filepath.ToSlash(name), compareName); found {
				return a, &a.Entries[index]
			}
		}
	}
	return nil, nil
}

func compareName(e Entry, name string) int { return strings.Compare(e.Name, name) }

func (a *Archive) readDirectory(file io.ReaderAt) error {
	input := &directoryReader{file: file, remainingBytes: maxDirectoryBytes}
	reader, err := zip.NewReader(input, a.Bytes)
	switch {
	case input.remainingBytes < 0:
		return message.ArchiveDirectoryTooLarge.NewForPath(a.Path).With("Limit", humanize.IBytes(maxDirectoryBytes))
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // sanitizeName handles those
		return message.ArchiveDamaged.NewForPath(a.Path).WithCause(err)
	}
	// Of entries with one name the last wins, as when they are extracted.
	for _, header := range slices.Backward(reader.File) {
		if name := sanitizeName(decodeName(header)); name != "" && header.Mode().IsRegular() {
			a.Entries = append(a.Entries, Entry{name, header})
		}
	}
	slices.SortStableFunc(a.Entries, func(x, y Entry) int { return compareName(x, y.Name) })
	a.Entries = slices.CompactFunc(a.Entries, func(x, y Entry) bool { return x.Name == y.Name })
	input.file, input.path = nil, a.Path
	return nil
}

// directoryReader is the io.ReaderAt behind a zip.Reader. It limits the bytes of the
// central directory. Later reads, of local headers, open path anew, so that a cached
// Archive holds no handle.
type directoryReader struct {
	file           io.ReaderAt
	remainingBytes int
	path           string
}

func (r *directoryReader) ReadAt(p []byte, offset int64) (int, error) {
	if r.file == nil {
		file, _, err := filesystem.OpenAndStat(r.path)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		return file.ReadAt(p, offset)
	}
	if r.remainingBytes -= len(p); r.remainingBytes < 0 {
		return 0, errors.New("the central directory exceeds maxDirectoryBytes")
	}
	return r.file.ReadAt(p, offset)
}

// decodeName prefers Info-ZIP's Unicode Path field, which WinRAR and 7-Zip write beside a name in a code page.
func decodeName(header *zip.File) string {
	const unicodePathID, fieldHeaderBytes, nameOffset = 0x7075, 4, 9 // after a version and the CRC of header.Name
	for extra := header.Extra; len(extra) >= fieldHeaderBytes; {
		field := extra[:min(fieldHeaderBytes+int(binary.LittleEndian.Uint16(extra[2:])), len(extra))]
		if binary.LittleEndian.Uint16(field) == unicodePathID && len(field) > nameOffset && utf8.Valid(field[nameOffset:]) &&
			binary.LittleEndian.Uint32(field[nameOffset-4:]) == crc32.ChecksumIEEE([]byte(header.Name)) {
			return string(field[nameOffset:])
		}
		extra = extra[len(field):]
	}
	if utf8.ValidString(header.Name) {
		return header.Name
	}
	return decodeLegacyName(header.Name)
}

// sanitizeName returns a name that cannot lead out of a directory to which it is
// joined, or "" for a directory entry.
func sanitizeName(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case r == '\\':
			return '/'
		case r < ' ' || strings.ContainsRune(`:*?"<>|`, r):
			return '_'
		}
		return r
	}, name)
	if strings.HasSuffix(name, "/") {
		return ""
	}
	// Windows ignores trailing dots and spaces, so ".. " is as unsafe as "..".
	elements := slices.DeleteFunc(strings.Split(name, "/"), func(element string) bool { return strings.Trim(element, ". ") == "" })
	if joined := strings.Join(elements, "/"); joined != name {
		return joined
	}
	return name // shares the header's memory
}
