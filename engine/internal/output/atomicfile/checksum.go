package atomicfile

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"io"
	"runtime"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"diamondmerge/engine/internal/filesystem"
	"diamondmerge/engine/internal/raster"
)

// checksumBlockBytes is part of the manifest format.
const checksumBlockBytes = 4 << 20

type readBuffer [128 << 10]byte // fits in the L2 cache

var readBuffers = sync.Pool{New: func() any { return new(readBuffer) }}

// computeChecksum digests the CRC-32C of each block of file. The blocks are read
// concurrently, and the CRC runs at memory speed. It detects edits, not forgery.
func computeChecksum(ctx context.Context, file listedFile) (string, error) {
	handle, err := filesystem.OpenRegular(file.path)
	if err != nil {
		return "", err
	}
	defer handle.Close()

	blockSums := make([]byte, crc32.Size*(file.info.Size()/checksumBlockBytes+1))
	err = raster.RunParallel(ctx, runtime.GOMAXPROCS(0), len(blockSums)/crc32.Size, func(_ context.Context, index int) error {
		buffer := readBuffers.Get().(*readBuffer)
		defer readBuffers.Put(buffer)
		sum := newBlockHash()
		_, err := io.CopyBuffer(sum, io.NewSectionReader(handle, int64(index)*checksumBlockBytes, checksumBlockBytes), buffer[:])
		copy(blockSums[index*crc32.Size:], sum.Sum(nil))
		return err
	})
	if err != nil {
		return "", err
	}
	return digestBlockSums(blockSums), nil
}

// newBlockHash avoids the IEEE polynomial, which a PNG chunk's own CRC would cancel.
func newBlockHash() hash.Hash32 { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }

func digestBlockSums(blockSums []byte) string {
	digest := sha256.Sum256(blockSums)
	return hex.EncodeToString(digest[:8])
}

// A blockHasher computes the result of computeChecksum from a file's data, in order.
type blockHasher struct {
	blockSums  []byte
	block      hash.Hash32
	blockBytes int
}

func newBlockHasher() *blockHasher { return &blockHasher{block: newBlockHash()} }

func (h *blockHasher) addData(data []byte) {
	for len(data) > 0 {
		count, _ := h.block.Write(data[:min(len(data), checksumBlockBytes-h.blockBytes)])
		if data, h.blockBytes = data[count:], h.blockBytes+count; h.blockBytes == checksumBlockBytes {
			h.blockSums, h.blockBytes = h.block.Sum(h.blockSums), 0
			h.block.Reset()
		}
	}
}

func (h *blockHasher) getChecksum() string { return digestBlockSums(h.block.Sum(h.blockSums)) }

type fileVersion struct {
	path            string
	bytes, modified int64
}

// checksumCache avoids rereading a result whose modification time was changed by
// copying it, each time that its status is requested.
var checksumCache, _ = lru.New[fileVersion, string](1 << 16)

func getCachedChecksum(ctx context.Context, file listedFile) (string, error) {
	version := fileVersion{file.path, file.info.Size(), file.info.ModTime().UnixNano()}
	if checksum, ok := checksumCache.Get(version); ok {
		return checksum, nil
	}
	checksum, err := computeChecksum(ctx, file)
	if err == nil {
		checksumCache.Add(version, checksum)
	}
	return checksum, err
}
