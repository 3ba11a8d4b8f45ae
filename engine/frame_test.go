package engine_test

import (
	"image"
	"testing"

	"diamondmerge/engine"
	"diamondmerge/engine/plan"
)

func TestMergeUsesMeasuredFrame(t *testing.T) {
	p, _ := buildPreviewPlan(t)
	p.Frame, p.Diamond = plan.FrameAuto, p.Diamond.Inset(10) // so that measuring selects the full frame
	for given, expected := range map[image.Rectangle]image.Rectangle{{}: p.GetFullBounds(), p.Diamond: p.Diamond, p.Diamond.Inset(1): p.GetFullBounds()} {
		result, err := engine.Merge(t.Context(), p, engine.Options{Frame: given, Overwrite: true})
		if err != nil {
			t.Fatal(err)
		}
		if status, err := engine.GetResultStatus(t.Context(), p, engine.Options{}); result.Frame != expected || status != engine.ResultCurrent {
			t.Errorf("with the frame %v: merged %v with the status %s, %v; expected %v", given, result.Frame, status, err, expected)
		}
	}
}
