package bounded

import (
	"bytes"
	"encoding/binary"
)

// ExifPrefix starts the Exif segment of a JPEG file, and the Exif chunk of some WebP files.
const ExifPrefix = "Exif\x00\x00"

// ParseExif sets the orientation, and the resolution if it is unset, from the first
// directory of an Exif block. Malformed data is ignored.
func (h *Header) ParseExif(data []byte) {
	const (
		orientationTag, xResolutionTag, yResolutionTag, resolutionUnitTag = 0x112, 0x11a, 0x11b, 0x128
		entryBytes, centimeterUnit, inchUnit                              = 12, 3, 2
	)
	data = bytes.TrimPrefix(data, []byte(ExifPrefix))
	var order binary.ByteOrder = binary.LittleEndian
	if bytes.HasPrefix(data, []byte("MM")) {
		order = binary.BigEndian
	}
	// readAt returns zeros past the end of data.
	readAt := func(offset uint32, length int) []byte {
		field := make([]byte, length)
		copy(field, data[min(int(offset), len(data)):])
		return field
	}
	var resolution [2]float64
	unit, directory := uint16(inchUnit), order.Uint32(readAt(4, 4))
	for i := range uint32(order.Uint16(readAt(directory, 2))) {
		entry := readAt(directory+2+i*entryBytes, entryBytes)
		switch tag, value := order.Uint16(entry), entry[8:]; tag {
		case orientationTag:
			h.Orientation = Orientations[int(order.Uint16(value))]
		case xResolutionTag, yResolutionTag:
			rational := readAt(order.Uint32(value), 8)
			resolution[tag-xResolutionTag] = float64(order.Uint32(rational)) / float64(order.Uint32(rational[4:]))
		case resolutionUnitTag:
			unit = order.Uint16(value)
		}
	}
	if h.Metadata.PixelsPerInch[0] == 0 {
		h.SetResolution(resolution[0], resolution[1], map[uint16]float64{inchUnit: 1, centimeterUnit: 2.54}[unit])
	}
}
