package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// scanNames scans files that do not exist, in a directory called root. hasLattice is
// the verdict on the pixels of every doubtful draft.
func scanNames(t *testing.T, names []string, pattern string, hasLattice bool) ([]*layout.TileSet, []*message.Message) {
	t.Helper()
	s := scanner{Verify: func(context.Context, *layout.TileSet) error {
		if hasLattice {
			return nil
		}
		return message.NoLattice.New()
	}}
	l := &listing{root: filepath.FromSlash("/missing/root")}
	for _, name := range names {
		l.addFile(name)
	}
	var err error
	if pattern != "" {
		if s.Pattern, err = ParsePattern(pattern); err != nil {
			t.Fatal(err)
		}
	}
	selected, err := s.selectMaps(t.Context(), l, l.parseFiles())
	if err == nil {
		err = s.addSelection(t.Context(), selected)
	}
	if err != nil {
		t.Fatal(err)
	}
	sortMaps(s.maps)
	return s.maps, s.ignored
}

// expandGrid formats template, which takes n, m and a serial number, for each cell of a grid.
func expandGrid(template string, firstN, firstM, countN, countM int) (names []string) {
	for i := range countN * countM {
		names = append(names, fmt.Sprintf(template+"%.0[4]s", firstN+i/countM, firstM+i%countM, i, ""))
	}
	return names
}

// describeMaps returns "name count first..last numbering +layer" for each map.
func describeMaps(sets []*layout.TileSet) string {
	var descriptions []string
	for _, set := range sets {
		description := strings.TrimSpace(fmt.Sprintf("%s %d %v..%v %s", set.Name, len(set.Tiles), set.Tiles[0].Cell, set.Tiles[len(set.Tiles)-1].Cell, set.Numbering))
		for _, layer := range set.Layers {
			description += " +" + layer.Name
		}
		descriptions = append(descriptions, description)
	}
	return strings.Join(descriptions, "; ")
}

