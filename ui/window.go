// Package ui wires Diamond Merge's window: it connects the session to the pages, dialogs and
// menus, and updates every view whenever the session changes.
package ui

import (
	"context"
	"image"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"diamondmerge/engine/plan"
	"diamondmerge/ui/cache"
	"diamondmerge/ui/command"
	"diamondmerge/ui/dialog"
	"diamondmerge/ui/mapview"
	"diamondmerge/ui/panel"
	"diamondmerge/ui/session"
	"diamondmerge/ui/viewer"
	"diamondmerge/ui/widget"
)

var (
	defaultSize    = fyne.NewSize(1200, 640) // fits a 1080p screen at 150%
	minContentSize = fyne.NewSize(900, 400)  // with the menu and title bars, fits a 1080p screen at 200%
)

// Config holds a window's dependencies.
type Config struct {
	Paths           []string // opened at the start; may be empty
	Desktop         dialog.Desktop
	SampleDirectory string       // where the sample map is written
	HelpDirectory   string       // where the guide is rendered
	Cache           *cache.Store // may be nil
	Post            func(func()) // schedules a function on the UI thread without blocking: fyne.Do
}

// A Window is used on the UI thread only.
type Window struct {
	config  Config
	app     fyne.App
	window  fyne.Window
	session *session.Session
	dialogs *dialog.Manager
	viewer  *viewer.Viewer

	commands    *command.Set
	menu        *fyne.MainMenu
	view        *mapview.View
	welcome     *panel.Welcome
	workspace   *panel.Workspace
	fusion      *panel.Fusion
	showsFusion bool
}

// New creates and shows a window.
func New(app fyne.App, config Config) *Window {
	w := &Window{config: config, app: app}
	w.viewer = viewer.New(config.Post, config.Cache, func(ctx context.Context) *plan.Plan {
		return session.LoadCachedPlan(ctx, config.Cache, config.Paths...)
	})
	w.window = app.NewWindow(app.Metadata().Name)
	app.Settings().SetTheme(w.getTheme())
	w.session = session.New(listener{w}, config.Post)
	w.session.Cache, w.session.Crops = config.Cache, w.loadCrops()
	w.dialogs = dialog.NewManager(w.window.Canvas(), w.session, config.Desktop, config.Post)
	w.viewer.OnKey = w.handleKey
	w.window.SetPadded(false)
	w.applyLanguage()
	w.buildContent()
	w.restorePreset()
	w.window.Canvas().SetOnTypedKey(w.handleKey)
	w.window.SetOnDropped(w.handleDrop)
	w.window.SetOnClosed(w.Close)
	w.window.SetCloseIntercept(w.quit)
	w.window.Resize(defaultSize)
	w.window.CenterOnScreen()
	if len(config.Paths) > 0 {
		w.Open(config.Paths...)
	}
	w.window.Show()
	return w
}

// buildContent creates the menus and pages in the active language.
func (w *Window) buildContent() {
	w.view = mapview.New(w.session, w.viewer, w.dialogs, w.update)
	w.commands = &command.Set{IsBlocked: func() bool { return w.dialogs.GetTop() != nil }, AfterRun: w.update}
	w.menu = fyne.NewMainMenu(w.buildFileMenu(), w.buildEditMenu(), w.buildViewMenu(), w.buildToolsMenu(), w.buildHelpMenu())
	w.welcome = panel.NewWelcome(w.session, w.commands)
	w.workspace = panel.NewWorkspace(w.session, w.view.CanvasObject, w.dialogs, w.commands)
	w.fusion = panel.NewFusion(w.session, w.dialogs, w.commands, func() { w.showFusion(false) })
	w.update()
	w.window.SetMainMenu(w.menu)
	w.window.SetContent(widget.NewPageStack(minContentSize, w.welcome.CanvasObject, w.workspace.CanvasObject, w.fusion.CanvasObject))
}

// FitToScreen shrinks the window if it does not fit in workArea, which is in pixels.
func (w *Window) FitToScreen(workArea image.Point) {
	const frameWidth, frameHeight = 16, 40 // the window manager's borders and title bar, in Fyne units
	scale := w.window.Canvas().Scale()
	available := fyne.NewSize(float32(workArea.X)/scale-frameWidth, float32(workArea.Y)/scale-frameHeight)
	if size := defaultSize.Min(available); size != defaultSize && workArea != (image.Point{}) {
		w.window.Resize(size)
		w.window.CenterOnScreen()
		w.repaintLater()
	}
}

