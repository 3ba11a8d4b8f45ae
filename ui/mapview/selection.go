package mapview

import (
	"cmp"
	"image"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"diamondmerge/engine/layout"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/viewer"
	"diamondmerge/ui/widget"
)

// getCellCenter returns the center of cell in plan coordinates.
func getCellCenter(arrangement *layout.Arrangement, cell layout.Cell) image.Point {
	outline := arrangement.GetOutline(cell)
	return outline[0].Add(outline[2]).Div(2)
}

// isInGrid reports whether cell is within margin cells of the map's range of numbers.
func isInGrid(arrangement *layout.Arrangement, cell layout.Cell, margin int) bool {
	return image.Pt(arrangement.GetIndexes(cell)).In(image.Rectangle{Max: image.Pt(arrangement.CountCells())}.Inset(-margin))
}

// findNeighbor returns the cell adjacent to cell in a screen direction. On a diamond lattice the
// direction is rotated 45° clockwise, so that Right crosses the lower right edge.
func findNeighbor(arrangement *layout.Arrangement, cell layout.Cell, direction image.Point) layout.Cell {
	lattice := arrangement.Plan.Lattice
	dx, dy := float64(direction.X), float64(direction.Y)
	if !lattice.Rectangular {
		dx, dy = (dx-dy)/2, (dx+dy)/2
	}
	return arrangement.FindCellAt(getCellCenter(arrangement, cell).Add(image.Pt(int(dx*lattice.Width), int(dy*lattice.Height))))
}

// setSelection selects cell, or clears the selection if cell is nil.
func (v *View) setSelection(cell *layout.Cell) {
	v.selected = cell
	v.onChanged()
}

// findCell returns the cell of the map at point, or nil.
func (v *View) findCell(point *image.Point) *layout.Cell {
	if point == nil || v.arrangement == nil || !isInGrid(v.arrangement, v.arrangement.FindCellAt(*point), 0) {
		return nil
	}
	return new(v.arrangement.FindCellAt(*point))
}

// findCenterCell returns the cell at the center of the view, or else the map's first.
func (v *View) findCenterCell() *layout.Cell {
	visible := v.Viewer.GetVisibleRegion()
	return cmp.Or(v.findCell(new(visible.Min.Add(visible.Max).Div(2))), new(v.arrangement.Cells[0]))
}

// moveSelection selects the neighbor in direction, if it is within margin cells of the map.
func (v *View) moveSelection(direction image.Point, margin int) {
	if next := findNeighbor(v.arrangement, *v.selected, direction); isInGrid(v.arrangement, next, margin) {
		v.Viewer.ScrollTo(getCellCenter(v.arrangement, next))
		v.setSelection(&next)
	}
}

// GoTo selects cell and fits it to the view.
func (v *View) GoTo(cell layout.Cell) {
	if v.arrangement == nil {
		return
	}
	outline := v.arrangement.GetOutline(cell)
	bounds := image.Rectangle{Min: getCellOrigin(v.arrangement, cell), Max: image.Pt(outline[1].X, outline[2].Y)}
	v.Viewer.FitRegion(bounds.Inset(-bounds.Dy() / 2))
	v.Viewer.Focus()
	v.setSelection(&cell)
}

// HandleKey handles the keys that neither a dialog nor the active tool consumed.
func (v *View) HandleKey(key *fyne.KeyEvent) {
	direction, isArrow := viewer.ArrowDirections[key.Name]
	isEscape, hasSelection := key.Name == fyne.KeyEscape, v.tool == nil && v.selected != nil
	switch {
	case v.arrangement == nil:
	case v.tool != nil && (widget.IsEnter(key) || isEscape && !v.isAligning()):
		v.FinishTool()
	case isArrow && hasSelection:
		v.moveSelection(direction, 0)
	case isArrow:
		v.Viewer.PanStep(direction)
	case isEscape:
		v.setSelection(nil)
	case isDeleteKey(key.Name) && hasSelection:
		v.runExclusionAction()
	case key.Name == fyne.KeySpace && v.tool == nil && v.selected == nil:
		v.Viewer.Focus()
		v.setSelection(v.findCenterCell())
	}
}

func isDeleteKey(name fyne.KeyName) bool { return name == fyne.KeyDelete || name == fyne.KeyBackspace }

// listExclusionActions returns the action that excludes or restores the selected cell, if any.
func (v *View) listExclusionActions() []widget.Action {
	if v.selected == nil {
		return nil
	}
	switch cell, m := *v.selected, v.session.Current; {
	case m.GetTilePath(cell) != "":
		return []widget.Action{{Label: lang.L("Leave out"), Run: func() { v.session.ExcludeTile(cell) }}}
	case slices.Contains(m.ListExcludedCells(), cell):
		return []widget.Action{{Label: lang.L("Put back"), Run: func() { v.session.RestoreTile(cell) }}}
	}
	return nil
}

func (v *View) runExclusionAction() {
	for _, action := range v.listExclusionActions() {
		action.Run()
	}
}

// describeHoveredCell returns the file name of the cell under the pointer, or "".
func (v *View) describeHoveredCell() string {
	if v.hovered == nil || v.displayedMap == nil {
		return ""
	}
	if path := v.displayedMap.GetTilePath(*v.hovered); path != "" {
		return filepath.Base(path)
	}
	return i18n.JoinPhrases(v.hovered.String(), lang.L("no tile"))
}

func (v *View) setHoverPoint(point *image.Point) {
	if cell := v.findCell(point); (cell == nil) != (v.hovered == nil) || cell != nil && *cell != *v.hovered {
		v.hovered = cell
		v.updateStatus()
	}
}
