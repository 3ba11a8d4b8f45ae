package codec

import (
	"fmt"
	"hash/crc32"

	"diamondmerge/engine/plan"
)

const (
	sampleCount = 4
	sampleBytes = 1 << 10
)

// computeFingerprint returns ref.Fingerprint.
func computeFingerprint(file *File, ref plan.TileRef) (checksum uint32) {
	if file.entry != nil {
		return file.entry.GetChecksum()
	}
	// A PNG ends with a checksum of all its pixels, and an edit shifts the rest of any other
	// compressed stream. No sample covers uncompressed pixels.
	if ref.Format != "png" && ref.Bytes >= int64(ref.Size.X)*int64(ref.Size.Y) {
		return crc32.ChecksumIEEE(fmt.Append(nil, ref.Revision))
	}
	var buffer [sampleBytes]byte
	table := crc32.MakeTable(crc32.Castagnoli) // a PNG chunk's own CRC would cancel the IEEE polynomial
	count := min(sampleCount, (file.Bytes+sampleBytes-1)/sampleBytes)
	for index := range count {
		end := file.Bytes * (index + 1) / count
		sample := buffer[:min(end, sampleBytes)]
		_ = file.ReadAt(sample, end-int64(len(sample))) // the decoder reports the error
		checksum = crc32.Update(checksum, table, sample)
	}
	return checksum
}
