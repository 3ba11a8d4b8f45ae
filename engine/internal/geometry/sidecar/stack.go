package sidecar

import (
	"encoding/json/jsontext"
	"encoding/json/v2"

	"golang.org/x/text/unicode/norm"

	"diamondmerge/engine/layout"
	"diamondmerge/engine/message"
)

// parseStack reads the value of "layers".
func parseStack(value jsontext.Value) (stack []layout.StackEntry, err error) {
	if err := json.Unmarshal(value, &stack, json.RejectUnknownMembers(true)); err != nil {
		return nil, message.InvalidLayers.New().WithCause(err)
	}
	isListed := map[string]bool{}
	for i := range stack {
		if stack[i].Name = norm.NFC.String(stack[i].Name); isListed[stack[i].Name] {
			return nil, message.InvalidLayers.New()
		}
		isListed[stack[i].Name] = true
	}
	return stack, nil
}
