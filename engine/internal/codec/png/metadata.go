package png

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"math"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/klauspost/compress/zlib"

	"diamondmerge/engine/internal/render/colorspace"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

const (
	// maxProfileBytes limits an ICC profile, compressed or not. The largest printer profiles have a few megabytes.
	maxProfileBytes = 16_000_000

	fixedPointScale = 100_000 // of gAMA and cHRM
	unitMeter       = 1       // in pHYs
	metersPerInch   = 0.0254
)

// metadataChunkLengths holds the length of each metadata chunk type other than iCCP.
var metadataChunkLengths = map[string]int64{"cICP": 4, "sRGB": 1, "gAMA": 4, "cHRM": 32, "pHYs": 9}

// metadataChunks holds the data of the first valid chunk of each type.
type metadataChunks map[string][]byte

// readMetadataChunk ignores a chunk with a wrong length or CRC, and a repeated one.
func (p *headerParser) readMetadataChunk(chunkType string, length int64) error {
	if _, isRepeated := p.metadata[chunkType]; p.metadata == nil || isRepeated {
		return nil
	}
	p.metadata[chunkType] = nil
	if expected, isFixed := metadataChunkLengths[chunkType]; isFixed && length != expected {
		return nil
	}
	if length > maxProfileBytes {
		return newProfileTooLargeError(p.file.Path)
	}
	data, isValid, err := p.readChunkData(length)
	if isValid {
		p.metadata[chunkType] = data
	}
	return err
}

func newProfileTooLargeError(path string) error {
	return message.ProfileTooLarge.NewForPath(path).With("Limit", maxProfileBytes/1_000_000)
}

type cachedProfile struct {
	profile    []byte
	isTooLarge bool
}

// profileCache lets the tiles of a map share one copy of their profile, decoded once. The key is
// the hash of the color chunks. New fails only for a size below 1.
var profileCache, _ = lru.New[[sha256.Size]byte, cachedProfile](8)

func (chunks metadataChunks) decode(path string) (plan.Metadata, error) {
	hash := sha256.New()
	for _, chunkType := range []string{"cICP", "iCCP", "sRGB", "gAMA", "cHRM"} {
		hash.Write(binary.BigEndian.AppendUint32(nil, uint32(len(chunks[chunkType]))))
		hash.Write(chunks[chunkType])
	}
	key := [sha256.Size]byte(hash.Sum(nil))
	cached, found := profileCache.Get(key)
	if !found {
		// The first pass only measures, so that a decompression bomb allocates nothing.
		byteCount := inflateProfile(io.Discard, chunks["iCCP"])
		if cached.isTooLarge = byteCount > maxProfileBytes; !cached.isTooLarge {
			var embedded bytes.Buffer
			if byteCount > 0 {
				inflateProfile(&embedded, chunks["iCCP"])
			}
			cached.profile = chunks.selectProfile(embedded.Bytes())
		}
		profileCache.Add(key, cached)
	}
	if cached.isTooLarge {
		return plan.Metadata{}, newProfileTooLargeError(path)
	}
	return plan.Metadata{ICCProfile: cached.profile, PixelsPerInch: decodeResolution(chunks["pHYs"])}, nil
}

// selectProfile applies PNG's precedence: cICP, iCCP, sRGB, then gAMA with cHRM.
func (chunks metadataChunks) selectProfile(embedded []byte) []byte {
	if data := chunks["cICP"]; data != nil {
		// An equivalent embedded profile is kept for its name, which editors show.
		profile := colorspace.CodePoints(data).BuildProfile()
		if profile != nil && (embedded == nil || !colorspace.AreEquivalent(profile, embedded)) {
			return profile
		}
	}
	gamma, chromaticities := chunks["gAMA"], chunks["cHRM"]
	switch {
	case embedded != nil:
		return embedded
	case chunks["sRGB"] != nil:
		return colorspace.SRGBProfile
	case gamma == nil && chromaticities == nil:
		return nil
	}
	var exponent float64
	if gamma != nil && binary.BigEndian.Uint32(gamma) != 0 {
		exponent = fixedPointScale / float64(binary.BigEndian.Uint32(gamma))
	}
	var primaries colorspace.Primaries
	for i := range len(chromaticities) / 4 {
		primaries[i/2][i%2] = float64(binary.BigEndian.Uint32(chromaticities[4*i:])) / fixedPointScale
	}
	return colorspace.BuildGammaProfile(exponent, primaries)
}

// inflateProfile writes at most maxProfileBytes+1 bytes of an iCCP chunk's profile to dst,
// and returns their count, or 0 if the chunk is corrupt.
func inflateProfile(dst io.Writer, data []byte) int64 {
	_, compressed, _ := bytes.Cut(data, []byte{0, 0}) // the name's terminator, and compression method 0
	reader, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return 0
	}
	byteCount, err := io.Copy(dst, io.LimitReader(reader, maxProfileBytes+1))
	if err != nil {
		return 0
	}
	return byteCount
}

func decodeResolution(data []byte) (pixelsPerInch [2]float64) {
	if data == nil || data[8] != unitMeter {
		return pixelsPerInch
	}
	for axis := range pixelsPerInch {
		exact := float64(binary.BigEndian.Uint32(data[4*axis:])) * metersPerInch
		if exact < 1 || exact > math.MaxInt16 {
			return [2]float64{}
		}
		// pHYs stores whole pixels per meter, which turns 300 into 299.9994.
		if pixelsPerInch[axis] = math.Round(exact); math.Abs(pixelsPerInch[axis]-exact) > metersPerInch {
			pixelsPerInch[axis] = exact
		}
	}
	return pixelsPerInch
}

// encodeMetadata returns the chunks that follow IHDR. The profile must be an RGB one.
func encodeMetadata(metadata plan.Metadata) (chunks []byte) {
	if codePoints, found := colorspace.FindCodePoints(metadata.ICCProfile); found {
		chunks = appendChunk(chunks, "cICP", codePoints[:])
	}
	switch {
	case bytes.Equal(metadata.ICCProfile, colorspace.SRGBProfile):
		const perceptualIntent = 0
		chunks = appendChunk(chunks, "sRGB", []byte{perceptualIntent})
	case metadata.ICCProfile != nil:
		data := bytes.NewBufferString("ICC profile\x00\x00")
		writer := zlib.NewWriter(data)
		_, _ = writer.Write(metadata.ICCProfile) // writing to a bytes.Buffer cannot fail
		_ = writer.Close()
		chunks = appendChunk(chunks, "iCCP", data.Bytes())
	}
	if metadata.PixelsPerInch[0] != 0 {
		var data []byte
		for _, pixelsPerInch := range metadata.PixelsPerInch {
			data = binary.BigEndian.AppendUint32(data, uint32(math.Round(pixelsPerInch/metersPerInch)))
		}
		chunks = appendChunk(chunks, "pHYs", append(data, unitMeter))
	}
	return chunks
}
