package enginetest

import (
	_ "embed"
	"encoding/json"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	//go:embed read-psb.js
	readPSBScript string
	//go:embed package.json
	packageManifest []byte
)

// A PSBLayer is one layer, or the merged image, as another program reads it.
type PSBLayer struct {
	Name, Group              string
	Left, Top, Width, Height int
	Pixels                   []byte // RGBA
}

// GetImage returns the pixels at their position in the document.
func (l PSBLayer) GetImage() *image.NRGBA {
	return &image.NRGBA{Pix: l.Pixels, Stride: 4 * l.Width, Rect: image.Rect(l.Left, l.Top, l.Left+l.Width, l.Top+l.Height)}
}

// ReadWithAgPsd decodes the PSB at path with the npm package ag-psd. It skips the test unless DIAMONDMERGE_LONG is set.
func ReadWithAgPsd(t *testing.T, path string) (merged PSBLayer, layers []PSBLayer) {
	t.Helper()
	if os.Getenv("DIAMONDMERGE_LONG") == "" {
		t.Skip("set DIAMONDMERGE_LONG=1 to fetch ag-psd with npm")
	}
	directory := t.TempDir()
	if err := os.WriteFile(filepath.Join(directory, "package.json"), packageManifest, 0o600); err != nil {
		t.Fatal(err)
	}
	runProgram := func(name string, arguments ...string) []byte {
		command := exec.CommandContext(t.Context(), FindProgram(t, name), arguments...)
		command.Dir, command.Stderr = directory, os.Stderr
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		return output
	}
	runProgram("npm", "install", "--loglevel=error", "--ignore-scripts", "--no-audit", "--engine-strict")
	if err := json.Unmarshal(runProgram("node", "--eval", readPSBScript, path), &layers); err != nil {
		t.Fatal(err)
	}
	return layers[0], layers[1:]
}
