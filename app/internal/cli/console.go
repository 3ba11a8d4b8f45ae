package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"diamondmerge/engine/message"
)

var errInterrupted = message.Interrupted.New()

// A console prints summaries or JSON to stdout, and errors, warnings and the
// progress bar to stderr.
type console struct {
	stdout, stderr *os.File
	json           bool // stdout receives only records, as one array
	records        []any
	started        bool // the command's flags and arguments were accepted

	outputMutex sync.Mutex
	bar         *progressbar.ProgressBar // nil unless visible
}

func (c *console) addJSONFlag(flags *pflag.FlagSet) {
	flags.BoolVar(&c.json, "json", false, "print a JSON array instead of the summary")
}

// printRecord queues record with --json, and otherwise prints lines.
func (c *console) printRecord(record any, lines ...string) {
	if c.json {
		c.records = append(c.records, record)
		return
	}
	for _, line := range lines {
		c.printLine(c.stdout, line)
	}
}

func (c *console) printJSON() error {
	encoder := json.NewEncoder(c.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(append([]any{}, c.records...))
}

// printError prints an error or a warning.
func (c *console) printError(err error) { c.printLine(c.stderr, formatError(err)) }

func (c *console) printLine(stream *os.File, line string) {
	c.outputMutex.Lock()
	defer c.outputMutex.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	fmt.Fprintln(stream, escapeControlCharacters(line))
}

// formatError returns the command-line text of err.
func formatError(err error) string {
	if errors.Is(err, context.Canceled) {
		err = errInterrupted
	}
	return message.FromError(err).FormatForCommandLine()
}

// formatUsageError formats a flag or argument error as a sentence.
func formatUsageError(err error) string {
	if _, ok := errors.AsType[*message.Message](err); !ok {
		text := err.Error()
		return strings.ToUpper(text[:1]) + text[1:] + "."
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return "--" + invalid.GetFlag().Name + ": " + formatError(err)
	}
	return formatError(err)
}

// escapeControlCharacters escapes the characters with which a file name could move
// the cursor, insert a line or reverse the text direction.
func escapeControlCharacters(line string) string {
	var escaped strings.Builder
	for _, r := range line {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// progressStepCount is the resolution of the bar and of its remaining-time estimate.
const progressStepCount = 1000

// startProgressBar shows one bar for jobCount jobs, if stderr is a terminal.
// setProgress is safe for concurrent use and takes a fraction from 0 to 1.
func (c *console) startProgressBar(title string, jobCount int) (setProgress func(job int, done float64), closeBar func()) {
	if !term.IsTerminal(int(c.stderr.Fd())) {
		return func(int, float64) {}, func() {}
	}
	c.bar = progressbar.NewOptions(progressStepCount,
		progressbar.OptionSetWriter(c.stderr),
		progressbar.OptionSetDescription(title),
		progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(50*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true),
	)
	fractions, total := make([]float64, jobCount), 0.0
	setProgress = func(job int, done float64) {
		c.outputMutex.Lock()
		defer c.outputMutex.Unlock()
		total += done - fractions[job]
		fractions[job] = done
		// A full bar stops rendering, and a job may restart from 0.
		_ = c.bar.Set(min(int(progressStepCount*total)/jobCount, progressStepCount-1))
	}
	return setProgress, func() {
		_ = c.bar.Clear()
		c.bar = nil
	}
}
