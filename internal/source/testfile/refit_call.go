package testfile

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// called returns the function of the module that a call calls, with its signature there.
func (r *refitter) called(call *ast.CallExpr) (*types.Func, *types.Signature) {
	name, _ := callee(call)
	fn, ok := r.Uses[name].(*types.Func)
	if !ok || !r.IsSource(fn) {
		return nil, nil
	}
	return fn, fn.Signature()
}

// realign fits a call to a changed signature. One that still compiles is left alone, as its
// like in the callers are, even if the parameters have swapped names.
func (r *refitter) realign(node ast.Node, _ []ast.Node) {
	if call, ok := node.(*ast.CallExpr); ok {
		if fn, sig := r.called(call); fn != nil && r.isMisaligned(call, sig, true) && r.problemIn(call.Pos(), call.End()) != nil {
			r.recall(call, fn, sig)
		}
	}
}

// isMisaligned reports whether a call's arguments do not fit. Where it is asked in earnest, a
// call that passes on the results of another is taken to fit.
func (r *refitter) isMisaligned(call *ast.CallExpr, sig *types.Signature, inEarnest bool) bool {
	params := slices.Collect(sig.Params().Variables())
	if len(call.Args) == 1 && inEarnest {
		if _, isTuple := r.TypeOf(call.Args[0]).(*types.Tuple); isTuple {
			return false
		}
	}
	if sig.Variadic() && !call.Ellipsis.IsValid() {
		params = params[:len(params)-1]
		if len(call.Args) < len(params) {
			return true
		}
	} else if len(call.Args) != len(params) || call.Ellipsis.IsValid() && !sig.Variadic() {
		return true
	}
	for i, param := range params {
		if !r.fits(call.Args[i], param.Type()) {
			return true
		}
	}
	return false
}

// recall rewrites a call as one of a function. Each parameter gets the old argument with its
// name, or else the first that fits it, or else a zero.
func (r *refitter) recall(call *ast.CallExpr, fn *types.Func, sig *types.Signature) {
	name, owner := callee(call)
	old, params := operands(call), slices.Collect(sig.Params().Variables())
	if owner != nil && r.file.imports[types.ExprString(owner)] != "" {
		old = old[1:]
	}
	if sig.Recv() != nil {
		params = append([]*types.Var{sig.Recv()}, params...)
	}
	given := r.align(old, params, sig.Recv(), owner != nil && len(old) > len(call.Args))
	var args []string
	for i, param := range params {
		switch isRest := sig.Variadic() && i == len(params)-1; {
		case given[i] != nil && isRest && r.fits(given[i], param.Type()) && (call.Ellipsis.IsValid() || r.typeOf(given[i]) != nil):
			args = append(args, r.file.text(given[i])+"...")
		case given[i] != nil:
			if args = append(args, r.file.text(given[i])); !isRest && !r.fitsAs(given[i], param, sig.Recv()) {
				r.retype(r.columnOf(given[i]), param.Type())
			}
		case isRest && !call.Ellipsis.IsValid():
			for _, arg := range call.Args {
				if !slices.Contains(given, arg) && r.fits(arg, literal.PartType(param.Type(), 0)) {
					args, given = append(args, r.file.text(arg)), append(given, arg)
				}
			}
		case !isRest:
			if given[i] = r.gather(call, old, given, param); given[i] != nil {
				args = append(args, r.file.text(given[i]))
			} else {
				args = append(args, r.zero(param.Type(), param == sig.Recv()))
			}
		}
	}
	for _, arg := range old {
		if column := r.columnOf(arg); column != "" && call == r.table.call && !slices.Contains(given, arg) {
			r.spare = append(r.spare, column)
		}
	}
	head := r.nameOf(fn)
	if sig.Recv() != nil {
		head, args = args[0]+"."+fn.Name(), args[1:]
	}
	if sig.TypeParams().Len() > 0 {
		head += r.file.between(name.End(), call.Lparen)
	}
	if text := head + "(" + strings.Join(args, ", ") + ")"; tokens(text) != tokens(r.file.text(call)) {
		r.edits = append(r.edits, replacing(call, text))
	}
}

// align returns the argument for each parameter, or nil.
func (r *refitter) align(old []ast.Expr, params []*types.Var, recv *types.Var, hadReceiver bool) []ast.Expr {
	given := make([]ast.Expr, len(params))
	hasName := func(arg ast.Expr, param *types.Var) bool {
		name := types.ExprString(arg)
		return strings.EqualFold(strings.TrimSuffix(name[strings.LastIndex(name, ".")+1:], "Arg"), param.Name())
	}
	for _, pairs := range []func(arg ast.Expr, param *types.Var) bool{
		func(arg ast.Expr, param *types.Var) bool {
			return hadReceiver && arg == old[0] && param == recv && r.fitsAs(arg, param, recv)
		},
		func(arg ast.Expr, param *types.Var) bool {
			return hasName(arg, param) && (r.fitsAs(arg, param, recv) || r.canRetype(arg, param.Type()))
		},
		func(arg ast.Expr, param *types.Var) bool {
			return r.typeOf(arg) != nil && r.fitsAs(arg, param, recv) && (param != recv || r.Types[arg].Value == nil)
		},
		func(arg ast.Expr, param *types.Var) bool { return r.canRetype(arg, param.Type()) },
		func(arg ast.Expr, param *types.Var) bool { return r.typeOf(arg) == nil },
		func(arg ast.Expr, param *types.Var) bool {
			return hasName(arg, param) && r.columnOf(arg) != "" && param != recv
		},
	} {
		for i, param := range params {
			if at := slices.IndexFunc(old, func(arg ast.Expr) bool { return !slices.Contains(given, arg) && pairs(arg, param) }); given[i] == nil && at >= 0 {
				given[i] = old[at]
			}
		}
	}
	return given
}

