package effect

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/library"
)

// isLasting reports whether a call runs a function only once, and may keep what that gives for later tests.
// The Once of a value with goroutines does not: it starts or stops those of that value.
func isLasting(call *ssa.Call) bool {
	if !calls(call, library.Once) {
		return false
	}
	field, ok := call.Call.Args[0].(*ssa.FieldAddr)
	if !ok || call.Parent().Signature.Recv() == nil || !types.Identical(field.X.Type(), call.Parent().Signature.Recv().Type()) {
		return true
	}
	return !slices.ContainsFunc(parts(field.X.Type().Underlying().(*types.Pointer).Elem()), func(t types.Type) bool {
		_, isChannel := t.Underlying().(*types.Chan)
		name := strings.TrimPrefix(types.TypeString(t, nil), "*")
		return isChannel || name == "sync.WaitGroup" || name == "sync.Cond"
	})
}
