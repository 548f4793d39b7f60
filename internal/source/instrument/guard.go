package instrument

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// The guards watch what can fill memory within a few ticks: one allocation of a
// computed size, and a string or slice that doubles. Slower growth is left to
// the recorder's own look at the heap.

func (r *rewriter) guardCall(call *ast.CallExpr) {
	if len(call.Args) == 0 || r.info.TypeOf(call) == nil {
		return
	}
	count := call.Args[len(call.Args)-1]
	if r.constant(count) != nil || !operandsOf(r.basic(count)).IsInteger() {
		return
	}
	size := func() int64 { return elementSize(r.info.TypeOf(call)) }
	if r.builtin(call) == "make" {
		r.wrap(count, r.code("$Run.Allocate(%d, $.Int64(", r.first), r.code("), %d)", size()))
		r.convert(count)
	} else if fn := typeutil.StaticCallee(r.info, call); fn != nil && library.Allocates.Covers(library.Symbol(fn)) {
		r.wrap(count, r.code("$.Int($Run.Allocate(%d, $.Int64(", r.first), r.code("), %d))", size()))
		r.convert(count)
	}
}

// guardJoin guards the whole of a sum of strings, where it has no named type.
// The user's tests go without, as the call could make a constructor allocate.
func (r *rewriter) guardJoin(e *ast.BinaryExpr, parent ast.Node) {
	if _, inner := parent.(*ast.BinaryExpr); !inner && !r.allocationFree && types.Identical(r.info.TypeOf(e), types.Typ[types.String]) {
		r.wrap(e, r.code("$Run.Joined(%d,", r.first), ")")
	}
}

// guardGrowth measures x after x += text or x = append(y, z...).
func (r *rewriter) guardGrowth(s *ast.AssignStmt, parent ast.Node) {
	switch parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
	default:
		return
	}
	if len(s.Lhs) != 1 || !isPlainVariable(s.Lhs[0]) {
		return
	}
	target, source := s.Lhs[0], ast.Unparen(s.Rhs[0])
	switch {
	case s.Tok == token.ADD_ASSIGN && operandsOf(r.basic(target)) == border.Strings:
		r.follow(s, r.code("; $Run.Joined(%d, $.String(%s))", r.first, r.text(target)))
	case s.Tok == token.ASSIGN && r.builtin(source) == "append" && source.(*ast.CallExpr).Ellipsis.IsValid():
		if t := r.info.TypeOf(source); types.Identical(r.info.TypeOf(target), t) && r.seesBuiltin("len", s.End()) {
			r.follow(s, r.code("; $Run.Grown(%d, len(%s), %d)", r.first, r.text(target), elementSize(t)))
		}
	}
}

func (r *rewriter) seesBuiltin(name string, at token.Pos) bool {
	_, obj := r.info.Scopes[r.syntax].Innermost(at-1).LookupParent(name, at)
	return obj == types.Universe.Lookup(name)
}

// isPlainVariable reports whether what was just assigned can be read again with
// no effect.
func isPlainVariable(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name != "_"
	case *ast.SelectorExpr:
		return isPlainVariable(e.X)
	case *ast.StarExpr:
		return isPlainVariable(e.X)
	default:
		return false
	}
}

// elementSize returns the bytes that a container takes for each element, and 1
// for what is not known to be a container.
func elementSize(t types.Type) int64 {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return sizeOf(t.Elem())
	case *types.Chan:
		return sizeOf(t.Elem())
	case *types.Map:
		return sizeOf(t.Key()) + sizeOf(t.Elem()) + 1
	default:
		return 1
	}
}

// sizeOf is Sizeof without padding, which can therefore take a type parameter,
// as its constraint.
func sizeOf(t types.Type) int64 {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return t.Len() * sizeOf(t.Elem())
	case *types.Struct:
		var size int64
		for field := range t.Fields() {
			size += sizeOf(field.Type())
		}
		return size
	default:
		return sizes.Sizeof(t)
	}
}