// repaintLater paints the window again after some frames. The window manager applies a new size
// asynchronously, and Fyne does not paint again for a size that it has requested.
func (w *Window) repaintLater() {
	remainingFrameCount := 20
	frames := &fyne.Animation{Duration: time.Second, RepeatCount: fyne.AnimationRepeatForever}
	frames.Tick = func(float32) {
		if remainingFrameCount--; remainingFrameCount == 0 {
			frames.Stop()
			w.window.Canvas().Refresh(w.window.Content())
		}
	}
	frames.Start()
}

// Close stops all background work, saves adjustments and removes partial outputs.
func (w *Window) Close() {
	w.viewer.Close()
	w.session.Close()
}

// quit closes the window, after a confirmation if a job is running.
func (w *Window) quit() {
	if w.isIdle() {
		w.window.Close()
	} else {
		w.dialogs.ConfirmQuit(w.window.Close)
	}
}

// Open opens directories and tile files.
func (w *Window) Open(paths ...string) { w.session.Open(paths...) }

// OpenSample opens the sample map.
func (w *Window) OpenSample() { w.session.OpenSample(w.config.SampleDirectory) }

// ReportCrash tells the user that the previous run crashed and wrote reportPath.
func (w *Window) ReportCrash(reportPath string) { w.dialogs.ShowCrashReport(reportPath) }

// update displays the session's current state in every visible view.
func (w *Window) update() {
	if w.session.Current != w.view.GetDisplayedMap() {
		w.window.Canvas().Unfocus() // a focused field would apply its text to the new map
	}
	w.view.Update()
	switch {
	case w.showsFusion:
		w.fusion.Update()
	case w.showsMap():
		w.workspace.Update()
	default:
		w.welcome.Update(w.getRecentPaths())
	}
	widget.SetVisible(w.fusion.CanvasObject, w.showsFusion)
	widget.SetVisible(w.workspace.CanvasObject, w.showsMap())
	widget.SetVisible(w.welcome.CanvasObject, !w.showsFusion && !w.showsMap())

	if w.commands.Update() && w.window.MainMenu() == w.menu {
		w.menu.Refresh()
	}
	title := w.app.Metadata().Name
	if w.showsMap() {
		title = filepath.Base(w.session.GetOpenedPath()) + " – " + title
	}
	if title != w.window.Title() {
		w.window.SetTitle(title)
	}
}

func (w *Window) showFusion(visible bool) {
	w.showsFusion = visible
	w.window.Canvas().Unfocus()
	w.session.ClearOutcome()
}

// handleKey receives the keys that no widget handled.
func (w *Window) handleKey(key *fyne.KeyEvent) {
	switch {
	case w.dialogs.HandleKey(key):
	case key.Name == fyne.KeyEscape && !w.isIdle():
		w.commands.Cancel.Run()
	case key.Name == fyne.KeyPageUp && w.showsMap():
		w.session.SelectAdjacentMap(-1)
	case key.Name == fyne.KeyPageDown && w.showsMap():
		w.session.SelectAdjacentMap(1)
	default:
		w.commands.HandleKey(key.Name)
		if w.showsMap() {
			w.view.HandleKey(key)
		}
	}
}

func (w *Window) handleDrop(position fyne.Position, items []fyne.URI) {
	var paths []string
	for _, item := range items {
		paths = append(paths, filepath.Clean(item.Path()))
	}
	if len(paths) == 0 {
		return
	}
	if top := w.dialogs.GetTop(); top != nil && top.OnDropped != nil {
		top.OnDropped(paths)
		return
	}
	w.dialogs.CloseAll() // they refer to the state that the drop replaces
	if w.showsFusion {
		w.fusion.HandleDrop(position, paths)
	} else {
		w.session.HandleDrop(paths, w.view.GetCellAt(position))
	}
}

// listener implements session.Listener without adding to Window's exported methods.
type listener struct{ *Window }

func (l listener) OnChanged() {
	l.storePreset()
	l.update()
}

func (l listener) OnOpenFailed(errs ...error) {
	l.dialogs.ShowMessages(lang.L("Nothing was opened"), errs)
}

func (l listener) OnJobFinished(outcome *session.Outcome) {
	l.saveCrops()
	l.dialogs.ShowFailures(outcome)
}

func (l listener) OnOpened() {
	l.showsFusion = l.showsFusion && !l.isIdle()
	if path := l.session.GetOpenedPath(); path != l.config.SampleDirectory {
		l.addRecentPath(path)
	}
}
