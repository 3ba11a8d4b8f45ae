package codec

import (
	"bytes"
	"slices"
	"sync"

	"diamondmerge/engine/internal/filesystem"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// ReadHeader identifies the file at path among formats, by its content, and reads its header.
func ReadHeader(path string, maxSide int, formats ...*Format) (plan.TileRef, error) {
	const prefixBytes = 4 << 10
	file, err := openFile(path)
	if err != nil {
		return plan.TileRef{}, err
	}
	defer file.Suspend()
	revision := filesystem.ReadRevision(file.handle) // before the content, so that a concurrent write shows in the next scan
	prefix := make([]byte, min(file.Bytes, prefixBytes))
	if err := file.ReadAt(prefix, 0); err != nil {
		return plan.TileRef{}, err
	}
	file.prefix = prefix
	index := slices.IndexFunc(formats, func(format *Format) bool { return format.MatchSignature != nil && format.MatchSignature(prefix) })
	if index < 0 {
		return plan.TileRef{}, describeUnsupportedFile(path, prefix)
	}
	format := formats[index]
	ref, err := format.ReadHeader(&file, maxSide)
	if err != nil {
		return plan.TileRef{}, WrapError(path, err)
	}
	ref.Path, ref.Bytes, ref.Modified, ref.Format = path, file.Bytes, file.Modified, format.Name
	ref.Revision = revision
	ref.Fingerprint = computeFingerprint(&file, ref)
	ref.Metadata.ICCProfile = internProfile(ref.Metadata.ICCProfile)
	return ref, nil
}

// recentProfiles lets the tiles of a map share one copy of their ICC profile.
var recentProfiles struct {
	sync.Mutex
	profiles [8][]byte
	next     int
}

func internProfile(profile []byte) []byte {
	if len(profile) == 0 {
		return nil
	}
	recent := &recentProfiles
	recent.Lock()
	defer recent.Unlock()
	for _, known := range recent.profiles {
		if bytes.Equal(known, profile) {
			return known
		}
	}
	recent.profiles[recent.next], recent.next = profile, (recent.next+1)%len(recent.profiles)
	return profile
}

// unsupportedSignatures identifies formats that have no decoder, so that the error can name them.
var unsupportedSignatures = []struct {
	offset        int
	magic, format string
}{
	{4, "ftypavi", "AVIF"},
	{4, "ftyphei", "HEIC"},
	{4, "ftypmif1", "HEIC"},
	{0, "\xff\x0a", "JPEG XL"},
	{4, "JXL ", "JPEG XL"},
	{0, "DDS ", "DDS"},
	{0, "gimp xcf", "GIMP (XCF)"},
	{0, "%PDF", "PDF"},
	{0, "<svg", "SVG"},
	{0, "PK\x03\x04", "ZIP"},
}

func describeUnsupportedFile(path string, prefix []byte) error {
	if len(prefix) == 0 {
		return message.EmptyFile.NewForPath(path)
	}
	for _, signature := range unsupportedSignatures {
		if bytes.HasPrefix(prefix[min(signature.offset, len(prefix)):], []byte(signature.magic)) {
			return message.UnsupportedFormat.NewForPath(path).With("Format", signature.format)
		}
	}
	return message.UnrecognizedFormat.NewForPath(path)
}
