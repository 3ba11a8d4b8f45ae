// Package message owns the engine's user-facing text: its errors, and its notes
// on inferred values.
//
// A Kind is a stable code with a text template, and a Message is a Kind with typed
// arguments. Both are plain data, so they can be sent over the GPU worker's pipe
// and translated by code. Test for a kind with errors.Is:
//
//	errors.Is(err, message.Truncated)
package message

import (
	"errors"
	"maps"
	"path/filepath"
	"strings"
)

// Kind identifies one error or note. Its templates refer to arguments as {{.Name}}.
type Kind struct {
	Code          string // stable, for programs
	Summary       string // what happened
	Advice        string // what to do, if anything
	CommandAdvice string // replaces Advice on the command line, where it can name flags

	// IsInformational marks a note on an automatic choice, which needs no action from the user.
	IsInformational bool
}

// Error lets a Kind be the target of errors.Is.
func (k Kind) Error() string { return k.Code }

// Is compares by Code alone, so that a Kind keeps its identity when its text changes.
func (k Kind) Is(target error) bool {
	other, ok := target.(Kind)
	return ok && other.Code == k.Code
}

// Message is an error or a note.
type Message struct {
	Kind      Kind
	Path      string              // the file or directory concerned, if any
	Arguments map[string]Argument // by their names in the templates; File is the last element of Path
	Detail    string              // the technical cause, for "Details"
}

// New returns a message of this kind that concerns no file.
func (k Kind) New() *Message { return &Message{Kind: k} }

// NewForPath returns a message of this kind that concerns path.
func (k Kind) NewForPath(path string) *Message {
	return (&Message{Kind: k, Path: path}).With("File", filepath.Base(path))
}

// With returns a copy of m with the argument name set to value.
func (m *Message) With(name string, value any) *Message {
	copied := *m
	copied.Arguments = map[string]Argument{}
	maps.Copy(copied.Arguments, m.Arguments)
	copied.Arguments[name] = convertToArgument(value)
	return &copied
}

// WithCause returns a copy of m with its technical cause.
func (m *Message) WithCause(cause error) *Message {
	copied := *m
	copied.Detail = cause.Error()
	return &copied
}

// Error says what happened and what to do.
func (m *Message) Error() string { return m.expandTemplate(m.Kind.Advice) }

// FormatForCommandLine is Error with the advice for the command line.
func (m *Message) FormatForCommandLine() string {
	if m.Kind.CommandAdvice == "" {
		return m.Error()
	}
	return m.expandTemplate(m.Kind.CommandAdvice)
}

// String is Error, for a message that is the argument of another.
func (m *Message) String() string { return m.Error() }

// Unwrap returns the kind, for errors.Is.
func (m *Message) Unwrap() error { return m.Kind }

// expandTemplate replaces in one pass, so a value that looks like a placeholder stays text.
func (m *Message) expandTemplate(advice string) string {
	var pairs []string
	for name, value := range m.Arguments {
		pairs = append(pairs, "{{."+name+"}}", value.String())
	}
	return strings.NewReplacer(pairs...).Replace(strings.TrimSpace(m.Kind.Summary + " " + advice))
}

// Unexpected wraps any error that has no kind of its own.
var Unexpected = Kind{
	Code:    "unexpected",
	Summary: "Something unexpected went wrong: {{.Cause}}.",
	Advice:  "Try again, and report it if it happens again.",
}

// FromError returns the message in err, or an Unexpected one.
func FromError(err error) *Message {
	if m, ok := errors.AsType[*Message](err); ok {
		return m
	}
	return Unexpected.New().With("Cause", err).WithCause(err)
}

// NewValueError says that an option does not take a value, and what it does take.
func NewValueError(option string, value any, valid string) *Message {
	return InvalidOptionValue.New().With("Option", Phrase(option)).With("Value", value).With("Valid", Phrase(valid))
}
