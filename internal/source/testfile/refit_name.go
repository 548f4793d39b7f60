package testfile

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/fencepost-go/fencepost/internal/source/input"
)

// isMember reports whether a name is that of a field or method.
func isMember(name *ast.Ident, stack []ast.Node) bool {
	switch parent := stack[len(stack)-1].(type) {
	case *ast.SelectorExpr:
		return parent.Sel == name
	case *ast.KeyValueExpr:
		return parent.Key == name
	}
	return false
}

// rename guesses what another name that is gone has become. It takes the likeliest of those
// that the test does not have already, and only where one is likeliest.
func (r *refitter) rename(node ast.Node, stack []ast.Node) {
	name, ok := node.(*ast.Ident)
	if !ok || !r.isUnknown(name) || r.Declared[name.Name] && !isMember(name, stack) {
		return
	}
	candidates, whole := r.candidates(name, stack)
	var best types.Object
	most, isTied := 0.0, false
	for _, object := range candidates {
		isNew := object.Name() == name.Name || r.renames[name.Name] == object.Name() ||
			!slices.Contains(slices.Collect(maps.Values(r.renames)), object.Name()) &&
				!slices.ContainsFunc(r.roots, func(root ast.Node) bool { return mentions(root, object.Name()) })
		if !isNew || !r.IsSource(object) || object.Pkg() != r.Package && !object.Exported() {
			continue
		}
		// Without a test to replay, only a name that has merely moved is safe to take.
		if score := r.likelihood(object, name, whole, stack); r.subject == nil && object.Name() != name.Name {
			continue
		} else if score > most {
			best, most, isTied = object, score, false
		} else if score == most {
			isTied = true
		}
	}
	if best == nil || isTied {
		return
	}
	text := best.Name()
	if best.Parent() != nil {
		text = r.nameOf(best)
	}
	if r.edits = append(r.edits, replacing(whole, text)); best.Name() != name.Name {
		r.renames[name.Name] = best.Name()
	}
}

// candidates returns what a name could stand for, and the expression that one would replace.
func (r *refitter) candidates(name *ast.Ident, stack []ast.Node) (objects []types.Object, whole ast.Expr) {
	whole = name
	switch parent := stack[len(stack)-1].(type) {
	case *ast.SelectorExpr:
		if parent.Sel == name && r.file.imports[types.ExprString(parent.X)] != "" {
			whole = parent
		} else if owner := r.typeOf(parent.X); parent.Sel == name && owner != nil {
			return membersOf(owner), name
		} else if parent.Sel == name {
			return nil, nil
		}
	case *ast.KeyValueExpr:
		if owner := r.typeOf(stack[len(stack)-2].(ast.Expr)); parent.Key == name && owner != nil {
			if _, isStruct := pointee(owner).Underlying().(*types.Struct); isStruct {
				return membersOf(owner), name
			}
		}
	}
	for _, pkg := range append([]*types.Package{r.Package}, r.Package.Imports()...) {
		for _, other := range pkg.Scope().Names() {
			objects = append(objects, pkg.Scope().Lookup(other))
		}
	}
	return objects, whole
}

// likelihood is 0 for an object that cannot be what a name stood for.
func (r *refitter) likelihood(object types.Object, name *ast.Ident, whole ast.Expr, stack []ast.Node) float64 {
	used := map[types.Object]bool{}
	if r.subject != nil {
		namedIn(r.subject.Type(), used)
	}
	use, parent := useOf(name, stack)
	call, isCalled := parent.(*ast.CallExpr)
	isCalled = isCalled && call.Fun == use
	pair, isInPair := parent.(*ast.KeyValueExpr)
	fits, support := false, 0.0
	switch object := object.(type) {
	case *types.Func:
		if !isCalled {
			return 0
		}
		if r.isNamedAfter(object, stack) {
			support = 1
		}
		made := map[types.Object]bool{}
		namedIn(object.Signature().Results(), made)
		fits = !r.isMisaligned(call, object.Signature(), false) && resultsFit(call, object.Signature(), stack) &&
			(object.Parent() == nil || made[r.subject] || slices.ContainsFunc(slices.Collect(maps.Keys(made)), func(o types.Object) bool { return used[o] && r.IsSource(o) }))
	case *types.TypeName:
		if fits = used[object]; isInPair && pair.Value == use || isCalled && (len(call.Args) != 1 || kindOf(object.Type()) == 0) {
			return 0
		}
		support = r.support(object, name.Name)
	default:
		switch {
		case isCalled || isTypePlace(use, parent):
			return 0
		case isInPair && pair.Key == whole && object.Parent() == nil:
			fits = r.fits(pair.Value, object.Type())
		case isInPair && r.typeOf(pair.Key) != nil:
			fits = types.Identical(object.Type(), r.typeOf(pair.Key))
		default:
			fits = object.Parent() == nil
		}
	}
	if r.Used[object] {
		support += 0.5
	}
	switch likeness := Likeness(name.Name, object.Name()); {
	case object.Name() == name.Name:
		return 3
	case object.Name() == r.renames[name.Name]:
		return 2.5
	case fits:
		return 1 + (likeness+support)/2
	case likeness >= 0.5 && object.Pkg() == r.Package:
		return likeness
	}
	return 0
}