func TestNamesAndTrees(t *testing.T) {
	grid := func(template string) []string { return expandGrid(template, 0, 0, 3, 2) }
	pyramid := func(template string, first int, levels ...int) (names []string) {
		for i, level := range levels {
			names = append(names, expandGrid(strings.ReplaceAll(template, "Z", fmt.Sprint(level)), first<<i, first<<i, 1<<i, 1<<i)...)
		}
		return names
	}
	join, split := slices.Concat[[]string], strings.Fields
	for _, c := range []struct {
		names    []string
		expected string
	}{
		{grid("%d_%d.png"), "root 6 0_0..2_1"},
		{grid("%d,%d.JPG"), "root 6 0_0..2_1"},
		{grid("%dx%d.webp"), "root 6 0_0..2_1"},
		{grid("tile_x%d_y%d.png"), "tile 6 0_0..2_1 column-row"},
		{grid("tileY%dX%d.png"), "tile 6 0_0..2_1 row-column"},
		{grid("chunk_x%d_y7_z%d.png"), "chunk 6 0_0..2_1 column-row"},
		{grid("map-%d-%d.png"), "map 6 0_0..2_1"},
		{grid("%d_%d_map.png"), "map 6 0_0..2_1"},
		{grid("island (%d, %d).bmp"), "island 6 0_0..2_1"},
		{grid("1_row%02d_column%02d.png"), "1 6 0_0..2_1 row-column"},
		{grid("tile_%d_%d_256.jpg"), "tile 6 0_0..2_1"},
		{grid("%d_%d.png.png"), "root 6 0_0..2_1"},
		{grid("%d/%d.png"), "root 6 0_0..2_1"},
		{grid("%d_%d/render.png"), "render 6 0_0..2_1"},
		{grid("t-%d-%d-id%d.png"), "t 6 0_0..2_1"},
		{grid("t%03[3]d-%[1]d-%[2]d.png"), "t 6 0_0..2_1"},
		{grid("t-%d-%d 2027-01-05 10.15.%02d.png"), "t 6 0_0..2_1"},
		{expandGrid("map-%d-%d.png", -2, -3, 3, 2), "map 6 -2_-3..0_-2"},
		{expandGrid("x%d_y%d.png", -3, 1, 3, 2), "root 6 -3_1..-1_2 column-row"},
		{expandGrid("x-%d-y-%d.png", 1, 1, 3, 2), "root 6 1_1..3_2 column-row"},
		{expandGrid("%+03d%+03d.png", -1, -1, 3, 2), "root 6 -1_-1..1_0"},
		{split("map_A1.png map_A2.png map_B1.png map_C2.png"), "map 4 1_1..3_2"},
		{split("A-1.png A-2.png B-1.png C-2.png"), "root 4 1_1..3_2"},
		{split("map1a.png map1b.png map2a.png map2c.png"), "map 4 1_1..2_3"},
		{split("A_1.png A_2.png B_1.png B_2.png"), "A 2 1_0..2_0 sequence; B 2 1_0..2_0 sequence"},
		{grid("map_%02d%02d.png"), "map 6 0_0..2_1"},
		{grid("tile_%d_%d_256.png"), "tile 6 0_0..2_1"},
		{grid("tile_%d_%d_256_256.png"), "tile 6 0_0..2_1"},
		{split("map_0_0.9f2c41ab.png map_0_1.12345678.png map_1_0.a0b1c2d3.png map_1_1.77e00001.png"), "map 4 0_0..1_1"},
		{split("map_v1.png map_v2.png"), "map_v 2 1_0..2_0 sequence"},
		{split("0_0_lake.png 0_1_harbor.png 1_0_hill.png"), "root 3 0_0..1_0"},

		// Other notations, and names that only resemble them.
		{expandGrid("L05/R%08x/C%08x.png", 0x19, 0x2e, 3, 4), "root 12 25_46..27_49 row-column"},
		{expandGrid("L05/R%08X/C%08X.png", 0x19, 0x2e, 3, 4), "root 12 25_46..27_49 row-column"},
		{expandGrid("L05/R%08x/C%08x.png", 0x1a, 0x2e, 1, 4), "root 4 1_46..1_49 row-column"},
		{join(expandGrid("city/L09/R%08x/C%08x.jpg", 70, 90, 2, 2), expandGrid("city/L10/R%08x/C%08x.jpg", 175, 225, 5, 5)), "city 25 175_225..179_229 row-column"},
		{expandGrid("t_%08x_%08x.png", 9, 9, 2, 8), "t 16 9_9..10_16"},
		{join(expandGrid("t_%x_%x.png", 8, 8, 4, 4), split("t_a_9_objects.png")), "t 16 8_8..11_11 +objects"},
		{split("0.0_0.0.png 0.0_0.5.png 0.5_0.0.png 0.5_0.5.png 1.0_0.0.png 1.0_0.5.png"), "root 6 0_0..10_5"},
		{split("t_0_0.png t_0_0.5.png t_0_1.png t_1_0.png t_1_0.5.png t_1_1.png"), "t 6 0_0..10_10"},
		{split("t_m1_m1.png t_m1_0.png t_0_m1.png t_0_0.png t_1_0.png"), "t 5 -1_-1..1_0"},
		{split("t_m9_m9.png t_m9_0.png t_0_m9.png t_0_0.png t_1_1.png"), "t 5 -9_-9..1_1"},
		{split("N00E000.png N00W001.png S01E000.png S01W001.png"), "root 4 -1_-1..0_0"},
		{split("m1_0_0.png m1_0_1.png 1_0_0.png 1_0_1.png"), "1 2 0_0..0_1; m1 2 0_0..0_1"},
		{split("9_0_0.png 9_0_1.png a_0_0.png a_0_1.png"), "9 2 0_0..0_1; a 2 0_0..0_1"},
		{join(grid("map1_%d.%d.png"), grid("map2_%d.%d.png")), "map1 6 0_0..2_1; map2 6 0_0..2_1"},
		{join(grid("1_%d_%d.png"), split("1_0_1a.png 1_1_1a.png")), "1 6 0_0..2_1"},

		// One row, or a running number.
		{expandGrid("map-%d-%d.png", 2, 1, 1, 3), "map 3 2_1..2_3"},
		{expandGrid("slice_%02[2]d.png", 0, 1, 1, 12), "slice 12 1_0..12_0 sequence"},
		{split("map_0000_Layer-4.png map_0001_Layer-3.png map_0002_Layer-2.png map_0003_Layer-1.png"), "map 4 0_0..3_0 sequence"},
		{expandGrid("slice_%02[2]d.png", 0, 1, 1, 29), "slice 29 1_0..29_0 sequence"},
		{expandGrid("Untitled-1_%02[2]d.png", 0, 1, 1, 12), "Untitled-1 12 1_0..12_0 sequence"},
		{expandGrid("level%d/slice%d.png", 1, 0, 2, 4), "level1 4 0_0..3_0 sequence; level2 4 0_0..3_0 sequence"},

		// Standard names mean what they always did.
		{split("1_0_0.png 1_1_0.png 2_0_0.png 2_1_0.png 01_0_0.PNG"), "01 1 0_0..0_0; 1 2 0_0..1_0; 2 2 0_0..1_0"},
		{split("a_1_2_3.png a_1_0.png 1_all_0_0.png x_-1_-007.png"), "1_all 1 0_0..0_0; a 1 1_0..1_0; a_1 1 2_3..2_3; x 1 -1_-7..-1_-7"},
		{[]string{"dark forest v1.2__0_1.png", "e\u0301_0_0.png", "\u00e9_0_1.png"}, "dark forest v1.2_ 1 0_1..0_1; \u00e9 2 0_0..0_1"},
		{pyramid("Z_%d_%d.png", 0, 1, 2), "1 1 0_0..0_0; 2 4 0_0..1_1"},
		{split("1_0_0.png 1_0_0.jpg 1_00_1.webp 1_0_1.png 1_1_0.tif"), "1 3 0_0..1_0"},

		// Containers.
		{pyramid("tiles/Z/%d/%d.png", 0, 0, 1, 2), "tiles 16 0_0..3_3 column-row"},
		{pyramid("Z/%d/%d.jpg", 900, 14, 15, 16), "root 16 3600_3600..3603_3603 column-row"},
		{pyramid("art_files/Z/%d_%d.jpg", 0, 8, 9, 10), "art_files 16 0_0..3_3 column-row"},
		{pyramid("Z/%d_%d.png", 0, 2, 1, 0), "root 16 0_0..3_3 column-row"},
		{pyramid("Z/Z_%d_%d.png", 0, 1, 2, 3), "3 16 0_0..3_3"},
		{pyramid("TileGroup0/Z-%d-%d.jpg", 0, 0, 1, 2), "TileGroup0 16 0_0..3_3 column-row"},
		{pyramid("map-%d-%d-Z.jpg", 0, 0, 1, 2), "map 16 0_0..3_3 column-row"},
		{pyramid("map_zZ_x%d_y%d.jpg", 0, 0, 1, 2), "map 16 0_0..3_3 column-row"},
		{grid("world/5/%d/%d.png"), "world 6 0_0..2_1 column-row"},
		{join(pyramid("map1/Z/%d/%d.png", 0, 0, 1), pyramid("map2/Z/%d/%d.png", 0, 0, 1, 2)), "map1 4 0_0..1_1 column-row; map2 16 0_0..3_3 column-row"},
		{join(grid("flat/0_0/%d_%d.png"), expandGrid("flat/-1_0/%d_%d.png", -3, 0, 3, 2)), "flat 12 -3_0..2_1"},
		{join(grid("flat/0_0/%d_%d.png"), split("flat/0_1/0_2.png flat/0_0/z_0_0.png flat/0_0/z_2_0.png flat/0_0/zz_0_0.png")), "flat 7 0_0..2_1"},
		{join(expandGrid("4/%d_%d.png", 0, 0, 8, 8), expandGrid("3/%d_%d.png", 0, 0, 5, 4)), "root 64 0_0..7_7 column-row"},
		{pyramid("s1zoom_Z/tile_%d_%d.jpg", -1, 0, 1, 2), "tile 16 -4_-4..-1_-1 column-row"},
		{pyramid("zoom.Z/0/0/tile.%d.%d.jpg", 0, -2, -1, 0), "tile 16 0_0..3_3 column-row"},
		{join(grid("art/1_%d_%d.png"), []string{"shot (1).png", "shot (2).png"}), "1 6 0_0..2_1; shot 2 1_0..2_0 sequence"},
		{join(expandGrid("1/%d_%d.png", 0, 0, 3, 3), expandGrid("2/%d_%d.png", 0, 0, 4, 4)), "1 9 0_0..2_2; 2 16 0_0..3_3"},
		{join(grid("forest/1_%d_%d.png"), grid("desert/1_%d_%d.png"), grid("desert/old/1_%d_%d.png")), "desert 6 0_0..2_1; forest 6 0_0..2_1"},
		{join(grid("a/tiles/%d_%d.png"), grid("b/tiles/%d_%d.png")), "a_tiles 6 0_0..2_1; b_tiles 6 0_0..2_1"},
		{join(grid("map_%d_%d.png"), expandGrid("map-%d-%d.png", 0, 0, 4, 4)), "map 6 0_0..2_1; map (2) 16 0_0..3_3"},

		// Layers and copies.
		{join(grid("1_%d_%d.png"), split("1_1_1_objects.png 1_0_0_layer2.png 1_0_0@2x.png 1_0_0.5.png"), []string{"1_0_0 (1).png", "1_0_1 - Copy.png"}), "1 6 0_0..2_1 +layer2 +objects"},
		{join(grid("t-%d-%d-layer1.png"), grid("t-%d-%d-layer2.png")), "t 6 0_0..2_1 +layer2"},
		{join(grid("1_%d_%d_ground.png"), split("1_0_0_fog.png")), "1 6 0_0..2_1 +fog"},
	} {
		if sets, _ := scanNames(t, c.names, "", true); describeMaps(sets) != c.expected {
			t.Errorf("%s ... %s:\n  actual %s\nexpected %s", c.names[0], c.names[len(c.names)-1], describeMaps(sets), c.expected)
		}
	}
}

