package ui

import (
	"path/filepath"
	"testing"

	"diamondmerge/ui/theme"
)

// The keys and values are those that release 0.1 stores.
func TestStoredPreferencesAreApplied(t *testing.T) {
	f := newFixture(t)
	f.app.Preferences().SetStringList("recent", []string{f.directory})
	f.app.Preferences().SetString("theme", "dark")
	f.restart()
	f.tapText(filepath.Base(f.directory))
	f.waitForText("6 tiles")
	if actual := f.app.Settings().Theme(); actual != theme.Dark {
		t.Errorf("theme = %v", actual)
	}
}

func TestPresetAndResultStatusSurviveRestart(t *testing.T) {
	f := newFixture(t).openMap()
	f.tapText("For Photoshop", "Merge")
	f.waitForResult("a_all.psb")
	f.restart()
	f.openMap().findText("a_all.psb")
	f.findText("Up to date")
}

func (f *fixture) restart() {
	f.Close()
	f.Window = New(f.app, f.config)
	f.t.Cleanup(f.Close)
}
