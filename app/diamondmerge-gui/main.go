// Command diamondmerge-gui is Diamond Merge's window. It opens the directories and tile files in
// its arguments.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"diamondmerge/app/internal/heap"
	"diamondmerge/app/internal/version"
	"diamondmerge/ui"
	"diamondmerge/ui/desktop"
	"diamondmerge/ui/theme"
)

// threadsPerCore oversubscribes GOMAXPROCS. Go's scheduler would queue the UI thread behind
// decoders, whereas the OS scheduler prioritizes it.
const threadsPerCore = 4

func main() {
	sample := flag.Bool("sample", false, "open the sample map")
	showVersion := flag.Bool("version", false, "print the version")
	flag.Usage = func() {
		fmt.Fprintln(flag.CommandLine.Output(), "Usage: diamondmerge-gui [--sample | FOLDER or TILE...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if *showVersion {
		fmt.Println(version.Name, version.Number)
		return
	}

	heap.SetMemoryLimit()
	runtime.GOMAXPROCS(threadsPerCore * runtime.NumCPU())
	a := newApp()
	home := a.Storage().RootURI().Path()
	crash, err := desktop.RecordCrashes(filepath.Join(home, "crashes"))
	if err != nil {
		fmt.Fprintln(os.Stderr, "A crash will leave no report:", err)
	}

	window, err := openWindow(a, ui.Config{
		Desktop: desktop.Desktop{}, SampleDirectory: filepath.Join(home, "Sample"), HelpDirectory: filepath.Join(home, "Help"),
		Paths: flag.Args(), Cache: openCache(), Post: fyne.Do,
	})
	if err != nil {
		reportOpenGLFailure(err)
		os.Exit(1)
	}
	dismissMenuOnFocusLoss(a, a.Driver().AllWindows()[0])
	defer window.Close() // a signal ends Run without closing the window
	a.Lifecycle().SetOnStarted(func() {
		window.FitToScreen(getWorkArea())
		if *sample {
			window.OpenSample()
		}
		if crash != "" {
			window.ReportCrash(crash)
		}
	})
	a.Run()
}

func newApp() fyne.App {
	app.SetMetadata(fyne.AppMetadata{
		ID: version.ID, Name: version.Name, Version: version.Number, Icon: theme.Logo,
		Migrations: map[string]bool{"fyneDo": true},
	})
	return app.NewWithID(version.ID)
}