func TestLastNumberIsASizeOnlyIfTheImagesHaveIt(t *testing.T) {
	for side, expected := range map[int]string{40: "world 4 0_0..1_1", 41: "world_0 2 0_40..1_40; world_1 2 0_40..1_40"} {
		var data bytes.Buffer
		err, directory := png.Encode(&data, image.NewGray(image.Rect(0, 0, side, side))), t.TempDir()
		for _, name := range expandGrid("world_%d_%d_40.png", 0, 0, 2, 2) {
			err = errors.Join(err, os.WriteFile(filepath.Join(directory, name), data.Bytes(), 0o600))
		}
		sets, _, scanErr := Scan(t.Context(), []string{directory}, Options{})
		if err = errors.Join(err, scanErr); err != nil || describeMaps(sets) != expected {
			t.Errorf("side %d: found %s, expected %s: %v", side, describeMaps(sets), expected, err)
		}
	}
}

func TestTemplatesKeepPaddingAndLetters(t *testing.T) {
	for _, names := range []string{"a1.png b1.png b2.png", "t-09-10.png t-10-09.png t-10-10.png"} {
		sets, _ := scanNames(t, strings.Fields(names), "", true)
		checkTemplate(t, sets[0])
	}
}

func TestUnrelatedImagesAreListed(t *testing.T) {
	unrelated := []string{
		"Screenshot_20270105_101500.png", "Screenshot_20270105_101730.png", "Screenshot 2027-01-05 at 10.15.00.png",
		"IMG_0001.JPG", "IMG_0002.JPG", "IMG_2024_01.png", "IMG_2024_02.png", "IMG_2025_01.png", "logo.png",
		"icon_16x16.png", "icon_32x32.png", "photos/DSC1.jpg", "photos/DSC2.jpg",
	}
	results := []string{"tiles/1_all.png", "tiles/1_all (2).jpg", "tiles/a_1_2_preview.png", "tiles/1_all_crop.png"}
	sets, ignored := scanNames(t, slices.Concat(expandGrid("tiles/%d_%d.jpg", 0, 0, 2, 2), unrelated, results), "", false)
	if describeMaps(sets) != "tiles 4 0_0..1_1" || len(ignored) != 1 || ignored[0].Arguments["Count"].String() != fmt.Sprint(len(unrelated)) {
		t.Errorf("found %s, and ignored %v", describeMaps(sets), ignored)
	}
}

