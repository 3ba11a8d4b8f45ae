package mapview

import (
	"cmp"
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"diamondmerge/engine/layout"
	"diamondmerge/ui/viewer"
	"diamondmerge/ui/widget"
)

// A moveTool moves, swaps and excludes the selected tile, by pointer or by keyboard.
type moveTool struct {
	view       *View
	anchorCell layout.Cell
	source     *layout.Cell // of the tile being moved, or nil; the view's selection is the target
	dragStart  image.Point
	dragOffset image.Point
}

// IsMoving reports whether the move tool is active.
func (v *View) IsMoving() bool {
	_, ok := v.tool.(*moveTool)
	return ok
}

// ToggleMoving activates or finishes the move tool.
func (v *View) ToggleMoving() {
	if v.IsMoving() {
		v.FinishTool()
		return
	}
	v.tool = &moveTool{view: v, anchorCell: v.arrangement.Cells[0]}
	v.Viewer.Focus()
}

func (t *moveTool) Tap(point image.Point) {
	t.source = nil
	t.view.setSelection(new(t.view.arrangement.FindCellAt(point)))
}

func (t *moveTool) BeginDrag(point image.Point) bool {
	t.dragStart = point
	return t.beginMove(t.view.arrangement.FindCellAt(point))
}

// beginMove starts to move the tile in cell, and reports whether there is one.
func (t *moveTool) beginMove(cell layout.Cell) bool {
	if t.view.arrangement.GetTileAt(cell) == nil {
		return false
	}
	t.source, t.dragOffset = &cell, image.Point{}
	t.view.setSelection(&cell)
	return true
}

func (t *moveTool) Drag(offset image.Point) {
	t.dragOffset = offset
	t.view.setSelection(new(t.view.arrangement.FindCellAt(t.dragStart.Add(offset))))
}

func (t *moveTool) EndDrag() {
	if source := t.source; source != nil {
		t.source = nil
		t.view.session.SwapTiles(*source, *t.view.selected)
		t.view.onChanged()
	}
}

func (t *moveTool) HandleKey(name fyne.KeyName) bool {
	v := t.view
	switch direction, isArrow := viewer.ArrowDirections[name]; {
	case v.selected == nil && (isArrow || name == fyne.KeySpace):
		v.setSelection(v.findCenterCell())
	case isArrow:
		v.moveSelection(direction, 1)
		if t.source != nil {
			t.dragOffset = getCellCenter(v.arrangement, *v.selected).Sub(getCellCenter(v.arrangement, *t.source))
			v.onChanged()
		}
	case t.source != nil && name == fyne.KeyEscape:
		t.source = nil
		v.onChanged()
	case t.source != nil && (name == fyne.KeySpace || widget.IsEnter(&fyne.KeyEvent{Name: name})):
		t.EndDrag()
	case name == fyne.KeySpace:
		t.beginMove(*v.selected)
	case isDeleteKey(name):
		v.runExclusionAction()
	default:
		return false
	}
	return true
}

func (t *moveTool) getHint() (string, []widget.Action) {
	return lang.L("Drag a tile to move or swap it, or use the arrow keys and Space. Your files stay as they are."), t.view.listExclusionActions()
}

func (t *moveTool) decorateScene(scene *viewer.Scene) {
	arrangement, selected := t.view.arrangement, t.view.selected
	scene.Grid = true
	if source := cmp.Or(t.source, selected); source != nil {
		scene.Marks = append(scene.Marks, viewer.Mark{Cell: getCellOrigin(arrangement, *source), Style: viewer.Selected})
	}
	if t.source != nil {
		scene.DraggedTile, scene.DragOffset = arrangement.GetTileAt(*t.source), t.dragOffset
		scene.Marks = append(scene.Marks, viewer.Mark{Cell: getCellOrigin(arrangement, *selected), Style: viewer.DropTarget})
	}
}

func (t *moveTool) getAnchor(arrangement *layout.Arrangement) image.Point {
	return getCellOrigin(arrangement, t.anchorCell)
}
