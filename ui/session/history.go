package session

import (
	"maps"
	"reflect"
	"slices"

	"diamondmerge/engine/layout"
)

// History holds a map's adjustments with their undo and redo stacks.
type History struct {
	Adjustments          layout.Adjustments
	undoStack, redoStack []historyEntry
	groupKey             any
}

// A historyEntry is the state on the other side of a change, and that change's group key.
type historyEntry struct {
	adjustments layout.Adjustments
	groupKey    any
}

// CanUndo reports whether there is a change to undo.
func (h *History) CanUndo() bool { return len(h.undoStack) > 0 }

// CanRedo reports whether there is a change to redo.
func (h *History) CanRedo() bool { return len(h.redoStack) > 0 }

// IsAdjusted reports whether the map has any adjustment.
func (h *History) IsAdjusted() bool { return !equalAdjustments(h.Adjustments, layout.Adjustments{}) }

// push records a change. Consecutive changes with the same non-nil groupKey form one undo step.
func (h *History) push(next layout.Adjustments, groupKey any) {
	if groupKey == nil || groupKey != h.groupKey {
		h.undoStack = append(h.undoStack, historyEntry{h.Adjustments, groupKey})
	}
	h.Adjustments, h.redoStack, h.groupKey = next, nil, groupKey
}

// shift pushes the current adjustments onto to, and pops their replacement from from.
func (h *History) shift(from, to *[]historyEntry) {
	last := len(*from) - 1
	*to = append(*to, historyEntry{h.Adjustments, (*from)[last].groupKey})
	h.Adjustments, *from, h.groupKey = (*from)[last].adjustments, (*from)[:last], nil
}

func equalAdjustments(a, b layout.Adjustments) bool {
	return reflect.DeepEqual(a.Layout, b.Layout) && maps.Equal(a.CellOverrides, b.CellOverrides) && slices.Equal(a.Stack, b.Stack)
}
