//go:build !windows

package archive

import "golang.org/x/text/encoding/charmap"

// decodeLegacyName uses the format's default code page, in which every byte is valid.
func decodeLegacyName(name string) string {
	name, _ = charmap.CodePage437.NewDecoder().String(name)
	return name
}
