package sidecar

import (
	"fmt"
	"image"

	"diamondmerge/engine/internal/codec"
	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

const boundsFormat = "%d,%d,%d,%d" // left, top, width, height

func formatImageBounds(imageBounds map[layout.Cell]image.Rectangle) map[string]string {
	members := map[string]string{}
	for cell, bounds := range imageBounds {
		members[cell.String()] = fmt.Sprintf(boundsFormat, bounds.Min.X, bounds.Min.Y, bounds.Dx(), bounds.Dy())
	}
	return members
}

// parseImageBounds reads one member of "bounds".
func (p *parser) parseImageBounds(name string) error {
	text, err := p.readValue()
	if err != nil {
		return err
	}
	var corner, size image.Point
	_, err = fmt.Sscanf(text, boundsFormat, &corner.X, &corner.Y, &size.X, &size.Y)
	limits := image.Rectangle{}.Inset(-codec.MaxTileSide - 1)
	cell, ok := layout.ParseCell(name)
	if err != nil || !ok || !corner.In(limits) || !size.In(limits) {
		return message.NewValueError("bounds", name+": "+text, `"0_0": "-8,-40,80,72"`)
	}
	if p.adjustments.ImageBounds == nil {
		p.adjustments.ImageBounds = map[layout.Cell]image.Rectangle{}
	}
	p.adjustments.ImageBounds[cell] = image.Rectangle{Min: corner, Max: corner.Add(size)}
	return nil
}
