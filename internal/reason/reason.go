// Package reason says why something was not run, pinned, proved or judged.
//
// A reason is a comparable value: a code, the subjects that it is about, and perhaps a position
// and a cause. Logic tests codes, with Is. Words are for whatever shows a result, and each code's
// stand beside it in table.go, so a new reason is one line there.
//
// A result embeds its Reason, which gives its JSON the words as "reason" and the code as
// "reason_code". One that is read back has those two, and no subjects or cause.
package reason

import (
	"regexp"
	"slices"
	"strings"
)

// Code names a kind of reason. Users' scripts rely on it, so it never changes.
type Code string

// Reason is a code with its particulars. It has no String method, since the results that
// embed it would inherit that.
type Reason struct {
	Message Message `json:"reason,omitzero"`
	Code    Code    `json:"reason_code,omitempty"`
}

// None is the zero Reason, which stands for there being none.
var None Reason

// Message is the particulars of a reason, and is worded only when it is shown.
type Message struct {
	wording  string
	subjects [3]string
	position string
	// cause is a Reason or nil. A pointer would not compare by value.
	cause interface{ Text() string }
}

// Of returns the reason with its subjects, in the order in which its wording names them.
func (r Reason) Of(subjects ...string) Reason {
	copy(r.Message.subjects[:len(subjects)], subjects)
	return r
}

// At returns the reason with a position.
func (r Reason) At(position string) Reason {
	r.Message.position = position
	return r
}

// Because returns the reason with a cause.
func (r Reason) Because(cause Reason) Reason {
	r.Message.cause = cause
	return r
}

// Is reports whether the reason has the code of one of the kinds. It does not look at causes.
func (r Reason) Is(kinds ...Reason) bool {
	return slices.ContainsFunc(kinds, func(kind Reason) bool { return r.Code == kind.Code })
}

// Subject returns the first of its subjects.
func (r Reason) Subject() string { return r.Message.subjects[0] }

// Root returns the last in its chain of causes, which is itself if it has none.
func (r Reason) Root() Reason {
	if cause, ok := r.Message.cause.(Reason); ok {
		return cause.Root()
	}
	return r
}

// Text returns the words for a reason. Most follow the name of a function.
func (r Reason) Text() string { return r.Message.String() }

var placeholder = regexp.MustCompile(`\{[a-z]+\}`)

func (m Message) String() string {
	subjects := m.subjects[:]
	return placeholder.ReplaceAllStringFunc(m.wording, func(name string) (text string) {
		switch {
		case name == "{position}":
			text = m.position
		case name != "{cause}":
			text, subjects = subjects[0], subjects[1:]
		case m.cause != nil:
			text = m.cause.Text()
		}
		return text
	})
}

// Equal is ==, for comparers that cannot see unexported fields.
func (m Message) Equal(other Message) bool { return m == other }

// MarshalText implements encoding.TextMarshaler.
func (m Message) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Message) UnmarshalText(text []byte) error {
	if *m = (Message{}); len(text) > 0 {
		m.wording, m.subjects[0] = "{words}", string(text)
	}
	return nil
}

// Recognise serves JSON that was written without codes. It gives a reason with none the code
// of the first of the kinds whose wording it has.
func (r Reason) Recognise(kinds ...Reason) Reason {
	for i := 0; r.Code == "" && i < len(kinds); i++ {
		fixed := placeholder.Split(kinds[i].Message.wording, -1)
		for at := range fixed {
			fixed[at] = regexp.QuoteMeta(fixed[at])
		}
		if regexp.MustCompile(`(?s)^` + strings.Join(fixed, ".*") + `$`).MatchString(r.Text()) {
			r.Code = kinds[i].Code
		}
	}
	return r
}

func define(code Code, wording string) Reason { return Reason{Message{wording: wording}, code} }
