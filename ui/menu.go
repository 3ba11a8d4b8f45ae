package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"diamondmerge/engine/layout"
	"diamondmerge/ui/command"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/session"
	"diamondmerge/ui/theme"
	"diamondmerge/ui/viewer"
)

func (w *Window) isIdle() bool         { return w.session.Job == nil }
func (w *Window) showsMap() bool       { return !w.showsFusion && w.session.Current != nil }
func (w *Window) hasArrangement() bool { return w.showsMap() && w.session.Current.Arrangement != nil }
func (w *Window) isEditable() bool     { return w.showsMap() && w.session.Current.IsEditable() }
func (w *Window) canStartJob() bool    { return w.showsMap() && w.session.Current.IsReady() && w.isIdle() }

func (w *Window) buildFileMenu() *fyne.Menu {
	c, s := w.commands, w.session
	c.Open = c.Add(command.Command{
		Label: lang.L("Choose folder…"), Icon: fynetheme.FolderOpenIcon(), Shortcut: command.WithControl(fyne.KeyO), Action: w.chooseDirectory,
	})
	c.OpenArchive = c.Add(command.Command{Label: lang.L("Choose zip…"), Shortcut: command.WithControlShift(fyne.KeyO), Action: w.chooseArchive})
	c.OpenSample = c.Add(command.Command{Label: lang.L("Try the sample"), Action: w.OpenSample})
	closeMaps := c.Add(command.Command{
		Label: lang.L("Close folder"), Shortcut: command.WithControl(fyne.KeyW), Action: s.CloseMaps,
		IsEnabled: func() bool { return w.showsMap() && w.isIdle() },
	})
	c.Merge = c.Add(command.Command{
		Label: lang.L("Merge"), Shortcut: command.WithControl(fyne.KeyM), Action: w.mergeCurrent,
		IsEnabled: func() bool { return w.canStartJob() && s.Estimate.Err == nil },
	})
	c.MergeAll = c.Add(command.Command{
		Label: lang.L("Merge all"), Shortcut: command.WithControlShift(fyne.KeyM), Action: w.mergeStale,
		IsEnabled: func() bool { return w.showsMap() && w.isIdle() && len(s.Maps) > 1 },
	})
	c.ChangeOutput = c.Add(command.Command{
		Label: lang.L("Change where it goes…"), Shortcut: command.WithControlShift(fyne.KeyS), Action: w.chooseOutputPath, IsEnabled: w.showsMap,
	})
	c.Cancel = c.Add(command.Command{
		Label: lang.L("Cancel"), Shortcut: command.WithControl(fyne.KeyPeriod), Action: s.CancelJob, IsEnabled: func() bool { return !w.isIdle() },
	})
	c.Reveal = c.Add(command.Command{
		Label: lang.L("Show in folder"), Icon: fynetheme.FolderOpenIcon(), Shortcut: command.WithControl(fyne.KeyE),
		Action:    func() { w.dialogs.RevealPath(session.GetEntryPath(s.GetResults()[0])) },
		IsEnabled: func() bool { return len(s.GetResults()) > 0 },
	})
	c.SavePreview = c.Add(command.Command{
		Label: lang.L("Save preview…"), Icon: fynetheme.MediaPhotoIcon(), Shortcut: command.WithControl(fyne.KeyS),
		Action: func() { w.dialogs.ShowPreview(w.viewer.GetVisibleRegion(), w.view.Grid) }, IsEnabled: w.canStartJob,
	})
	c.OpenWebPage = c.Add(command.Command{
		Label: lang.L("Open in browser"), Action: func() { w.dialogs.OpenPath(w.getWebPage()) }, IsEnabled: func() bool { return w.getWebPage() != "" },
	})
	rescan := c.Add(command.Command{Label: lang.L("Look for changes"), Key: fyne.KeyF5, Action: func() { s.RescanThen(false, func() {}) }, IsEnabled: w.showsMap})
	quit := c.Add(command.Command{Label: lang.L("Quit"), Shortcut: command.WithControl(fyne.KeyQ), Action: w.quit})
	quit.MenuItem.IsQuit = true
	return command.NewMenu(lang.L("File"),
		c.Open, c.OpenArchive, c.OpenSample, rescan, closeMaps, nil, c.Merge, c.MergeAll, c.ChangeOutput, c.Cancel, c.Reveal, nil, c.SavePreview, nil, quit)
}

