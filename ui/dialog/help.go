package dialog

import (
	"strings"

	"fyne.io/fyne/v2/lang"

	"diamondmerge/ui/command"
	"diamondmerge/ui/widget"
)

// ShowKeys lists the map view's keys and the shortcuts of commands.
func (m *Manager) ShowKeys(commands []*command.Command) {
	list := widget.NewColumn(4)
	addRow := func(keys, description string) {
		list.Add(widget.NewHBorder(widget.WithMinSize(120, 0, widget.NewStrong(keys).DisableWrap()), widget.NewBody(description), nil))
	}
	addRow(lang.L("Space"), lang.L("Select a tile. In Move tiles, pick it up or put it down."))
	addRow(lang.L("Arrow keys"), lang.L("Select the next tile, or move the map if none is selected"))
	addRow("Delete", lang.L("Leave the selected tile out, or put it back"))
	addRow("PgUp, PgDn", lang.L("Previous map, next map"))
	addRow("Esc", lang.L("Cancel, or end the selection"))
	addRow("Tab", lang.L("Go to the next control"))
	for _, c := range commands {
		if keys := c.FormatKeys(); keys != "" {
			addRow(keys, strings.TrimSuffix(c.Label, "…"))
		}
	}
	m.Show(lang.L("Keyboard shortcuts"), newScrollArea(list), newCloseAction())
}
