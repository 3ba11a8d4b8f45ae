package png

import (
	"bytes"
	"errors"
	"image"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/internal/raster"
	"diamondmerge/engine/message"
)

// A small valid tile, in parts.
var (
	small           = format{size: image.Pt(20, 10), depth: 8, colorType: rgba}
	smallFiltered   = generateScanlines(rand.New(rand.NewPCG(3, 3)), small)
	smallCompressed = compressRepeated(smallFiltered, 1)
	smallPixels     = buildChunk("IDAT", smallCompressed)
	smallFile       = buildFile(small, smallPixels)
)

func buildICCPChunk(profile []byte) []byte {
	return buildChunk("iCCP", append([]byte("name\x00\x00"), compressRepeated(profile, 1)...))
}

func TestToleratedDefects(t *testing.T) {
	var oneByteChunks []byte
	for _, b := range smallCompressed {
		oneByteChunks = append(oneByteChunks, buildChunk("IDAT", []byte{b})...)
	}
	text, empty := buildChunk("tEXt", []byte("Title\x00Map")), buildChunk("IDAT", nil)
	expected, err := decodeFile(t, writeTempFile(t, smallFile))
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string][]byte{
		"bad ancillary checksums": buildFile(small, corruptChecksum(text), corruptChecksum(buildChunk("gAMA", make([]byte, 4))), smallPixels, corruptChecksum(text)),
		"bad checksum on IEND":    corruptChecksum(smallFile),
		"damaged profile":         buildFile(small, buildChunk("iCCP", []byte("name\x00\x00junk")), smallPixels),
		"color chunk too long":    buildFile(small, buildChunk("sRGB", make([]byte, 5000)), smallPixels),
		"tRNS beside alpha":       buildFile(small, buildChunk("tRNS", make([]byte, 6)), smallPixels),
		"surplus rows":            buildFile(small, buildChunk("IDAT", compressRepeated(smallFiltered, 50))),
		"bytes after the stream":  buildFile(small, buildChunk("IDAT", slices.Concat(smallCompressed, []byte("junk"))), buildChunk("IDAT", []byte("more"))),
		"empty IDATs":             buildFile(small, bytes.Repeat(empty, 9000), smallPixels, empty),
		"one-byte IDATs":          buildFile(small, oneByteChunks),
		"a chunk between IDATs":   buildFile(small, buildChunk("IDAT", smallCompressed[:9]), buildChunk("prVt", make([]byte, 99_000)), buildChunk("IDAT", smallCompressed[9:])),
		"bytes after IEND":        slices.Concat(smallFile, []byte("PK\x03\x04 and so on")),
		"the frames of an APNG":   buildFile(small, buildChunk("acTL", make([]byte, 8)), smallPixels, buildChunk("fdAT", smallCompressed)),
	} {
		t.Run(name, func(t *testing.T) {
			path := writeTempFile(t, file)
			if actual, err := decodeFile(t, path); err != nil || !slices.Equal(actual, expected) {
				t.Errorf("the pixels differ (%v)", err)
			}
			if profile := mustReadHeader(t, path).Metadata.ICCProfile; profile != nil {
				t.Errorf("kept %v", profile)
			}
		})
	}
}

func TestToleratedPaletteDefects(t *testing.T) {
	f := format{size: image.Pt(3, 1), depth: 8, colorType: indexed, palette: []byte{9, 9, 9, 1, 2, 3}}
	actual, err := decodeFile(t, writeTempFile(t, buildFile(f, corruptChecksum(buildChunk("tRNS", []byte{0})), buildIDATChunk([]byte{0, 0, 1, 200}))))
	if expected := []raster.Pixel{0, 0xff030201, 0xff000000}; err != nil || !slices.Equal(actual, expected) {
		t.Errorf("got %08x, %v; expected %08x", actual, err, expected)
	}
}

func checkError(t *testing.T, err error, kind message.Kind, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.HasPrefix(err.Error(), "1_0_0.png ") || !strings.Contains(err.Error(), text) {
		t.Errorf("got %q, expected %s that says %q", err, kind.Code, text)
	}
}

