package mapview

import (
	"image"

	"diamondmerge/engine/layout"
	"diamondmerge/ui/viewer"
	"diamondmerge/ui/widget"
)

// A Tool is an editing mode. It is active only while the current map has an arrangement.
type Tool interface {
	viewer.Tool
	getHint() (hint string, actions []widget.Action) // for the banner
	decorateScene(*viewer.Scene)
	getAnchor(*layout.Arrangement) image.Point // the plan point that stays fixed on screen
}

// passiveTool is embedded by tools that leave the pointer to panning and never change the map.
type passiveTool struct{}

func (passiveTool) Tap(image.Point)                           {}
func (passiveTool) BeginDrag(image.Point) bool                { return false }
func (passiveTool) Drag(image.Point)                          {}
func (passiveTool) EndDrag()                                  {}
func (passiveTool) getAnchor(*layout.Arrangement) image.Point { return image.Point{} }

// getCellOrigin returns the top-left corner of cell's bounding box, by which the viewer identifies it.
func getCellOrigin(arrangement *layout.Arrangement, cell layout.Cell) image.Point {
	outline := arrangement.GetOutline(cell)
	return image.Pt(outline[3].X, outline[0].Y)
}

// FinishTool deactivates the tool and commits its changes.
func (v *View) FinishTool() {
	aligner, wasAligning := v.tool.(*alignTool)
	v.dismissTool()
	if wasAligning {
		aligner.commit()
	}
	v.onChanged()
}

func (v *View) dismissTool() {
	if v.isAligning() {
		v.Viewer.FitMap()
	}
	v.tool = nil
}
