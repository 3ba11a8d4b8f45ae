package plan

import (
	"image"
	"time"

	"diamondmerge/engine/internal/filesystem"
)

// A TileRef identifies one version of an image file, and holds what its header
// states. It is plain data and independent of the file's format.
type TileRef struct {
	Path     string
	Bytes    int64 // with Modified, detects a file that changed after the scan
	Modified time.Time

	// These distinguish files of equal size and modification time.
	Revision    filesystem.Revision // of the zip file, for an entry
	Fingerprint uint32              // of the content; the same in a copy, unless the pixels are uncompressed

	Format   string // the name of the codec that decodes the file
	Size     image.Point
	Depth    int  // bits per sample, as stored
	Gray     bool // stored as grayscale, not as RGB or a palette
	HasAlpha bool
	Matted   bool // colors are stored blended onto black or white, so translucent pixels have rounding error
	Metadata Metadata
}

// A FileVersion is the comparable identity of a TileRef, for the keys of caches.
type FileVersion struct {
	path            string
	bytes, modified int64
	revision        filesystem.Revision
	fingerprint     uint32
}

// GetVersion returns a value that differs after any change to the file.
func (r *TileRef) GetVersion() FileVersion {
	return FileVersion{r.Path, r.Bytes, r.Modified.UnixNano(), r.Revision, r.Fingerprint}
}

// Metadata describes the color space and the resolution of an image. Its slices
// are shared between tiles, so they are read-only.
type Metadata struct {
	ICCProfile    []byte     // nil if untagged. A codec converts any other declaration of a color space to a profile.
	PixelsPerInch [2]float64 // horizontal and vertical; 0, or from 1 to 32767, which every format holds
}
