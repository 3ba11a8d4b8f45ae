package main

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"diamondmerge/engine/enginetest"
)

// Run these with -benchtime=1x. Times include the X server, xdotool and, without a GPU, software
// OpenGL.
var tilesFlag = flag.String("tiles", "", "directory of full-size tiles; by default one noise tile is generated")

// createFullSizeMap symlinks full-size tiles as a map of side × side cells.
func createFullSizeMap(b *testing.B, side int) string {
	sources, _ := filepath.Glob(filepath.Join(*tilesFlag, "*_[0-9]_[0-9].png"))
	if *tilesFlag == "" {
		sources = []string{writeNoiseTile(b, image.Pt(7680, 4656), image.Rect(0, 0, 6144, 3072).Add(image.Pt(768, 792)))}
	}
	return createLinkedMap(b, side, sources...)
}

func writeNoiseTile(b *testing.B, size image.Point, diamond image.Rectangle) string {
	img, noise := enginetest.DrawDiamond(size, diamond, color.NRGBA{90, 140, 60, 255}), rand.New(rand.NewPCG(1, 1))
	for i := 0; i < len(img.Pix); i += 4 {
		if img.Pix[i+3] != 0 {
			img.Pix[i+noise.IntN(3)] += uint8(noise.IntN(32))
		}
	}
	return enginetest.WriteTile(b, b.TempDir(), "source", 0, 0, img)
}

func createLinkedMap(b *testing.B, side int, sources ...string) string {
	directory := b.TempDir()
	for i := range side * side {
		source, _ := filepath.Abs(sources[i%len(sources)])
		if err := os.Symlink(source, filepath.Join(directory, fmt.Sprintf("1_%d_%d.png", i/side, i%side))); err != nil {
			b.Fatal(err)
		}
	}
	return directory
}

// waitForLoading waits until stage is displayed, and then until loading has finished.
func (w *window) waitForLoading(stage string) {
	w.waitForText(stage)
	w.waitUntil(func() bool { return !w.takeSnapshot().ContainsText("Loading") }, "loading to end")
}

// measureClick clicks label, and returns the duration until wait returns.
func (w *window) measureClick(label string, wait func()) time.Duration {
	w.movePointer(w.findText(label))
	start := time.Now()
	w.runXdotool("mousedown", 1, "mouseup", 1)
	wait()
	return time.Since(start)
}

func (w *window) readPeakMebibytes() (peak float64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", w.program.Process.Pid))
	w.requireNoError(err)
	_, kibibytes, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(kibibytes, &peak)
	w.requireNoError(err)
	return peak / 1024
}

// readCPUSeconds returns the program's user and system time.
func (w *window) readCPUSeconds() float64 {
	const userTimeIndex, ticksPerSecond = 11, 100 // after the command's name in /proc/PID/stat
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", w.program.Process.Pid))
	w.requireNoError(err)
	_, fields, _ := strings.Cut(string(stat), ") ")
	var user, system float64
	_, err = fmt.Sscan(strings.Join(strings.Fields(fields)[userTimeIndex:], " "), &user, &system)
	w.requireNoError(err)
	return (user + system) / ticksPerSecond
}

// benchmarkSession opens a recent directory, zooms to 100%, pans, and starts and cancels a merge.
func benchmarkSession(b *testing.B, directory string) {
	w := newDesktop(b).launch(directory)
	w.waitForText("Map 1")
	var outline, loaded, refined, cancel time.Duration
	for b.Loop() {
		w.pressKeys("ctrl+w")
		w.findText(filepath.Base(directory))
		w.requireNoError(os.RemoveAll(filepath.Join(sharedDirectory, "diamondmerge"))) // the tile cache
		w.maxLatency = latency{}
		opening := w.measureClick(filepath.Base(directory), func() { w.waitForText(" × ") }) // the grid's size appears with the outline
		start := time.Now()
		w.waitForText("Loading pictures")
		w.waitForLoading("")
		outline, loaded = outline+opening, loaded+opening+time.Since(start)
		refined += w.measureClick("100%", func() {
			w.waitUntil(func() bool { return w.takeSnapshot().FindText("100%") < w.snapshot.FindText("Fit") }, "the zoom to read 100% in", &w.snapshot)
			w.waitForLoading("")
		})
		middle := w.findText("Fit").SubtractXY(300, 300)
		w.dragPointer(middle, middle.SubtractXY(300, 100))
		w.waitForLoading("")
		w.clickText("Merge")
		w.waitForText("on the processor")
		cancel += w.measureClick("Cancel", func() { w.waitForText("Beside the tiles") })
	}
	for unit, total := range map[string]time.Duration{"outline-s": outline, "loaded-s": loaded, "refined-s": refined, "cancel-s": cancel} {
		b.ReportMetric(total.Seconds()/float64(b.N), unit)
	}
	b.ReportMetric(float64(w.maxLatency.CPUTime.Milliseconds()), "ui-work-ms")
	b.ReportMetric(float64(w.maxLatency.QueueTime.Milliseconds()), "ui-wait-ms")
	b.ReportMetric(w.readPeakMebibytes(), "peak-MiB")
}

