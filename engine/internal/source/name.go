package source

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"diamondmerge/engine/layout"
)

var (
	// tileExtensions are those of the files that may be tiles, lossless formats first.
	tileExtensions = []string{".png", ".tif", ".tiff", ".bmp", ".tga", ".webp", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif"}

	otherImageExtensions = []string{".psd", ".psb", ".avif", ".heic", ".jxl", ".dds", ".exr", ".xcf", ".svg"}
	archiveExtensions    = []string{".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst"}
)

func hasExtension(name string, extensions []string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// HasTileExtension reports whether a file of that name may be a tile.
func HasTileExtension(name string) bool { return hasExtension(name, tileExtensions) }

// IsArchive reports whether name has the extension of an archive, readable or not.
func IsArchive(name string) bool { return hasExtension(name, archiveExtensions) }

// HasFileExtension reports whether name ends like an image or an archive of any known format.
func HasFileExtension(name string) bool {
	return hasExtension(name, slices.Concat(tileExtensions, otherImageExtensions, archiveExtensions))
}

// splitExtension removes every tile extension from name, and ranks it. Windows hides
// extensions, so 1_0_0.png.png is common; it ranks after any name with a single one.
func splitExtension(name string) (stem string, rank int) {
	for stem = name; HasTileExtension(stem); stem = strings.TrimSuffix(stem, path.Ext(stem)) {
		if stem == name {
			rank = slices.Index(tileExtensions, strings.ToLower(path.Ext(name)))
		} else {
			rank += len(tileExtensions)
		}
	}
	return stem, rank
}

// GetStem returns a file name without its tile extension, with composed accents.
func GetStem(fileName string) string {
	stem, _ := splitExtension(fileName)
	return norm.NFC.String(stem)
}

// ParseStandardName splits a file name of the standard form {map}_{n}_{m}.png, in any tile format,
// and reports whether it is one. Accents are composed, since macOS stores them decomposed.
func ParseStandardName(fileName string) (mapName string, cell layout.Cell, ok bool) {
	if isHidden(fileName) || !HasTileExtension(fileName) {
		return "", layout.Cell{}, false
	}
	return parseStandardStem(GetStem(fileName))
}

func parseStandardStem(stem string) (mapName string, cell layout.Cell, ok bool) {
	last := strings.LastIndexByte(stem, '_')
	split := strings.LastIndexByte(stem[:max(last, 0)], '_')
	if split < 1 {
		return "", layout.Cell{}, false
	}
	cell, ok = layout.ParseCell(stem[split+1:])
	return stem[:split], cell, ok
}

// GetMapDirectory returns the directory of the tile at path. For {x}/{y}.png and {z}/{x}/{y}.png
// it returns the one above the numbers.
func GetMapDirectory(path string) string {
	isNumber := func(path string) bool {
		_, err := strconv.Atoi(GetStem(filepath.Base(path)))
		return err == nil
	}
	for range 2 {
		if isNumber(path) && isNumber(filepath.Dir(path)) {
			path = filepath.Dir(path)
		}
	}
	return filepath.Dir(path)
}

// JoinStoredName joins directory and name, in the Unicode normalization form that the
// name has on disk. Copying between macOS and other systems may change that form.
func JoinStoredName(directory, name string) string {
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		if normalized := form.String(name); normalized != name && !fileExists(directory, name) && fileExists(directory, normalized) {
			return filepath.Join(directory, normalized)
		}
	}
	return filepath.Join(directory, name)
}

func fileExists(directory, name string) bool {
	_, err := os.Lstat(filepath.Join(directory, name))
	return err == nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }

var resultStemPattern = regexp.MustCompile(`_(all|all_crop|preview)( \(\d+\))?$`)

// isResult reports whether an image has a default name of this program's results.
func isResult(fileName string) bool {
	stem := strings.TrimSuffix(fileName, path.Ext(fileName))
	return stem != "" && !isDigit(stem, len(stem)-1) && resultStemPattern.MatchString(stem)
}

var digitsPattern = regexp.MustCompile(`\d+`)

// buildSortKey makes map 10 sort after map 2.
func buildSortKey(name string) string {
	return digitsPattern.ReplaceAllStringFunc(strings.ToLower(name), func(number string) string {
		return fmt.Sprintf("%020s", number)
	})
}
