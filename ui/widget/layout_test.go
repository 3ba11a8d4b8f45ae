package widget

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
)

func TestColumnFollowsShownObject(t *testing.T) {
	test.NewTempApp(t)
	first, second := WithMinSize(10, 30, container.NewStack()), WithMinSize(10, 10, container.NewStack())
	first.Hide()
	column := NewColumn(0, first, second)
	column.Resize(fyne.NewSize(100, 100))
	SetVisible(first, true)
	if column.MinSize(); second.Position().Y != 30 { // as before a frame
		t.Errorf("the second object is at %v", second.Position())
	}
}