func TestAdviceNeverNamesAnExistingFile(t *testing.T) {
	_, ignored := scanNames(t, []string{"1_0_0.png", "1_0_0 (1).png", "1_0_0.jpg", "1_0_0.psd", "1_0_1 (1).png", "1_0_2.dds", "1_0_99999999999999999999.png"}, "", true)
	var actual []string
	for _, m := range ignored {
		tile, _ := m.Arguments["Tile"].(message.Text)
		actual = append(actual, strings.TrimSpace(m.Kind.Code+" "+string(tile)))
	}
	expected := []string{"ignored-copy 1_0_0.png", "ignored-copy 1_0_0.png", "ignored-suffix 1_0_1.png", "ignored-format", "ignored-number"}
	if !slices.Equal(actual, expected) {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

func TestContentIsDescribedWhenThereIsNoMap(t *testing.T) {
	for names, expected := range map[string]string{
		"a.png b.png":     "Found 2 PNG files, with no numbers in their names: a.png, b.png.",
		"a1.jpg a77.jpg":  "Found 2 JPG files whose numbers do not form a grid",
		"0_0.dds 0_1.psd": "Found 2 DDS/PSD files, which cannot be tiles",
		"1_all.png":       "root holds only results",
		"notes.txt":       "root holds no pictures",
	} {
		if sets, ignored := scanNames(t, strings.Fields(names), "", false); len(sets) > 0 || len(ignored) != 1 || !strings.Contains(ignored[0].Error(), expected) {
			t.Errorf("%s: found %s and %v, expected %q", names, describeMaps(sets), ignored, expected)
		}
	}
}

func TestPatterns(t *testing.T) {
	for pattern, c := range map[string]struct {
		names    []string
		expected string
	}{
		"{map}_{n}_{m}_256.png":   {expandGrid("a_b_%d_%d_256.png", -1, 0, 3, 2), "a_b 6 -1_0..1_1"},
		"{map}_{n}_{m}.png":       {[]string{"1_0_0.png", "1_0_1 (1).png", "1_0_2.gif", "1_0_3.png.png", "1_0_0_fog.png", "1_1_0.PNG"}, "1 2 0_0..1_0"},
		"t{m:2}{n:2}":             {expandGrid("t%02d%02d.png", 0, 0, 3, 2), "root 6 0_0..1_2"},
		`{z}\{y}\{x}`:             {slices.Concat(expandGrid("w/9/%d/%d.png", 0, 0, 4, 4), expandGrid("w/10/%d/%d.png", 0, 0, 3, 2)), "w 6 0_0..1_2 column-row"},
		"{map}_{*}_{n}":           {expandGrid("a_2024_%[2]d.png", 0, 1, 1, 6), "a 6 1_0..6_0 sequence"},
		"{layer}/{map}_{n}_{m}":   {slices.Concat(expandGrid("land/1_%d_%d.png", 0, 0, 3, 2), []string{"fog/1_0_0.png"}), "1 6 0_0..2_1 +fog"},
		"no match (at all)_{n}.+": {[]string{"1_0_0.png"}, ""},
	} {
		sets, ignored := scanNames(t, c.names, pattern, false)
		if describeMaps(sets) != c.expected {
			t.Errorf("%s: actual %s, expected %s", pattern, describeMaps(sets), c.expected)
		}
		for _, set := range sets {
			checkTemplate(t, set)
		}
		if len(sets) == 0 && !ignored[0].Kind.Is(message.FoundNoMatch) {
			t.Errorf("%s: %v", pattern, ignored)
		}
	}
	for _, pattern := range []string{"tile", "{m}", "{n}_{n}", "{n}_{x}", "{n}_{colour}", "{n}_{m"} {
		if _, err := ParsePattern(pattern); err == nil {
			t.Errorf("%s is accepted", pattern)
		}
	}
}

// checkTemplate checks that the template of set reproduces the path of each tile.
func checkTemplate(t *testing.T, set *layout.TileSet) {
	t.Helper()
	for _, tile := range set.Tiles {
		if path := filepath.Join(set.Root, set.Template.FormatPath(tile.Cell)) + filepath.Ext(tile.Path); path != tile.Path {
			t.Fatalf("template %+v gives %s for %s", set.Template, path, tile.Path)
		}
	}
}

func TestRandomTemplatesGiveTheRightCells(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 1500 {
		separator, number := pick("_", "-", ",", " ", ".", "/", "__", " - "), pick("%d", "%d", "%.2d", "%.4d")
		labels := strings.Split(pick(":", ":", ":", "x:y", "Y:X", "r:c", "row_:col_", "x=:y=", "n:m"), ":")
		prefix := pick("", "tile_", "Map ", "level2-", "v1.2_", "地图_", "2027-01-05_", "a b/", "set 3/part.")
		template := prefix + labels[0] + number + separator + labels[1] + number + pick("", "", "_map", "@2x", " final", ".tile", "-v3", "_256px")

		// Every axis has a zero or only positive numbers, without which a dash is ambiguous.
		countN, countM, step := 2+random.IntN(5), 2+random.IntN(5), 1+255*random.IntN(2)
		firstN, firstM := 1-random.IntN(countN), 1+random.IntN(500)*random.IntN(2)
		expected, names := map[string]layout.Cell{}, []string{"logo.png", "IMG_0042.jpg", "1_all.png"}
		for i := range countN * countM {
			if n, m := i/countM, i%countM; min(n, m) == 0 || n+m == 2 || random.IntN(5) > 0 {
				cell := layout.Cell{N: (firstN + n) * step, M: (firstM + m) * step}
				name := fmt.Sprintf(template, cell.N, cell.M) + pick(".png", ".png", ".PNG", ".jpg", ".webp", ".tif")
				expected[name], names = cell, append(names, name)
			}
		}
		sets, _ := scanNames(t, names, "", true)
		if len(sets) != 1 || len(sets[0].Tiles) != len(expected) {
			t.Errorf("%s: found %s, expected %d tiles", template, describeMaps(sets), len(expected))
			continue
		}
		for _, tile := range sets[0].Tiles {
			if _, name, _ := strings.Cut(filepath.ToSlash(tile.Path), "/root/"); tile.Cell != expected[name] {
				t.Fatalf("%s is in cell %v, expected %v", name, tile.Cell, expected[name])
			}
		}
		if number == "%d" {
			checkTemplate(t, sets[0])
		}
	}
}

func TestRandomNotationsGiveTheRightCells(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 3))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 400 {
		// Each axis includes a number that is not a decimal integer.
		var formatNumber func(value int) string
		first, step := -1-random.IntN(2), 1
		switch random.IntN(3) {
		case 0:
			format := pick("%x", "%X", "%02x", "%08x", "%04X")
			first, formatNumber = 16*random.IntN(9)+8+random.IntN(2), func(value int) string { return fmt.Sprintf(format, value) }
		case 1:
			format := pick("%.2f", "%g")
			step, formatNumber = 25, func(value int) string { return fmt.Sprintf(format, float64(value)/100) }
		default:
			plus, minus, _ := strings.Cut(pick(":m", ":n", ":neg", "p:m", "N:S"), ":")
			formatNumber = func(value int) string {
				return map[bool]string{false: plus, true: minus}[value < 0] + fmt.Sprint(max(value, -value))
			}
		}
		labels := strings.Split(pick(":", ":", "x:y", "R:C", "row_:col_"), ":")
		template := pick("", "tile_", "Map ", "v1.2_", "2027-01-05_", "L05/") + labels[0] + "%s" + pick("_", ",", " ", "/") + labels[1] + "%s" + pick("", "", "_map", "@2x")
		countN, countM := 4+random.IntN(6), 4+random.IntN(6)
		expected, names := map[string]layout.Cell{}, []string{"logo.png", "IMG_0042.jpg"}
		for i := range countN * countM {
			if n, m := i/countM, i%countM; min(n, m) == 0 || n == m || random.IntN(5) > 0 {
				cell := layout.Cell{N: (first + n) * step, M: (first + m) * step}
				name := fmt.Sprintf(template, formatNumber(cell.N), formatNumber(cell.M)) + pick(".png", ".jpg")
				expected[name], names = cell, append(names, name)
			}
		}
		sets, _ := scanNames(t, names, "", true)
		if len(sets) != 1 || len(sets[0].Tiles) != len(expected) {
			t.Errorf("%s: found %s, expected %d tiles", names[2], describeMaps(sets), len(expected))
			continue
		}
		for _, tile := range sets[0].Tiles {
			_, name, _ := strings.Cut(filepath.ToSlash(tile.Path), "/root/")
			parsed, ok := sets[0].Template.ParseStem(GetStem(filepath.Base(name)))
			if tile.Cell != expected[name] || !strings.Contains(name, "/") && (!ok || parsed != tile.Cell) {
				t.Errorf("%s is in cell %v and parses as %v, expected %v", name, tile.Cell, parsed, expected[name])
				break
			}
		}
		checkTemplate(t, sets[0])
	}
}

