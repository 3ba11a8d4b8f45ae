package i18n

import (
	"strings"
	"testing"

	"diamondmerge/engine/message"
)

func TestNestedMessagesAndPhrasesAreTranslated(t *testing.T) {
	if err := SetLanguage(Chinese); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = SetLanguage(English) }()
	// File names are never translated or expanded, even if they equal a phrase or a placeholder.
	for expected, err := range map[string]error{
		"已跳过 up。{{.File}} 是空文件。": message.DamagedTileSkipped.NewForPath("up").With("Problem", message.EmptyFile.NewForPath("{{.File}}")),
		"向右上,向右下":                message.AssumedAxes.New().With("Axes", message.Phrase("up-right,down-right")),
		"up、down":                message.ExternalFiles.New().With("Files", message.List{"up", "down"}),
	} {
		if actual := FormatMessage(err); !strings.Contains(actual, expected) {
			t.Errorf("FormatMessage = %q, expected it to contain %q", actual, expected)
		}
	}
}