func TestFatalDefects(t *testing.T) {
	resized := func(width, height int) format {
		f := small
		f.size = image.Pt(width, height)
		return f
	}
	megabyte := make([]byte, 1e6)
	for name, c := range map[string]struct {
		file []byte
		kind message.Kind
		text string
	}{
		"empty":                  {nil, message.EmptyFile, "empty"},
		"text":                   {[]byte("<html>Not found</html>"), message.UnrecognizedFormat, "not a PNG"},
		"DDS":                    {[]byte("DDS |"), message.UnsupportedFormat, "DDS"},
		"CgBI":                   {slices.Concat([]byte(signature), buildChunk("CgBI", make([]byte, 4)), smallFile[8:]), message.UnsupportedFormat, "Apple"},
		"too few rows":           {buildFile(resized(20, 11), smallPixels), message.Truncated, "cut short"},
		"too few bytes":          {buildFile(resized(codec.MaxTileSide, codec.MaxTileSide), smallPixels), message.Truncated, "cut short"},
		"IHDR checksum":          {slices.Concat(corruptChecksum(buildFileStart(small)), smallFile[33:]), message.Corrupt, "checksum"},
		"PLTE checksum":          {buildFile(small, corruptChecksum(buildChunk("PLTE", make([]byte, 3))), smallPixels), message.Corrupt, "checksum"},
		"IDAT checksum":          {buildFile(small, corruptChecksum(smallPixels)), message.Corrupt, "checksum"},
		"Adler-32":               {buildFile(small, buildChunk("IDAT", corruptChecksum(smallCompressed))), message.Corrupt, "checksum"},
		"zlib header":            {buildFile(small, buildChunk("IDAT", smallCompressed[2:])), message.Corrupt, "compressed data"},
		"deflate":                {buildFile(small, buildChunk("IDAT", []byte("\x78\x01\xff\xff\xff"))), message.Corrupt, "compressed data"},
		"filter":                 {buildFile(small, buildIDATChunk(append([]byte{5}, smallFiltered[1:]...))), message.Corrupt, "filter"},
		"no width":               {buildFile(resized(0, 10), smallPixels), message.Corrupt, "header"},
		"impossible depth":       {buildFile(format{size: small.size, depth: 4, colorType: rgb}, smallPixels), message.Corrupt, "header"},
		"no palette":             {buildFile(format{size: small.size, depth: 8, colorType: indexed}, smallPixels), message.Corrupt, "palette"},
		"no pixels":              {buildFile(small), message.Corrupt, "no pixels"},
		"unknown critical chunk": {buildFile(small, buildChunk("WHAT", nil), smallPixels), message.Corrupt, "does not belong"},
		"too wide":               {buildFile(resized(codec.MaxTileSide+1, 1), smallPixels), message.ImageTooLarge, "32769 × 1 px"},
		"huge":                   {buildFile(resized(1<<31-1, 1<<31-1), smallPixels), message.ImageTooLarge, "32768 px"},
		"bomb in pixels":         {buildFile(small, buildChunk("IDAT", compressRepeated(megabyte, 65))), message.ExcessDataTooLarge, "64 MB"},
		"bomb in profile": {
			buildFile(small, buildChunk("iCCP", append([]byte("name\x00\x00"), compressRepeated(megabyte, 17)...)), smallPixels),
			message.ProfileTooLarge, "16 MB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := writeTempFile(t, c.file)
			var err error
			if used := measureAllocation(func() { _, err = decodeFile(t, path) }); used > 2<<20 {
				t.Errorf("allocated %d bytes", used)
			}
			if checkError(t, err, c.kind, c.text); !codec.IsDamaged(err) {
				t.Error("not counted as damage")
			}
		})
	}
}

func measureAllocation(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestEveryTruncationIsCutShort(t *testing.T) {
	file := buildFile(small, buildICCPChunk([]byte("profile")), smallPixels, buildChunk("tEXt", []byte("a\x00b")))
	path := writeTempFile(t, nil)
	for n := 1; n < len(file); n++ {
		writeFile(t, path, file[:n])
		_, err := decodeFile(t, path)
		checkError(t, err, message.Truncated, "cut short")
	}
}

func TestFinishChecksWhatWasNotRead(t *testing.T) {
	file := buildLargeTile(false)
	for _, isValid := range []bool{true, false} {
		if !isValid {
			file[len(file)-30]++
		}
		h := mustReadHeader(t, writeTempFile(t, file))
		r := NewDecoder(h)
		if _, err := r.Read(make([]raster.Pixel, h.Size.X)); err != nil {
			t.Fatal(err)
		}
		if err := r.Finish(); !isValid {
			checkError(t, err, message.Corrupt, "checksum")
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestFileThatChangesInUse(t *testing.T) {
	file := buildLargeTile(false)
	touch := func(path string) error { return os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)) }
	for name, c := range map[string]struct {
		rowsBeforeChange int
		suspend          bool
		change           func(path string) error
		kind             message.Kind
	}{
		"saved before reading":    {0, false, touch, message.FileChanged},
		"saved while open":        {1, false, touch, message.FileChanged},
		"truncated while open":    {1, false, func(path string) error { return os.Truncate(path, 100) }, message.FileChanged},
		"saved while suspended":   {1, true, touch, message.FileChanged},
		"deleted while suspended": {1, true, os.Remove, message.FileNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			h := mustReadHeader(t, writeTempFile(t, file))
			r, dst := NewDecoder(h), make([]raster.Pixel, h.Size.X)
			defer r.Close()
			var err error
			for y := range h.Size.Y {
				if y == c.rowsBeforeChange {
					if c.suspend {
						r.Suspend()
					}
					if err := errors.Join(err, c.change(h.Path)); err != nil {
						t.Fatal(err)
					}
				}
				_, err = r.Read(dst)
			}
			checkError(t, err, c.kind, "")
			checkError(t, r.Finish(), c.kind, "")
		})
	}
}

func TestUnreadableFile(t *testing.T) {
	path := writeTempFile(t, nil)
	if err := errors.Join(os.Remove(path), os.Symlink(path, path)); err != nil {
		t.Skipf("cannot make a link to itself: %v", err)
	}
	_, err := readTileHeader(path)
	checkError(t, err, message.Unreadable, "cannot be read")
}
