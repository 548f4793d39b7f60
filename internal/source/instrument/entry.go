package instrument

import (
	"bytes"
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/mapped"
)

// Func names a declared function by its file. A method goes without its receiver.
type Func struct{ File, Name string }

// countsAllocations reports whether some tests may. What a function allocates depends on what is
// inlined and what escapes, and so on probes and on functions that never run.
func countsAllocations(tests []*file) bool {
	return slices.ContainsFunc(tests, func(f *file) bool {
		return bytes.Contains(f.content, []byte("AllocsPer")) || bytes.Contains(f.content, []byte("MemStats"))
	})
}

// numberFunc makes a function say that it has run.
func (rt *RewrittenTests) numberFunc(r *rewriter, fn *ast.FuncDecl) {
	if rt.Funcs != nil && fn.Body != nil {
		r.insert(fn.Body.Lbrace+1, r.code("$Run.Ran(%d);", len(rt.Funcs)%mapped.FuncMarks))
		rt.Funcs = append(rt.Funcs, Func{r.tokens.Name(), fn.Name.Name})
	}
}