func (w *Window) buildEditMenu() *fyne.Menu {
	c, s, view := w.commands, w.session, w.view
	// A focused field would keep displaying its previous value.
	withViewerFocus := func(action func()) func() { return func() { w.viewer.Focus(); action() } }
	newAxesAction := func(transform func(layout.Axes) layout.Axes) func() {
		return func() {
			view.FinishTool()
			s.TransformAxes(transform)
			w.viewer.FitMap()
		}
	}
	c.Undo = c.Add(command.Command{
		Label: lang.L("Undo"), Icon: fynetheme.ContentUndoIcon(), Shortcut: &fyne.ShortcutUndo{}, Action: withViewerFocus(s.Undo),
		IsEnabled: func() bool { return w.isEditable() && s.Current.CanUndo() },
	})
	c.Redo = c.Add(command.Command{
		Label: lang.L("Redo"), Icon: fynetheme.ContentRedoIcon(), Shortcut: &fyne.ShortcutRedo{}, Action: withViewerFocus(s.Redo),
		IsEnabled: func() bool { return w.isEditable() && s.Current.CanRedo() },
	})
	c.MoveTiles = c.Add(command.Command{
		Label: lang.L("Move tiles"), Icon: theme.MoveIcon, Shortcut: command.WithControl(fyne.KeyT), Action: view.ToggleMoving,
		IsEnabled: func() bool { return w.showsMap() && s.Current.IsReady() }, IsChecked: view.IsMoving,
	})
	c.Rotate = c.Add(command.Command{
		Label: lang.L("Rotate"), Icon: fynetheme.ViewRefreshIcon(), Shortcut: command.WithControl(fyne.KeyR),
		Action: newAxesAction(layout.Axes.Rotate), IsEnabled: w.isEditable,
	})
	c.Mirror = c.Add(command.Command{
		Label: lang.L("Mirror"), Icon: theme.MirrorIcon, Shortcut: command.WithControlShift(fyne.KeyR),
		Action: newAxesAction(layout.Axes.Mirror), IsEnabled: w.isEditable,
	})
	c.Align = c.Add(command.Command{
		Label: lang.L("Align"), Icon: theme.MoveIcon, Shortcut: command.WithControl(fyne.KeyJ), Action: view.StartAligning,
		IsEnabled: func() bool { return w.hasArrangement() && len(s.Current.Arrangement.Cells) > 1 },
	})
	c.ChooseLayout = c.Add(command.Command{
		Label: lang.L("Choose the layout…"), Shortcut: command.WithControlShift(fyne.KeyJ), Action: view.ShowCandidates,
		IsEnabled: func() bool { return w.isEditable() && w.hasArrangement() && len(s.Current.Arrangement.Cells) > 1 },
	})
	c.Reset = c.Add(command.Command{
		Label: lang.L("Reset layout and tiles"), Action: withViewerFocus(s.ResetAdjustments),
		IsEnabled: func() bool { return w.isEditable() && s.Current.IsAdjusted() },
	})
	c.ApplyToAll = c.Add(command.Command{
		Label: lang.L("Apply this layout to all maps"), Action: withViewerFocus(s.ApplyLayoutToAll),
		IsEnabled: func() bool { return w.isEditable() && s.Current.IsReady() && len(s.Maps) > 1 },
	})
	return command.NewMenu(lang.L("Edit"), c.Undo, c.Redo, nil, c.MoveTiles, c.ChooseLayout, c.Rotate, c.Mirror, c.Align, nil, c.ApplyToAll, c.Reset)
}

