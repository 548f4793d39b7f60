package reason

import "errors"

// Error carries a reason through code that returns errors.
type Error struct{ Reason Reason }

func (e Error) Error() string { return e.Reason.Text() }

// FromError returns the reason that an error carries. For any other error it returns one of
// the given kind, with the error's text as its subject.
func FromError(err error, kind Reason) Reason {
	if carried, ok := errors.AsType[Error](err); ok {
		return carried.Reason
	}
	return kind.Of(err.Error())
}
