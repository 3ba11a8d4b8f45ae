package desktop

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"time"
)

// RecordCrashes directs this process's crash output to directory. If a previous process crashed, it
// returns the path of that report, once.
func RecordCrashes(directory string) (previousReport string, err error) {
	if err := os.MkdirAll(directory, 0o700); err != nil {
		return "", err
	}
	// All running instances append to this file, so it is truncated, never renamed.
	latest := filepath.Join(directory, "latest.txt")
	if report, _ := os.ReadFile(latest); len(report) > 0 {
		previousReport = filepath.Join(directory, time.Now().Format("crash 2006-01-02 15.04.05.txt"))
		if err := os.WriteFile(previousReport, report, 0o600); err != nil {
			return "", err
		}
		if err := os.Truncate(latest, 0); err != nil {
			return previousReport, err
		}
	}
	file, err := os.OpenFile(latest, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return previousReport, err
	}
	defer file.Close() // the runtime duplicates the descriptor
	return previousReport, debug.SetCrashOutput(file, debug.CrashOptions{})
}