// benchmarkStartup measures the time from process start until every tile is displayed, with an
// empty and with a filled tile cache.
func benchmarkStartup(b *testing.B, directory string) {
	d := newDesktop(b)
	measureStartup := func(name string, isReady func(snapshot) bool, args ...string) {
		start := time.Now()
		w := d.launch(args...)
		for !isReady(w.takeSnapshot()) { // the timeout applies to each change of the text
			previous := w.snapshot.String()
			w.waitUntil(func() bool { return w.takeSnapshot().String() != previous }, "progress in", &w.snapshot)
		}
		b.ReportMetric(time.Since(start).Seconds(), name+"-s")
		b.ReportMetric(w.readCPUSeconds(), name+"-cpu-s")
		w.pressKeys("ctrl+q")
		w.waitForExit()
	}
	showsWelcome := func(s snapshot) bool { return s.ContainsText("Drop a folder") }
	// The zoom reads 0% until the first frame of the map reports its pending tiles.
	showsAllTiles := func(s snapshot) bool {
		return s.FindText("Fit") >= 0 && s.FindText("0%") < 0 && !s.ContainsText("Loading") && !s.ContainsText("Working out")
	}
	measureStartup("no-map", showsWelcome) // fills the font and shader caches
	for b.Loop() {
		d.requireNoError(os.RemoveAll(filepath.Join(sharedDirectory, "diamondmerge")))
		measureStartup("no-map", showsWelcome)
		measureStartup("first", showsAllTiles, directory)
		measureStartup("cached", showsAllTiles, directory)
	}
}

func BenchmarkStartup6x6(b *testing.B) { benchmarkStartup(b, createFullSizeMap(b, 6)) }

func BenchmarkStartup20x20(b *testing.B) { benchmarkStartup(b, createFullSizeMap(b, 20)) }

func BenchmarkSession6x6(b *testing.B) { benchmarkSession(b, createFullSizeMap(b, 6)) }

func BenchmarkSession20x20(b *testing.B) { benchmarkSession(b, createFullSizeMap(b, 20)) }

func BenchmarkSession10000SmallTiles(b *testing.B) {
	benchmarkSession(b, createLinkedMap(b, 100, writeNoiseTile(b, image.Pt(256, 128), image.Rect(0, 0, 256, 128))))
}

func BenchmarkMergeVersusCLI(b *testing.B) {
	directory, cli := createFullSizeMap(b, 6), filepath.Join(b.TempDir(), "diamondmerge")
	result := filepath.Join(directory, "1_all.png")
	if output, err := exec.Command("go", "build", "-o", cli, "../diamondmerge").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	w := newDesktop(b).launch(directory)
	w.waitForLoading("Loading pictures")
	var fromWindow, fromCommand time.Duration
	for b.Loop() {
		fromWindow += w.measureClick("Merge", func() {
			w.waitUntil(func() bool { _, err := os.Stat(result); return err == nil }, result)
		})
		w.requireNoError(os.Remove(result))
		w.clickText("Done")

		start := time.Now()
		w.requireNoError(exec.Command(cli, "merge", directory).Run())
		fromCommand += time.Since(start)
		w.requireNoError(os.Remove(result))
	}
	b.ReportMetric(fromWindow.Seconds()/float64(b.N), "window-s")
	b.ReportMetric(fromWindow.Seconds()/fromCommand.Seconds(), "×command-line")
	b.ReportMetric(w.readPeakMebibytes(), "peak-MiB")
}
