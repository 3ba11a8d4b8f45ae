package session

import (
	"cmp"
	"image"
	"os"
	"path/filepath"
	"strings"

	"diamondmerge/engine"
	"diamondmerge/engine/export"
)

// Output holds the export options, backend and output directory.
type Output struct {
	Export    export.Options
	LayerMode LayerMode // resolves to Export.Layered for each map
	Backend   engine.Backend
	Directory string // empty selects each map's tile directory
}

// clearMapSpecific clears the settings that apply only to the open maps.
func (o Output) clearMapSpecific() Output {
	o.Export.Crop, o.Directory = image.Rectangle{}, ""
	return o
}

// WithFormat sets format and clears the options that it does not support.
func (o Output) WithFormat(format export.Format) Output {
	o.Export.Format = format
	if format != export.JPEG {
		o.Export.Quality, o.Export.MaxBytes = 0, 0
	}
	if format != export.JPEG && format != export.PNG {
		o.Export.Split = 0
	}
	return o
}

// withPath sets the directory and format from path, and returns its name without the extension.
func (o Output) withPath(path string) (_ Output, stem string) {
	o.Directory, stem = filepath.Dir(path), filepath.Base(path)
	if format := export.DetectFormat(path); format != "" {
		o, stem = o.WithFormat(format), strings.TrimSuffix(stem, filepath.Ext(stem))
	}
	return o, stem
}

// buildPath returns the output path with the given stem, in o.Directory or else in directory.
func (o Output) buildPath(directory, stem string) string {
	return filepath.Join(cmp.Or(o.Directory, directory), stem+filepath.Ext(o.Export.GetDefaultSuffix()))
}

func (o Output) isCropped() bool { return o.Export.Crop != image.Rectangle{} }

// getMapPath returns the path of m's result. A crop never takes the whole map's name.
func (o Output) getMapPath(m *Map) string {
	defaultPath := engine.GetDefaultPath(m.GetOutputBase(), o.Directory, o.Export)
	stem := m.fileStem
	if o.isCropped() {
		stem = cmp.Or(m.cropFileStem, cmp.Or(stem, getStem(defaultPath, o.Export))+"_crop")
	}
	if stem == "" {
		return defaultPath
	}
	return o.buildPath(filepath.Dir(defaultPath), stem)
}

// getStem returns the name in a default path, without the format's extension.
func getStem(defaultPath string, options export.Options) string {
	return strings.TrimSuffix(filepath.Base(defaultPath), filepath.Ext(options.GetDefaultSuffix()))
}

// SetOutput sets the output settings of all maps.
func (s *Session) SetOutput(o Output) {
	s.Output, s.Outcome = o, nil
	s.updateEstimate()
	s.listener.OnChanged()
}

// GetOutputPath returns the path of m's result.
func (s *Session) GetOutputPath(m *Map) string { return s.Output.getMapPath(m) }

// SetOutputPath sets m's output path, and the output directory of all maps.
func (s *Session) SetOutputPath(m *Map, path string) {
	output, stem := s.Output.withPath(path)
	selectedStem := &m.fileStem
	if output.isCropped() {
		selectedStem = &m.cropFileStem
	}
	// The default name stays unset, so that it follows the format.
	if *selectedStem = ""; output.getMapPath(m) != filepath.Clean(path) {
		*selectedStem = stem
	}
	s.SetOutput(output)
}

// OutputExists reports whether a result at path would collide with an existing file.
func OutputExists(path string) bool { return engine.FindFreeName(path) != path }

// GetEntryPath returns the file to open for result: index.html of a web page, else its output path.
func GetEntryPath(result *engine.Result) string {
	page := filepath.Join(result.Output, "index.html")
	if _, err := os.Stat(page); err == nil {
		return page
	}
	return result.Output
}
