package message

import (
	"bytes"
	"encoding/gob"
	"errors"
	"reflect"
	"testing"
)

func TestArgumentsKeepTheirTypesThroughGob(t *testing.T) {
	kind := Kind{Code: "all", Summary: "{{.File}}; {{.Number}}; {{.Role}}; {{.Count}}; {{.Size}}; {{.Cells}}; {{.Problem}}"}
	sent := kind.NewForPath("tiles/{{.Role}}").With("Number", 4096).With("Role", Phrase("grey")).With("Count", Count(4096)).
		With("Size", ByteSize(4096)).With("Cells", NewList([]int{1, 2, 3, 4, 5, 6, 7, 8, 9})).With("Problem", NoVersion.New())
	var pipe bytes.Buffer
	var received *Message
	if err := errors.Join(gob.NewEncoder(&pipe).Encode(sent), gob.NewDecoder(&pipe).Decode(&received)); err != nil {
		t.Fatal(err)
	}
	expected := "{{.Role}}; 4096; grey; 4,096; 4.1 kB; 1, 2, 3, 4, 5, 6, 7, 8, …; " + NoVersion.Summary
	if !reflect.DeepEqual(received, sent) || received.Error() != expected || !errors.Is(received, kind) {
		t.Errorf("received %q with %#v, expected %q", received, received.Arguments, expected)
	}
}