// fitsAs allows for Go's taking a receiver's address, or following it.
func (r *refitter) fitsAs(arg ast.Expr, param, recv *types.Var) bool {
	have := r.typeOf(arg)
	return r.fits(arg, param.Type()) || param == recv && types.Identical(pointee(have), pointee(param.Type()))
}

func (r *refitter) columnOf(arg ast.Expr) string {
	if r.table == nil || r.table.columns[r.table.column(arg)] == nil {
		return ""
	}
	return r.table.column(arg)
}

// canRetype reports whether an argument is a column whose cells could be of another type.
func (r *refitter) canRetype(arg ast.Expr, t types.Type) bool {
	if r.columnOf(arg) == "" || r.typeOf(arg) == nil {
		return false
	}
	have, want := pointee(r.typeOf(arg)).Underlying(), pointee(t).Underlying()
	if list, ok := have.(*types.Slice); ok {
		other, ok := want.(*types.Slice)
		return ok && kindOf(list.Elem()) == kindOf(other.Elem())
	}
	return kindOf(have) != 0 && kindOf(have) == kindOf(want) || types.Identical(have, want)
}

// retype gives a column another type, and the column that expects what the call leaves in it.
func (r *refitter) retype(column string, t types.Type) {
	if column == "" {
		return
	}
	text := types.TypeString(t, r.qualifier)
	for _, column := range []string{column, "want" + literal.Capital(column)} {
		written := r.table.columns[column]
		if written == nil || r.file.text(written) == text {
			continue
		}
		r.edits = append(r.edits, replacing(written, text))
		for _, cells := range r.table.rows {
			value := cells[column]
			if value != nil && kindOf(t) != 0 && !r.fits(value, t) && r.Types[value].Value == nil {
				r.edits = append(r.edits, replacing(value, text+"("+r.file.text(value)+")"))
			}
			if address, ok := value.(*ast.UnaryExpr); ok {
				value = address.X
			}
			if composite, ok := value.(*ast.CompositeLit); ok && composite.Type != nil {
				r.edits = append(r.edits, edit{cells[column].Pos(), composite.Type.End(), literalOf(text)})
			}
		}
	}
}

// literalOf returns what begins a composite literal of a type, which may be a pointer.
func literalOf(typ string) string {
	if target, isPointer := strings.CutPrefix(typ, "*"); isPointer {
		return "&" + target
	}
	return typ
}

// gather turns the columns whose parameters have become the fields of a new one into one
// column of that type. It returns the argument that reads it, or nil.
func (r *refitter) gather(call *ast.CallExpr, old, given []ast.Expr, param *types.Var) ast.Expr {
	structure, ok := pointee(param.Type()).Underlying().(*types.Struct)
	if !ok || r.table == nil || call != r.table.call {
		return nil
	}
	var args []ast.Expr
	fields := map[ast.Expr]string{}
	for _, arg := range old {
		for field := range structure.Fields() {
			if !slices.Contains(given, arg) && fields[arg] == "" && strings.EqualFold(strings.TrimSuffix(r.columnOf(arg), "Arg"), field.Name()) {
				args, fields[arg] = append(args, arg), field.Name()
			}
		}
	}
	if len(args) == 0 {
		return nil
	}
	kept, typ := r.columnOf(args[0]), types.TypeString(param.Type(), r.qualifier)
	r.edits = append(r.edits, replacing(r.table.columns[kept], typ))
	for _, cells := range r.table.rows {
		var parts []string
		for _, arg := range args {
			if cell := cells[r.columnOf(arg)]; cell != nil {
				parts = append(parts, fields[arg]+": "+r.file.text(cell))
			}
		}
		if cells[kept] != nil {
			r.edits = append(r.edits, replacing(cells[kept], literalOf(typ)+"{"+strings.Join(parts, ", ")+"}"))
		}
	}
	return args[0]
}

// zero writes the plainest argument of a type.
func (r *refitter) zero(t types.Type, isReceiver bool) (text string) {
	name := func(t types.Type) string { return types.TypeString(t, r.qualifier) }
	switch pointee(t).Underlying().(type) {
	case *types.Struct, *types.Array:
		if text = name(pointee(t)) + "{}"; pointee(t) != t {
			text = "&" + text
		}
		if isReceiver || !strings.HasPrefix(text, "&") {
			text = "(" + text + ")"
		}
		return text
	}
	if named, ok := t.(*types.Named); ok && t.String() == "context.Context" {
		return r.qualifier(named.Obj().Pkg()) + ".Background()"
	}
	if text = map[types.BasicInfo]string{0: "nil", types.IsNumeric: "0", types.IsBoolean: "false", types.IsString: `""`}[kindOf(t)]; isReceiver {
		return "(" + name(t) + ")(" + text + ")"
	}
	return text
}
