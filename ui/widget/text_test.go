package widget

import (
	"strings"
	"testing"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"diamondmerge/ui/theme"
)

func TestTruncateMiddleKeepsPrefixAndSuffix(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(theme.Light)
	name := NewBody("northern_" + strings.Repeat("island_", 9) + "all (2).png").TruncateMiddle()
	name.Resize(fyne.NewSize(200, 20))
	if actual := name.segment.Text; !strings.HasPrefix(actual, "northern") || !strings.HasSuffix(actual, "all (2).png") || !strings.Contains(actual, "…") {
		t.Errorf("text at width 200 = %q", actual)
	}
	if name.Resize(fyne.NewSize(2000, 20)); name.segment.Text != name.String() {
		t.Errorf("text at width 2000 = %q", name.segment.Text)
	}
}

func TestChineseLinesAreFilled(t *testing.T) {
	isTooWide := func(line string) bool { return utf8.RuneCountInString(line) > 8 }
	for text, expected := range map[string]string{
		"a.png 不完整，请重新导出该文件。": "a.png 不完\n整，请重新导出该\n文件。",
		"一二三四五六七八。\n九":        "一二三四五六七\n八。\n九", // no line starts with punctuation
		"一二三四五 forest":        "一二三四五\nforest",
	} {
		if actual := insertLineBreaks(text, isTooWide); actual != expected {
			t.Errorf("got %q, expected %q", actual, expected)
		}
	}
}
