package testfile

import (
	"go/types"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// slot is a part of an outcome: a result, or an argument after the call.
type slot struct {
	isArg bool
	index int
	typ   types.Type
	shape *value.Shape
}

func resultSlot(fn *types.Func, sig *value.Signature, i int) slot {
	return slot{false, i, input.ResultType(fn.Signature(), sig, i), &sig.Results[i]}
}

func argSlot(fn *types.Func, sig *value.Signature, i int) slot {
	return slot{true, i, input.Params(fn)[i].Type(), &sig.Params[i]}
}

// in returns the slot's value in the outcome of a call that returned.
func (s slot) in(o *value.Outcome) value.Value {
	if s.isArg {
		return o.Args[s.index]
	}
	return o.Results[s.index]
}
