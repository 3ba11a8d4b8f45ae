package session

import (
	"image"
	"path/filepath"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/export"
)

func TestCropNeverTakesWholeMapName(t *testing.T) {
	crop := image.Rect(0, 0, 9, 9)
	for _, c := range []struct {
		options                export.Options
		fileStem, cropFileStem string
		expected               string
	}{
		{export.Options{}, "", "detail", "v1.2_all.png"},
		{export.Options{Crop: crop}, "", "", "v1.2_all_crop.png"},
		{export.Options{Crop: crop, Format: export.HTML}, "", "", "v1.2_web_crop"},
		{export.Options{Crop: crop, Format: export.JPEG}, "final", "", "final_crop.jpg"},
		{export.Options{Crop: crop}, "final", "detail", "detail.png"},
	} {
		m := &Map{Map: &engine.Map{Name: "v1.2", Directory: "tiles"}, fileStem: c.fileStem, cropFileStem: c.cropFileStem}
		if actual := (Output{Export: c.options}).getMapPath(m); actual != filepath.Join("tiles", c.expected) {
			t.Errorf("%+v gave %s", c, actual)
		}
	}
}
