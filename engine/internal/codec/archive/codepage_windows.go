package archive

import (
	"unicode/utf16"

	"golang.org/x/sys/windows"
)

// decodeLegacyName uses this computer's OEM code page, as Explorer does to write and to read a zip file.
func decodeLegacyName(name string) string {
	const oemCodePage = 1 // CP_OEMCP
	wide := make([]uint16, len(name))
	length, _ := windows.MultiByteToWideChar(oemCodePage, 0, &[]byte(name)[0], int32(len(name)), &wide[0], int32(len(wide))) // invalid bytes are replaced
	return string(utf16.Decode(wide[:length]))
}
