package message

import (
	"encoding/gob"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// An Argument is a value in a message: a Text, Phrase, Count, ByteSize, List or *Message.
// String returns its English form. A translator formats it by its type.
type Argument interface{ String() string }

func init() {
	for _, argument := range []Argument{Text(""), Phrase(""), Count(0), ByteSize(0), List{}, new(Message)} {
		gob.Register(argument)
	}
}

// Text is displayed verbatim in every language, such as a file name or a number to type.
type Text string

func (t Text) String() string { return string(t) }

// A Phrase is English words, or option values separated by commas.
type Phrase string

func (p Phrase) String() string { return string(p) }

// A Count is displayed with its digits grouped.
type Count int64

func (c Count) String() string { return humanize.Comma(int64(c)) }

// A ByteSize is displayed rounded, in decimal units.
type ByteSize uint64

func (b ByteSize) String() string { return humanize.Bytes(uint64(b)) }

// A List holds the first few of some items as text, followed by an ellipsis if there are more.
type List []string

// NewList abbreviates items.
func NewList[T any](items []T) (list List) {
	const maxItemCount = 8
	for _, item := range items[:min(len(items), maxItemCount)] {
		list = append(list, fmt.Sprint(item))
	}
	if len(items) > maxItemCount {
		list = append(list, "…")
	}
	return list
}

func (l List) String() string { return strings.Join(l, ", ") }

// convertToArgument returns value as Text, unless it already has one of the types.
func convertToArgument(value any) Argument {
	switch value.(type) {
	case Phrase, Count, ByteSize, List, *Message:
		return value.(Argument)
	}
	return Text(fmt.Sprint(value))
}
