package psd

import (
	"fmt"
	"image"
	"io"
	"slices"
	"strconv"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/codec/samples"
	"diamondmerge/engine/message"
	"diamondmerge/engine/plan"
)

// Constants of Adobe's Photoshop File Formats Specification.
const (
	signature       = "8BPS"
	versionPSD      = 1
	versionPSB      = 2
	maxChannelCount = 56

	modeGray = 1
	modeRGB  = 3

	compressionRaw      = 0
	compressionPackBits = 1
	compressionZIPDelta = 3 // ZIP with prediction

	resourceResolution = 1005
	resourceICCProfile = 1039
	resourceVersion    = 1057
)

const maxProfileBytes = 16 << 20

var modeNames = map[int64]string{0: "Bitmap", 2: "Indexed", 4: "CMYK", 7: "Multichannel", 8: "Duotone", 9: "Lab"}

// longBlockKeys are the tagged blocks whose length takes 8 bytes in a PSB.
var longBlockKeys = []string{"LMsk", "Lr16", "Lr32", "Layr", "Mt16", "Mt32", "Mtrn", "Alph", "FMsk", "lnk2", "FEid", "FXid", "PxSD"}

// A header locates the merged image of a PSD or PSB file.
type header struct {
	plan.TileRef
	version       int64
	channelCount  int64
	compression   int64
	dataOffset    int64 // of the merged image, after its compression field
	hasMergedData bool
}

// A fieldReader reads consecutive big-endian fields. It keeps the first error,
// after which every field reads as zero.
type fieldReader struct {
	file   *codec.File
	offset int64
	err    error
}

func (r *fieldReader) readBytes(length int64) (data []byte) {
	if r.err == nil {
		data, r.err = samples.ReadSection(r.file, r.offset, length)
	}
	r.offset += length
	return data
}

func (r *fieldReader) readInteger(byteCount int64) (value int64) {
	for _, b := range r.readBytes(byteCount) {
		value = value<<8 | int64(b)
	}
	return value
}

// readSectionEnd reads a length field, and returns the offset where its section ends.
func (r *fieldReader) readSectionEnd(byteCount int64) int64 {
	length := r.readInteger(byteCount)
	if r.err == nil && (length < 0 || length > r.file.Bytes-r.offset) {
		r.err = io.ErrUnexpectedEOF
	}
	return r.offset + length
}

func parseHeader(file *codec.File, maxSide int) (*header, error) {
	const reservedBytes = 6
	r, h := &fieldReader{file: file, offset: int64(len(signature))}, &header{hasMergedData: true}
	h.version = r.readInteger(2)
	r.offset += reservedBytes
	h.channelCount = r.readInteger(2)
	height, width := r.readInteger(4), r.readInteger(4)
	h.Size, h.Depth = image.Pt(int(width), int(height)), int(r.readInteger(2))
	mode := r.readInteger(2)
	h.Gray = mode == modeGray
	switch {
	case r.err != nil:
		return nil, r.err
	case modeNames[mode] != "":
		return nil, message.UnsupportedColorMode.NewForPath(file.Path).With("Mode", modeNames[mode])
	case h.version != versionPSD && h.version != versionPSB, mode != modeGray && mode != modeRGB, min(width, height) < 1,
		h.channelCount < h.countColorChannels() || h.channelCount > maxChannelCount:
		return nil, fmt.Errorf("invalid Photoshop header: version %d, mode %d, %d channels, %d×%d px", h.version, mode, h.channelCount, width, height)
	case h.Depth != 8 && h.Depth != 16:
		return nil, message.UnsupportedDepth.NewForPath(file.Path).With("Depth", h.Depth)
	case max(h.Size.X, h.Size.Y) > maxSide:
		return nil, message.ImageTooLarge.NewForPath(file.Path).With("Width", width).With("Height", height).With("Limit", maxSide)
	}

	r.offset = r.readSectionEnd(4) // color mode data
	h.parseResources(r)
	h.HasAlpha = h.parseTransparencyFlag(r) && h.channelCount > h.countColorChannels()
	h.Matted = h.HasAlpha
	h.compression, h.dataOffset = r.readInteger(2), r.offset
	switch {
	case !h.hasMergedData:
		return nil, message.NoMergedImage.NewForPath(file.Path)
	case r.err == nil && h.compression != compressionRaw && h.compression != compressionPackBits:
		return nil, message.UnsupportedEncoding.NewForPath(file.Path).With("Encoding", "Compression "+strconv.FormatInt(h.compression, 10))
	}
	return h, r.err
}

func (h *header) countColorChannels() int64 {
	if h.Gray {
		return 1
	}
	return 3
}

func (h *header) parseResources(r *fieldReader) {
	end := r.readSectionEnd(4)
	for r.err == nil && r.offset < end {
		r.offset += 4 // signature
		id := r.readInteger(2)
		nameLength := r.readInteger(1)
		r.offset += nameLength | 1 // padded to an even size, with its length byte
		dataEnd := r.readSectionEnd(4)
		length := dataEnd - r.offset
		switch {
		case id == resourceResolution && length >= 16:
			for axis := range h.Metadata.PixelsPerInch {
				h.Metadata.PixelsPerInch[axis] = float64(r.readInteger(4)) / (1 << 16)
				r.offset += 4 // display units
			}
			h.Metadata.PixelsPerInch = samples.ValidateResolution(h.Metadata.PixelsPerInch)
		case id == resourceICCProfile && length <= maxProfileBytes:
			h.Metadata.ICCProfile = r.readBytes(length)
		case id == resourceVersion && length >= 5:
			r.offset += 4 // version
			h.hasMergedData = r.readInteger(1) != 0 || r.err != nil
		}
		r.offset = dataEnd + length%2
	}
	r.offset = end
}

// parseTransparencyFlag passes over the layer and mask section, and reports whether the first extra
// channel is the merged image's transparency. Otherwise extra channels are saved selections.
func (h *header) parseTransparencyFlag(r *fieldReader) (hasTransparency bool) {
	lengthBytes := 4 * h.version
	end := r.readSectionEnd(lengthBytes)
	defer func() { r.offset = end }()
	if r.offset == end {
		return false
	}
	hasNegativeLayerCount := func(layerInfoEnd int64) bool { return r.offset < layerInfoEnd && int16(r.readInteger(2)) < 0 }
	layerInfoEnd := r.readSectionEnd(lengthBytes)
	if hasNegativeLayerCount(layerInfoEnd) {
		return true
	}
	if r.offset = layerInfoEnd; r.offset+4 <= end {
		r.offset = r.readSectionEnd(4) // global layer mask
	}
	for r.err == nil && r.offset+12 <= end { // a 16-bit document has its layers in a tagged block
		blockSignature, key, lengthBytes := string(r.readBytes(4)), string(r.readBytes(4)), int64(4)
		if blockSignature != "8BIM" && blockSignature != "8B64" {
			return false
		}
		if h.version == versionPSB && (blockSignature == "8B64" || slices.Contains(longBlockKeys, key)) {
			lengthBytes = 8
		}
		blockEnd := r.readSectionEnd(lengthBytes)
		padding := (r.offset - blockEnd) & 3
		if key == "Mtrn" || key == "Mt16" || (key == "Lr16" || key == "Layr") && hasNegativeLayerCount(blockEnd) {
			return true
		}
		r.offset = blockEnd + padding
	}
	return false
}

func readHeader(file *codec.File, maxSide int) (plan.TileRef, error) {
	h, err := parseHeader(file, maxSide)
	if err != nil {
		return plan.TileRef{}, err
	}
	return h.TileRef, nil
}
