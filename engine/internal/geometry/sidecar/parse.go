package sidecar

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"diamondmerge/engine/internal/source"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// A parser reads the file token by token, so that an error can name its line.
type parser struct {
	path        string
	text        []byte
	tokens      *json.Decoder
	hasMargin   bool
	adjustments layout.Adjustments
}

func parse(path string, text []byte) (layout.Adjustments, error) {
	p := parser{path: path, text: text, tokens: json.NewDecoder(bytes.NewReader(text))}

	if !utf8.Valid(text) {
		return layout.Adjustments{}, p.newLineError(int64(bytes.IndexRune(text, utf8.RuneError)), message.NotUTF8.New())
	}

	// The version comes first: a newer file may hold anything else.
	var head struct{ Version json.RawMessage }
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &head)); ok {
		return layout.Adjustments{}, p.newLineError(syntax.Offset-1, message.NotJSON.New()).WithCause(syntax)
	}
	if fileVersion, _ := strconv.Atoi(string(head.Version)); fileVersion > version {
		return layout.Adjustments{}, message.LayoutFileNewer.NewForPath(path).With("Version", fileVersion)
	}
	if err := p.parseObject(p.parseSetting); err != nil {
		return layout.Adjustments{}, p.newLineError(p.tokens.InputOffset(), message.FromError(err))
	}
	if head.Version == nil {
		return layout.Adjustments{}, p.newLineError(0, message.NoVersion.New())
	}
	if o := &p.adjustments.Layout; o.Diamond != (layout.Diamond{}) && !p.hasMargin {
		o.Margin = &layout.Margin{} // in version 1, a diamond alone has no margin
	}
	return p.adjustments, nil
}

func (p *parser) newLineError(offset int64, problem *message.Message) *message.Message {
	line := 1 + bytes.Count(p.text[:max(offset, 0)], []byte("\n"))
	return message.LayoutFileInvalid.NewForPath(p.path).With("Line", line).With("Problem", problem)
}

// parseObject calls parseMember, which must read the value, for each name in the next JSON object.
func (p *parser) parseObject(parseMember func(name string) error) error {
	if opening, _ := p.tokens.Token(); opening != json.Delim('{') {
		return message.NotObject.New()
	}
	for p.tokens.More() {
		token, err := p.tokens.Token()
		if err != nil {
			return err
		}
		name, _ := token.(string)
		if err := parseMember(name); err != nil {
			return err
		}
	}
	_, err := p.tokens.Token()
	return err
}

// readValue returns the next value as text: a string without its quotes, anything else as written.
func (p *parser) readValue() (string, error) {
	var raw json.RawMessage
	if err := p.tokens.Decode(&raw); err != nil {
		return "", err
	}
	if raw[0] != '"' {
		return string(raw), nil
	}
	var text string
	err := json.Unmarshal(raw, &text)
	return text, err
}

func (p *parser) parseSetting(name string) error {
	if name == "cells" {
		return p.parseObject(p.parseCell)
	}
	if name == "bounds" {
		return p.parseObject(p.parseImageBounds)
	}
	text, err := p.readValue()
	p.hasMargin = p.hasMargin || name == "margin"
	switch {
	case err != nil:
		return err
	case name == "margin" && text == inferredMargin:
	case name == "layers":
		p.adjustments.Stack, err = parseStack([]byte(text))
		return err
	case name != "version":
		return p.adjustments.Layout.Set(name, text)
	case text != strconv.Itoa(version):
		return message.NewValueError(name, text, strconv.Itoa(version))
	}
	return nil
}

func (p *parser) parseCell(name string) error {
	var imagePath string
	cell, ok := layout.ParseCell(name)
	if err := p.tokens.Decode(&imagePath); err != nil || !ok {
		return message.InvalidCell.New().With("Value", name)
	}
	// Windows sends the user's credentials to any computer that a path names,
	// and the file may have come with someone else's tiles.
	if share := filepath.VolumeName(imagePath); len(share) > len("C:") && !strings.EqualFold(share, filepath.VolumeName(p.path)) {
		return message.RemotePath.New().With("Value", imagePath)
	}
	imagePath = normalizeSeparators(filepath.Dir(p.path), imagePath)
	if filepath.IsAbs(imagePath) {
		imagePath = filepath.Clean(imagePath)
	} else if imagePath != "" {
		imagePath = source.JoinStoredName(filepath.Dir(p.path), imagePath)
	}
	if p.adjustments.CellOverrides == nil {
		p.adjustments.CellOverrides = map[layout.Cell]string{}
	}
	p.adjustments.CellOverrides[cell] = imagePath
	return nil
}

// normalizeSeparators makes a path that was typed on Windows work on other
// systems, unless a file there has the backslashes in its name.
func normalizeSeparators(directory, path string) string {
	if os.IsPathSeparator('\\') || !strings.Contains(path, `\`) {
		return path
	}
	if filepath.IsAbs(path) {
		directory = ""
	}
	if _, err := os.Lstat(filepath.Join(directory, path)); err == nil {
		return path
	}
	return strings.ReplaceAll(path, `\`, "/")
}
