// Package sidecar owns {map}.layout.json, which keeps the user's adjustments
// beside the tiles.
package sidecar

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"diamondmerge/engine/internal/filesystem"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

const (
	version  = 1
	maxBytes = 16 << 20 // enough for a "cells" entry for every tile of the largest map

	// inferredMargin is stored beside a diamond whose margin is unset.
	inferredMargin = "auto"
)

// Read returns the adjustments in the file at path, or none if there is no such file.
func Read(path string) (layout.Adjustments, error) {
	file, err := filesystem.OpenRegular(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENAMETOOLONG):
		return layout.Adjustments{}, nil
	case err != nil:
		return layout.Adjustments{}, message.LayoutFileUnreadable.NewForPath(path).WithCause(err)
	}
	defer file.Close()
	return decode(path, file)
}

func decode(path string, file io.Reader) (layout.Adjustments, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	switch {
	case err != nil:
		return layout.Adjustments{}, message.LayoutFileUnreadable.NewForPath(path).WithCause(err)
	case len(text) > maxBytes:
		return layout.Adjustments{}, message.LayoutFileTooLarge.NewForPath(path).With("Limit", humanize.IBytes(maxBytes))
	}
	return parse(path, text)
}

// Write replaces the file at path atomically, or removes it if nothing is adjusted.
// It refuses to replace a file of a newer version, whose other contents would be lost.
func Write(path string, adjustments layout.Adjustments) error {
	return write(path, adjustments, adjustments.IsZero())
}

// Overwrite is Write, but keeps a file even if nothing is adjusted.
func Overwrite(path string, adjustments layout.Adjustments) error {
	return write(path, adjustments, false)
}

func write(path string, adjustments layout.Adjustments, isRemoved bool) error {
	_, err := Read(path)
	if errors.Is(err, message.LayoutFileNewer) {
		return err
	}
	if !isRemoved {
		err = replaceFile(path, adjustments)
	} else if err = os.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return message.LayoutNotSaved.NewForPath(path).WithCause(err)
	}
	return nil
}

func replaceFile(path string, adjustments layout.Adjustments) error {
	text, err := formatFile(filepath.Dir(path), adjustments)
	if err != nil {
		return err
	}
	if _, err := parse(path, text); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), ".layout-"+rand.Text())
	file, err := os.Create(temporary)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	_, err = file.Write(text)
	if err := errors.Join(err, filesystem.Sync(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// formatFile stores paths relative to dir where it can, so that the directory may be moved.
func formatFile(dir string, adjustments layout.Adjustments) ([]byte, error) {
	cells := map[string]string{}
	for cell, imagePath := range adjustments.CellOverrides {
		if relative, err := filepath.Rel(dir, imagePath); err == nil && filepath.IsLocal(relative) {
			imagePath = relative
		}
		cells[cell.String()] = filepath.ToSlash(imagePath)
	}
	margin := adjustments.Layout.Get("margin")
	if adjustments.Layout.Diamond != (layout.Diamond{}) {
		margin = cmp.Or(margin, inferredMargin)
	}
	text, err := json.MarshalIndent(struct {
		Version int    `json:"version"`
		Diamond string `json:"diamond,omitzero"` // these two shadow the fields of Options
		Margin  string `json:"margin,omitzero"`
		layout.Options
		Cells  map[string]string   `json:"cells,omitempty"`
		Bounds map[string]string   `json:"bounds,omitempty"`
		Layers []layout.StackEntry `json:"layers,omitempty"`
	}{version, adjustments.Layout.Get("diamond"), margin, adjustments.Layout, cells, formatImageBounds(adjustments.ImageBounds), adjustments.Stack}, "", "  ")
	return append(text, '\n'), err
}
