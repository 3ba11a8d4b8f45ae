package sidecar

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

func TestBackslashIsSeparatorUnlessInFileName(t *testing.T) {
	directory := t.TempDir()
	path := filepath.Join(directory, "1.layout.json")
	text := `{"version": 1, "cells": {"0_0": "extra\\bridge.png", "0_1": "a\\b.png"}}`
	if err := errors.Join(os.WriteFile(path, []byte(text), 0o600), os.WriteFile(filepath.Join(directory, `a\b.png`), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	expected := map[layout.Cell]string{{}: directory + "/extra/bridge.png", {M: 1}: directory + `/a\b.png`}
	if adjustments, err := Read(path); err != nil || !maps.Equal(adjustments.CellOverrides, expected) {
		t.Errorf("got %v, %v; expected %v", adjustments.CellOverrides, err, expected)
	}
}

func TestReadRejectsFIFO(t *testing.T) {
	path := filepath.Join(t.TempDir(), "1.layout.json")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path); !errors.Is(err, message.LayoutFileUnreadable) {
		t.Errorf("got %v, expected LayoutFileUnreadable", err)
	}
}