// support is the evidence, from 0 to 1, that a type is the one which had a name: that it has the
// fields which the test sets, and is a parameter or result where the old one was a column.
func (r *refitter) support(object *types.TypeName, name string) (support float64) {
	hasField := func(key ast.Expr) bool {
		pair := asKeyed(key)
		return pair != nil && slices.ContainsFunc(membersOf(object.Type()), func(m types.Object) bool { return m.Name() == types.ExprString(pair.Key) })
	}
	if _, sets := first(r.roots[0], func(lit *ast.CompositeLit) bool {
		return lit.Type != nil && types.ExprString(lit.Type) == name && slices.ContainsFunc(lit.Elts, hasField)
	}); sets {
		support += 0.6
	}
	if fn, ok := r.subject.(*types.Func); ok && r.table != nil && mentions(r.table.fields, name) &&
		slices.ContainsFunc(slices.AppendSeq(input.Params(fn), fn.Signature().Results().Variables()), func(v *types.Var) bool {
			return types.Identical(pointee(v.Type()), object.Type())
		}) {
		support += 0.4
	}
	return support
}

// isNamedAfter reports whether the story that is being read is there for a border of a function.
func (r *refitter) isNamedAfter(fn types.Object, stack []ast.Node) bool {
	return slices.ContainsFunc(stack, func(outer ast.Node) bool {
		name, _ := subtest(asStatement(outer))
		return slices.ContainsFunc(Label{Name: name}.Texts(), func(text string) bool { return slices.Contains(r.Borders[fn.Name()], text) })
	})
}

// useOf returns a name with what qualifies and instantiates it, and what holds that.
func useOf(name *ast.Ident, stack []ast.Node) (use ast.Expr, parent ast.Node) {
	for use = name; ; stack = stack[:len(stack)-1] {
		var inner ast.Expr
		switch outer := stack[len(stack)-1].(type) {
		case *ast.SelectorExpr:
			inner = outer.Sel
		case *ast.IndexExpr:
			inner = outer.X
		case *ast.IndexListExpr:
			inner = outer.X
		}
		if inner != use {
			return use, stack[len(stack)-1]
		}
		use = stack[len(stack)-1].(ast.Expr)
	}
}

func isTypePlace(use ast.Expr, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.CompositeLit:
		return parent.Type == use
	case *ast.Field, *ast.ArrayType, *ast.MapType, *ast.StarExpr:
		return true
	}
	return false
}

func resultsFit(call *ast.CallExpr, sig *types.Signature, stack []ast.Node) bool {
	for _, outer := range stack {
		if assign, ok := outer.(*ast.AssignStmt); ok && len(assign.Rhs) == 1 && assign.Rhs[0] == call {
			return len(assign.Lhs) == sig.Results().Len()
		}
	}
	return true
}

// Likeness says, from 0 to 1, how many of their words two names share.
func Likeness(a, b string) float64 {
	x, y, shared := words(a), words(b), 0
	for _, word := range x {
		if slices.ContainsFunc(y, func(other string) bool {
			return word == other || min(len(word), len(other)) > 3 && (strings.HasPrefix(word, other) || strings.HasPrefix(other, word))
		}) {
			shared++
		}
	}
	return min(1, float64(2*shared)/float64(max(1, len(x)+len(y))))
}

func words(name string) []string {
	var spaced strings.Builder
	last := rune(0)
	for _, c := range name {
		if c == '_' || unicode.IsUpper(c) && !unicode.IsUpper(last) || unicode.IsDigit(c) != unicode.IsDigit(last) {
			spaced.WriteByte(' ')
		}
		if last = c; c != '_' {
			spaced.WriteRune(unicode.ToLower(c))
		}
	}
	return strings.Fields(spaced.String())
}