func (w *Window) buildViewMenu() *fyne.Menu {
	c, view := w.commands, w.view
	addZoom := func(label string, key fyne.KeyName, action func()) *command.Command {
		return c.Add(command.Command{Label: label, Shortcut: command.WithControl(key), Action: action, IsEnabled: w.hasArrangement})
	}
	addToggle := func(label string, icon fyne.Resource, shortcut fyne.Shortcut, value *bool) *command.Command {
		return c.Add(command.Command{
			Label: label, Icon: icon, Shortcut: shortcut, IsEnabled: w.showsMap,
			Action: func() { *value = !*value }, IsChecked: func() bool { return *value },
		})
	}
	addBackdrop := func(label string, backdrop viewer.Backdrop) *command.Command {
		return c.Add(command.Command{
			Label: label, IsEnabled: w.showsMap,
			Action: func() { view.Backdrop = backdrop }, IsChecked: func() bool { return view.Backdrop == backdrop },
		})
	}
	addTheme := func(label string, variant theme.Theme) *command.Command {
		return c.Add(command.Command{Label: label, Action: func() { w.setTheme(variant) }, IsChecked: func() bool { return w.getTheme() == variant }})
	}
	c.Grid = addToggle(lang.L("Grid"), theme.GridIcon, command.WithControl(fyne.KeyG), &view.Grid)
	c.Names = addToggle(lang.L("Tile names"), theme.NamesIcon, command.WithControl(fyne.KeyN), &view.Names)
	c.Backdrop = c.Add(command.Command{
		Label: lang.L("Next background"), Icon: theme.BackdropIcon, Shortcut: command.WithControl(fyne.KeyB), Action: view.CycleBackdrop, IsEnabled: w.showsMap,
	})
	c.Crop = c.Add(command.Command{
		Label: lang.L("Crop to what is on screen"), Action: view.ToggleCrop,
		IsEnabled: func() bool { return w.hasArrangement() && (view.IsCropped() || w.session.Current.IsFrameFinal()) },
	})
	addLanguage := func(label string, language i18n.Language) *command.Command {
		return c.Add(command.Command{Label: label, Action: func() { w.setLanguage(language) }, IsChecked: func() bool { return w.getLanguage() == language }})
	}
	goTo := c.Add(command.Command{
		Label: lang.L("Go to tile…"), Shortcut: command.WithControl(fyne.KeyF), Action: func() { w.dialogs.ShowGoTo(view.GoTo) }, IsEnabled: w.hasArrangement,
	})
	warnings := c.Add(command.Command{
		Label: lang.L("Warnings…"), Action: view.ShowWarnings, IsEnabled: func() bool { return w.showsMap() && len(view.ListWarnings()) > 0 },
	})
	zoomMenu := command.NewMenu(lang.L("Zoom"),
		addZoom(lang.L("Zoom in"), fyne.KeyEqual, w.viewer.ZoomIn), addZoom(lang.L("Zoom out"), fyne.KeyMinus, w.viewer.ZoomOut),
		addZoom(lang.L("Whole map"), fyne.Key0, w.viewer.FitMap), addZoom("100%", fyne.Key1, w.viewer.ZoomToActualSize))
	menu := command.NewMenu(lang.L("View"), goTo, nil, c.Grid, c.Names, addToggle(lang.L("Missing cells"), nil, nil, &view.MissingCells), warnings)
	return command.AddSubmenus(menu, zoomMenu,
		command.NewMenu(lang.L("Background"), addBackdrop(lang.L("Chequered background"), viewer.Checkered), addBackdrop(lang.L("Light background"), viewer.Light),
			addBackdrop(lang.L("Dark background"), viewer.Dark), c.Backdrop),
		command.NewMenu(lang.L("Theme"), addTheme(lang.L("System theme"), theme.System), addTheme(lang.L("Light theme"), theme.Light), addTheme(lang.L("Dark theme"), theme.Dark)),
		// These labels are not translated, so that they can be found from any language.
		command.NewMenu("Language / 语言", addLanguage(lang.L("System language"), i18n.System), addLanguage("English", i18n.English), addLanguage("简体中文", i18n.Chinese)))
}

func (w *Window) buildToolsMenu() *fyne.Menu {
	c := w.commands
	c.CheckSeams = c.Add(command.Command{
		Label: lang.L("Check seams"), Shortcut: command.WithControlShift(fyne.KeyK), Action: func() { w.dialogs.CheckSeams(w.view.ShowSeams) }, IsEnabled: w.canStartJob,
	})
	return command.NewMenu(lang.L("Tools"),
		c.CheckSeams,
		c.Add(command.Command{
			Label: lang.L("Back to tiles…"), Shortcut: command.WithControlShift(fyne.KeyT), IsEnabled: w.canStartJob,
			Action: func() { w.dialogs.ShowCut(func(review *session.CutReview) { w.view.StartReviewing(review) }) },
		}),
		c.Add(command.Command{
			Label: lang.L("Cut a picture into tiles…"), Action: w.dialogs.ShowCutAlone, IsEnabled: func() bool { return w.isIdle() && !w.showsFusion },
		}),
		c.Add(command.Command{
			Label: lang.L("Sharpen with a grey image…"), Shortcut: command.WithControlShift(fyne.KeyG), Action: func() { w.showFusion(true) }, IsEnabled: w.isIdle,
		}),
		nil,
		c.Add(command.Command{Label: lang.L("Check my graphics card"), Shortcut: command.WithControl(fyne.KeyK), Action: w.dialogs.CheckDevice}),
		c.Add(command.Command{Label: lang.L("Clear the cache"), Action: w.dialogs.ClearCache}))
}

func (w *Window) buildHelpMenu() *fyne.Menu {
	c := w.commands
	return command.NewMenu(lang.L("Help"),
		c.Add(command.Command{Label: lang.L("Guide"), Key: fyne.KeyF1, Action: w.openGuide}),
		c.Add(command.Command{Label: lang.L("Keyboard shortcuts"), Action: func() { w.dialogs.ShowKeys(c.All) }}),
		nil,
		c.Add(command.Command{Label: lang.L("About Diamond Merge"), Action: w.dialogs.ShowAbout}))
}
