package mapview

import (
	"image"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/plan"
	"diamondmerge/ui/i18n"
	"diamondmerge/ui/viewer"
	"diamondmerge/ui/widget"
)

// A seamTool steps through suspicious seams at 100%. It ends when the map's plan changes.
type seamTool struct {
	passiveTool
	view    *View
	mapPlan *plan.Plan
	seams   []layout.Seam
	index   int
}

// ShowSeams activates the seam tool for the current arrangement. seams must not be empty.
func (v *View) ShowSeams(seams []layout.Seam) {
	tool := &seamTool{view: v, mapPlan: v.arrangement.Plan, seams: seams}
	v.tool = tool
	tool.step(0)
}

func (v *View) areSeamsOutdated() bool {
	tool, ok := v.tool.(*seamTool)
	return ok && tool.mapPlan != v.arrangement.Plan
}

// step moves by delta seams, wrapping around.
func (t *seamTool) step(delta int) {
	t.index = (t.index + delta + len(t.seams)) % len(t.seams)
	t.view.Viewer.CenterOn(t.seams[t.index].Midpoint, 1)
	t.view.Viewer.Focus()
	t.view.onChanged()
}

func (t *seamTool) HandleKey(name fyne.KeyName) bool {
	direction, isArrow := viewer.ArrowDirections[name]
	if isArrow {
		t.step(direction.X + direction.Y)
	}
	return isArrow
}

func (t *seamTool) getHint() (string, []widget.Action) {
	seam, m := t.seams[t.index], t.view.displayedMap
	hint := lang.L("Seam {{.Number}} of {{.Count}}: {{.First}} and {{.Second}}", i18n.Args{
		"Number": t.index + 1, "Count": len(t.seams),
		"First": filepath.Base(m.GetTilePath(seam.First)), "Second": filepath.Base(m.GetTilePath(seam.Second)),
	})
	if len(t.seams) == 1 {
		return hint, nil
	}
	return hint, []widget.Action{{Label: lang.L("Previous"), Run: func() { t.step(-1) }}, {Label: lang.L("Next"), Run: func() { t.step(1) }}}
}

// decorateScene frames the seam, because an outline or the grid would cover it.
func (t *seamTool) decorateScene(scene *viewer.Scene) {
	midpoint, lattice := t.seams[t.index].Midpoint, t.mapPlan.Lattice
	extent := image.Pt(int(lattice.Width/4), int(lattice.Height/4))
	if lattice.Rectangular {
		extent = extent.Mul(2)
	}
	scene.Grid = false
	scene.Spotlight = []image.Rectangle{image.Rectangle{Min: midpoint.Sub(extent), Max: midpoint.Add(extent)}.Inset(-extent.Y / 2)}
}
