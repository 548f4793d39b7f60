package needs

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// variable notes a use of a package variable.
func (s scanner) variable(v *types.Var, name *ast.Ident, stack []ast.Node) {
	s.Varies = s.Varies || s.IsOwn(v.Pkg()) && (v.Exported() || len(s.setters[v]) > 0 || v.Pkg() != s.Home)
	var part ast.Expr = name
	for _, outer := range slices.Backward(stack) {
		if field, ok := outer.(*ast.SelectorExpr); ok && field.X == part && s.isField(field) {
			part = field
		} else if target, ok := outer.(*ast.StarExpr); ok {
			part = target
		} else {
			break
		}
	}
	t := s.info.TypeOf(part)
	isSupplied := slices.ContainsFunc(s.Sensors, func(sensor *Sensor) bool { return sensor.Supplies != nil && sensor.Supplies(t) })
	if isSupplied && v.Pkg() == s.Home && part == name {
		s.Settings = append(s.Settings, Setting{Text: name.Name, Type: t, IsSupplied: true, variable: v})
	} else if basic, ok := t.Underlying().(*types.Basic); !ok || basic.Info()&(types.IsOrdered|types.IsBoolean) == 0 {
		s.named = append(s.named, v)
	} else if v.Pkg() == s.Home {
		s.Settings = append(s.Settings, Setting{Text: types.ExprString(part), Type: t, variable: v})
	}
}

func (s scanner) isField(selector *ast.SelectorExpr) bool {
	field, ok := s.info.Uses[selector.Sel].(*types.Var)
	return ok && field.IsField()
}

// settings keeps those that other code may set, but for what the functions themselves
// change, which is their state, and what a goroutine may be reading.
func (r *Reader) settings(read []Setting, reached map[types.Object]bool) (kept []Setting) {
	for _, setting := range read {
		v := setting.variable
		isState := slices.ContainsFunc(r.setters[v], func(fn *ast.FuncDecl) bool { return reached[r.Info.Defs[fn.Name]] })
		known := slices.ContainsFunc(kept, func(other Setting) bool { return other.Text == setting.Text })
		if isState || known || r.IsSetUp(v) {
			continue
		}
		if setting.Outside = setting.IsSupplied || r.isOutside(v); (v.Exported() || setting.Outside || len(r.setters[v]) > 0) && !r.background().reads(v) {
			kept = append(kept, setting)
		}
	}
	return kept
}

// isOutside reports whether start-up code with a side effect gives a variable its value.
func (r *Reader) isOutside(v *types.Var) bool {
	starts := []*facts{r.factsOf(v)}
	for _, fn := range r.setters[v] {
		if fn.Recv == nil && fn.Name.Name == initName {
			starts = append(starts, r.factsOf(r.Info.Defs[fn.Name]))
		}
	}
	n := r.gather(starts, map[types.Object]bool{v: true}, true)
	return n.World != 0 || n.Effect != reason.None
}

// Setup is the name of the user's function that runs before each row.
const Setup = "fencepostSetup"

// IsSetUp reports whether that function assigns to a variable.
func (r *Reader) IsSetUp(v *types.Var) bool {
	return slices.ContainsFunc(r.setters[v], func(fn *ast.FuncDecl) bool { return fn.Name.Name == Setup })
}

// Variable returns the package variable that the setting is, or is part of.
func (s Setting) Variable() *types.Var { return s.variable }