func TestTooManyTilesAreRefusedUnread(t *testing.T) {
	sets, _ := scanNames(t, expandGrid("1_%d_%d.png", 0, 0, MaxTiles+1, 1), "", false)
	if len(sets) != 1 || !message.FromError(sets[0].Problem).Kind.Is(message.TooManyTiles) || sets[0].Tiles != nil {
		t.Errorf("%d maps; the first has %d tiles and the problem %v", len(sets), len(sets[0].Tiles), sets[0].Problem)
	}
}

func TestArbitraryNamesDoNotPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 2))
	tokens := strings.Fields("0 1 2 07 - -- + _ _ _ / / x y z a m C é . . ( ) 20270105_101500 99999999999999999999")
	for range 2000 {
		parts := make([]string, 1+random.IntN(9))
		for i := range parts {
			parts[i] = tokens[random.IntN(len(tokens))]
		}
		var names []string
		for range 1 + random.IntN(8) {
			parts[random.IntN(len(parts))] = tokens[random.IntN(5+random.IntN(2)*(len(tokens)-5))]
			if name := strings.Join(parts, "") + ".png"; filepath.IsLocal(name) && filepath.ToSlash(filepath.Clean(name)) == name {
				names = append(names, name)
			}
		}
		sets, _ := scanNames(t, names, "", true)
		for _, set := range sets {
			if set.Name == "" || strings.Contains(set.Name, "/") || !strings.HasPrefix(set.Tiles[0].Path, set.Root) {
				t.Fatalf("%q gives a map named %q in %s", names, set.Name, set.Root)
			}
		}
	}
}

func TestMapDirectoryIsAboveTheNumbers(t *testing.T) {
	for path, expected := range map[string]string{"art/1/3_4.png": "art/1", "art/7.png": "art", "art/3/4.png": "art", "2027/5/-3/4.jpg": "2027"} {
		if actual := GetMapDirectory(filepath.FromSlash(path)); actual != filepath.FromSlash(expected) {
			t.Errorf("%s: got %s, expected %s", path, actual, expected)
		}
	}
}
