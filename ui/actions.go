package ui

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2/lang"

	"diamondmerge/engine"
	"diamondmerge/ui/help"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
)

func (w *Window) chooseDirectory() {
	w.dialogs.ChooseDirectory(lang.L("Choose a folder of tiles"), w.getStartDirectory(), func(directory string) { w.Open(directory) })
}

// chooseArchive also accepts a tile, which stands for the directory of its map.
func (w *Window) chooseArchive() {
	w.dialogs.ChooseFile(lang.L("Choose a zip of tiles"), w.getStartDirectory(), func(path string) {
		if engine.HasTileExtension(path) {
			path = engine.GetMapDirectory(path)
		}
		w.Open(path)
	})
}

// getStartDirectory returns the directory of the most recent path, or "".
func (w *Window) getStartDirectory() string {
	switch recent := w.getRecentPaths(); {
	case len(recent) == 0:
		return ""
	case engine.IsArchive(recent[0]):
		return filepath.Dir(recent[0])
	default:
		return recent[0]
	}
}

func (w *Window) chooseOutputPath() {
	m := w.session.Current
	w.dialogs.ChooseSavePath(lang.L("Where the result goes"), w.session.GetOutputPath(m), func(path string) { w.session.SetOutputPath(m, path) })
}

func (w *Window) mergeCurrent() {
	m := w.session.Current
	w.view.FinishTool()
	w.session.RescanThen(false, func() {
		if slices.Contains(w.session.Maps, m) {
			w.dialogs.ConfirmMerge(m)
		}
	})
}

func (w *Window) mergeStale() {
	w.view.FinishTool()
	w.session.RescanThen(true, func() {
		if stale := w.session.ListStaleMaps(); len(stale) > 0 {
			w.dialogs.ConfirmUpdate(stale...)
		} else {
			w.dialogs.ShowNotice(lang.L("There is nothing to merge"), lang.L("Every result is up to date, or has been edited. To replace an edited one, choose its map and press Merge."))
		}
	})
}

// getWebPage returns the index of the web page that the last job saved last, or "".
func (w *Window) getWebPage() string {
	if results := w.session.GetResults(); len(results) > 0 {
		if last := results[len(results)-1]; session.GetEntryPath(last) != last.Output {
			return session.GetEntryPath(last)
		}
	}
	return ""
}

func (w *Window) openGuide() {
	if path, err := help.WriteGuide(w.config.HelpDirectory, string(i18n.GetLanguage())); err != nil {
		w.dialogs.ShowMessages(lang.L("The file could not be opened"), []error{err})
	} else {
		w.dialogs.OpenPath(path)
	}
}
