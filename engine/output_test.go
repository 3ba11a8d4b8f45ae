package engine_test

import (
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/enginetest"
	"diamondmerge/engine/export"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

func TestResultNeverReplacesAnImageOfItsMap(t *testing.T) {
	directory := delivery{}.addMap(t, "map-%d-%d.png").addMap(t, "map-%d-%d_old.png").writeDirectory(t)
	elsewhere := delivery{"damaged.png": []byte("text")}.addImage(t, "bridge.png", drawSmallDiamond(0, 0)).writeDirectory(t)
	adjustments := layout.Adjustments{SkipDamaged: true}.ExcludeCell(layout.Cell{}).
		AssignCell(layout.Cell{N: 1}, filepath.Join(elsewhere, "bridge.png")).AssignCell(layout.Cell{N: 2}, filepath.Join(elsewhere, "damaged.png"))
	p := arrangeMap(t, scanMaps(t, engine.Scanner{}, directory, 1)[0], adjustments).Plan
	for role, path := range map[string]string{
		"drawn":          filepath.Join(directory, "map-0-1.png"),
		"left out":       filepath.Join(directory, "map-0-0.png"),
		"replaced":       filepath.Join(directory, "map-1-0.png"),
		"hidden layer":   filepath.Join(directory, "map-0-1_old.png"),
		"placed":         filepath.Join(elsewhere, "bridge.png"),
		"placed damaged": filepath.Join(elsewhere, "damaged.png"),
	} {
		t.Run(role, func(t *testing.T) {
			_, err := engine.Merge(t.Context(), p, engine.Options{Out: path, Overwrite: true})
			checkProblem(t, err, message.ResultIsInput)
			_, err = engine.Preview(t.Context(), p, engine.PreviewOptions{Out: path, Overwrite: true})
			checkProblem(t, err, message.ResultIsInput)
		})
	}
}

func TestResultNeverReplacesAnUnscannedTile(t *testing.T) {
	p := arrangeOnlyMap(t, delivery{}.addMap(t, "1_%d_%d.png").writeDirectory(t)).Plan
	for template, name := range map[string]string{"b-%d-%d.png": "b-1-1.png", "tile_x%d_y%d.tif": "tile_x0_y1.tif", "5/%d/%d.png": "5/2/0.png"} {
		path := filepath.Join(delivery{}.addMap(t, template).writeDirectory(t), name)
		_, err := engine.Merge(t.Context(), p, engine.Options{Out: path, Overwrite: true})
		checkProblem(t, err, message.ResultIsTile)
	}
}

func TestResultNeverReplacesATileThatOnlyThePatternMatches(t *testing.T) {
	for pattern, template := range map[string]string{"{map}{n:1}{m:1}": "%s%%d%%d.png", "{map}/row{n}/{m}": "%s/row%%d/%%d.png"} {
		ownTemplate, otherTemplate := fmt.Sprintf(template, "a"), fmt.Sprintf(template, "b")
		// Inference does not take a single image for a map.
		otherName := fmt.Sprintf(otherTemplate, 1, 1)
		directory := delivery{}.addMap(t, ownTemplate).addImage(t, otherName, drawSmallDiamond(0, 0)).writeDirectory(t)
		p := arrangeMap(t, scanMaps(t, engine.Scanner{Pattern: pattern}, directory, 2)[0], layout.Adjustments{}).Plan
		_, err := engine.Merge(t.Context(), p, engine.Options{Out: filepath.Join(directory, otherName), Overwrite: true})
		checkProblem(t, err, message.ResultIsTile)
		_, err = engine.Preview(t.Context(), p, engine.PreviewOptions{Out: filepath.Join(directory, otherName), Overwrite: true})
		checkProblem(t, err, message.ResultIsTile)

		options := engine.Options{Out: filepath.Join(directory, fmt.Sprintf(otherTemplate, 1, 2)), Overwrite: true}
		for range 2 { // the second merge replaces a recorded result that matches the pattern
			if _, err := engine.Merge(t.Context(), p, options); err != nil {
				t.Error(pattern, err)
			}
		}
	}
}

func TestNumberedResultsAndPhotographsAreReplaced(t *testing.T) {
	p := arrangeOnlyMap(t, delivery{}.addMap(t, "1_%d_%d.png").writeDirectory(t)).Plan
	directory := t.TempDir()
	for i, name := range []string{"photo1.png", "photo2.png", "photo3.png"} {
		enginetest.WritePNG(t, filepath.Join(directory, name), generateImage(image.Pt(40, 30), func(x, y int) color.NRGBA {
			return color.NRGBA{uint8(80 * i), uint8(6 * x), uint8(8 * y), 255}
		}))
	}
	for _, name := range []string{"photo2.png", "try-0-0.png", "try-0-1.png", "try-1-0.png", "try-1-1.png", "try-0-0.png"} {
		if _, err := engine.Merge(t.Context(), p, engine.Options{Out: filepath.Join(directory, name), Overwrite: true}); err != nil {
			t.Error(name, err)
		}
	}
}

func TestDirectoryResultIsNotNamedLikeAFile(t *testing.T) {
	p := arrangeOnlyMap(t, delivery{}.addMap(t, "1_%d_%d.png").writeDirectory(t)).Plan
	for name, options := range map[string]export.Options{"map.zip": {Format: export.HTML}, "map.webp": {Split: 64}} {
		_, err := engine.Merge(t.Context(), p, engine.Options{Out: filepath.Join(t.TempDir(), name), Export: options})
		checkProblem(t, err, message.DirectoryNamedLikeFile)
	}
}
