package mapview

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
	"diamondmerge/ui/session"
	"diamondmerge/ui/viewer"
	"diamondmerge/ui/widget"
)

// An alignTool derives the lattice from the offset between two adjacent tiles.
type alignTool struct {
	session     *session.Session
	pair        layout.Pair
	dismiss     func()
	startOffset *image.Point // at the start of the drag; the pointer is also the undo group key

	sourcePlan, raisedPlan *plan.Plan // raisedPlan is sourcePlan with the pair drawn last
}

func (v *View) isAligning() bool {
	_, ok := v.tool.(*alignTool)
	return ok
}

// StartAligning activates the alignment tool, if the map has two adjacent tiles.
func (v *View) StartAligning() {
	pair, ok := v.displayedMap.FindNeighborPair(v.displayedMap.Adjustments)
	if !ok {
		return
	}
	tool := &alignTool{session: v.session, pair: pair, dismiss: v.dismissTool}
	first, second := tool.getBounds(v.arrangement)
	v.tool = tool
	v.Viewer.FitRegion(first.Union(second).Inset(-first.Dx() / 4))
	v.Viewer.Focus()
}

// ShowCandidates lets the user choose among previews of the most probable layouts.
func (v *View) ShowCandidates() {
	v.dialogs.ShowCandidates(func() {
		v.dismissTool()
		v.Viewer.FitMap()
	})
}

// getBounds returns the bounds of the pair's tiles, or empty rectangles if either is missing.
func (t *alignTool) getBounds(arrangement *layout.Arrangement) (first, second image.Rectangle) {
	if a, b := arrangement.GetTileAt(t.pair.First.Cell), arrangement.GetTileAt(t.pair.Second.Cell); a != nil && b != nil {
		return a.Bounds, b.Bounds
	}
	return first, second
}

func (t *alignTool) getOffset() image.Point {
	first, second := t.getBounds(t.session.Current.Arrangement)
	return second.Min.Sub(first.Min)
}

func (*alignTool) Tap(image.Point) {}

func (t *alignTool) BeginDrag(point image.Point) bool {
	_, second := t.getBounds(t.session.Current.Arrangement)
	t.startOffset = new(t.getOffset())
	return point.In(second)
}

func (t *alignTool) Drag(offset image.Point) {
	t.session.AlignPair(t.pair, t.startOffset.Add(offset), t.startOffset)
}

func (*alignTool) EndDrag() {}

func (t *alignTool) HandleKey(name fyne.KeyName) bool {
	direction, ok := viewer.ArrowDirections[name]
	if ok {
		t.session.AlignPair(t.pair, t.getOffset().Add(direction), t)
	}
	return ok
}

// commit stores a provisional lattice as an adjustment.
func (t *alignTool) commit() {
	if t.session.Current.NeedsAlignment {
		t.session.AlignPair(t.pair, t.getOffset(), nil)
	}
}

func (t *alignTool) getHint() (string, []widget.Action) {
	if t.session.Current.NeedsAlignment {
		return lang.L("How do these tiles fit? Drag the outlined one until it meets its neighbour. The rest will follow."),
			[]widget.Action{{Label: lang.L("They are rectangles"), Run: func() {
				t.dismiss()
				t.session.SetRectangular(true)
			}}}
	}
	return lang.L("Drag the outlined tile until it meets its neighbour. The arrow keys move it by one pixel."), nil
}

func (t *alignTool) decorateScene(scene *viewer.Scene) {
	arrangement := t.session.Current.Arrangement
	if t.sourcePlan != arrangement.Plan {
		t.sourcePlan, t.raisedPlan = arrangement.Plan, raisePair(arrangement, t.pair)
	}
	first, second := t.getBounds(arrangement)
	scene.Plan, scene.Frame, scene.Spotlight = t.raisedPlan, arrangement.Plan.GetFullBounds(), []image.Rectangle{first, second}
}

// raisePair returns a copy of arrangement's plan in which pair's tiles are drawn last.
func raisePair(arrangement *layout.Arrangement, pair layout.Pair) *plan.Plan {
	var below, above []plan.Tile
	for index, cell := range arrangement.Cells {
		if cell == pair.First.Cell || cell == pair.Second.Cell {
			above = append(above, arrangement.Plan.Tiles[index])
		} else {
			below = append(below, arrangement.Plan.Tiles[index])
		}
	}
	raised := *arrangement.Plan
	raised.Tiles = slices.Concat(below, above)
	return &raised
}

func (t *alignTool) getAnchor(arrangement *layout.Arrangement) image.Point {
	first, _ := t.getBounds(arrangement)
	return first.Min
}
