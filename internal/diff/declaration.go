package diff

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/change"
	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
)

var kinds = map[token.Token]report.Kind{token.CONST: report.ConstantEntry, token.VAR: report.VariableEntry, token.TYPE: report.TypeEntry}

// isReported reports whether a declaration gets an entry. What is unexported and no function
// can be seen only through those that do.
func (r *session) isReported(d change.Declared) bool {
	return slices.Contains(d.Kind[:], token.FUNC) && r.change.Affects(d.Key) || ast.IsExported(d.Name) && r.hasChanged(d) || r.change.Edits(d.Key) && r.change.RunsForEffect(d.Key)
}

// hasChanged reports whether there is anything to say of a constant, a variable or a type.
func (r *session) hasChanged(d change.Declared) bool {
	switch {
	case d.Kind[change.Old] != d.Kind[change.New] || r.change.Edits(d.Key):
		return true
	case d.Kind[change.New] == token.VAR:
		return r.change.Revalues(d.Key)
	case d.Object[change.Old] == nil || d.Object[change.New] == nil:
		return r.change.Affects(d.Key)
	case d.Kind[change.New] == token.TYPE:
		return len(r.change.Reshaped(d)) > 0
	}
	return d.Respelt || r.change.Revalues(d.Key) && len(r.change.Bounds(d.Key)) > 0
}

// judgeConstant needs no run, since the type checker's arithmetic is the compiler's.
func (r *session) judgeConstant(sub *subject, d change.Declared) {
	old, now := d.Object[change.Old].(*types.Const), d.Object[change.New].(*types.Const)
	scope := literal.NewScope(now.Pkg(), nil)
	switch alike := change.Alike(old.Type(), now.Type()); {
	case !change.Alike(types.Default(old.Type()).Underlying(), types.Default(now.Type()).Underlying()), !alike && equal(old.Val(), now.Val()):
		sub.otherSignature(d.Object)
	case equal(old.Val(), now.Val()):
		sub.same("it has the same type and value", nil)
		r.qualify(sub)
	default:
		expr, values := showConstant(old, now)
		r.differs(sub, report.Contrast{Witness: scope.Witness(nil, expr), Old: values[change.Old], New: values[change.New]})
	}
}

func equal(a, b constant.Value) bool { return constant.Compare(a, token.EQL, b) }

// showConstant returns an expression that compiles in both versions, and what each makes of it.
func showConstant(old, now *types.Const) (expr string, values [2]string) {
	basic := types.Default(now.Type()).Underlying().(*types.Basic)
	for side, c := range []*types.Const{old, now} {
		values[side] = c.Val().ExactString()
		switch f, _ := constant.Float64Val(constant.Real(numeric(c.Val()))); {
		case basic.Info()&types.IsComplex != 0:
			values[side] = c.Val().String()
		case basic.Info()&types.IsFloat != 0:
			if values[side] = strconv.FormatFloat(f, 'g', -1, 64); math.IsInf(f, 0) {
				values[side] = ""
			}
		case c.Type() == types.Typ[types.UntypedInt] && constant.BitLen(c.Val()) >= strconv.IntSize:
			values[side] = ""
		}
	}
	if slices.Contains(values[:], "") || values[change.Old] == values[change.New] {
		// It is too large or too fine for a variable, but constants compare exactly.
		return now.Name() + " == " + exactly(old.Val()), [2]string{"true", "false"}
	}
	if _, named := types.Unalias(now.Type()).(*types.Named); named {
		// A String method could give both values one name.
		return basic.Name() + "(" + now.Name() + ")", values
	}
	return now.Name(), values
}

func numeric(v constant.Value) constant.Value {
	if v.Kind() == constant.String || v.Kind() == constant.Bool {
		return constant.MakeInt64(0)
	}
	return v
}

// exactly writes a number as a constant expression.
func exactly(v constant.Value) string {
	if v.Kind() == constant.Complex {
		return "complex(" + exactly(constant.Real(v)) + ", " + exactly(constant.Imag(v)) + ")"
	}
	return strings.Replace(v.ExactString(), "/", ".0/", 1)
}

// judgeType calls a type different where code that compiles with both versions is shown to see that.
func (r *session) judgeType(sub *subject, d change.Declared) {
	old, now := d.Object[change.Old].(*types.TypeName), d.Object[change.New].(*types.TypeName)
	if old.IsAlias() != now.IsAlias() || !change.Alike(old.Type(), now.Type()) || typeParams(old) != typeParams(now) {
		sub.otherSignature(d.Object)
		return
	}
	found := r.change.Reshaped(d)
	if len(found) == 0 {
		sub.same("it has the same exported fields, tags and methods, and those behave as they did", nil)
		r.qualify(sub)
		return
	}
	if at := slices.IndexFunc(found, func(m change.Mismatch) bool { return m.Old != m.New }); at >= 0 && typeParams(now) == "" {
		r.differs(sub, showType(now, found[at]))
		return
	}
	reason := found[0].Text
	if inner := found[0].Type; inner != nil && inner.Obj() != now {
		reason = "holds " + typeName(inner, now.Pkg()) + ", which " + reason
	}
	sub.unknown(report.Partial, reason)
}

// followMethods leaves a type the same only as far as its exported methods are.
func (r *session) followMethods(sub *subject) {
	if sub.Kind != report.TypeEntry || sub.Verdict != report.Same {
		return
	}
	for _, d := range r.change.Declared(sub.key.Dir) {
		if method, ok := strings.CutPrefix(d.Name, sub.Name+"."); !ok || !ast.IsExported(method) || !r.change.Affects(d.Key) {
			continue
		}
		at := slices.IndexFunc(r.subjects, func(other *subject) bool { return other.key == d.Key })
		if at < 0 || r.subjects[at].Verdict != report.Same {
			sub.withdraw("has changed within, and " + d.Name + " is not shown to be the same")
			return
		}
		sub.bound(r.subjects[at].Bounds)
	}
}

// typeParams writes the constraints of a generic type.
func typeParams(name *types.TypeName) (text string) {
	if generic, ok := name.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
		for param := range generic.TypeParams().TypeParams() {
			text += change.Spell(param.Constraint(), name.Pkg()) + ","
		}
	}
	return text
}

func showType(name *types.TypeName, m change.Mismatch) report.Contrast {
	scope := literal.NewScope(name.Pkg(), nil)
	expr := scope.Std("reflect", "TypeOf") + "((*" + name.Name() + ")(nil)).Elem()"
	if _, ok := name.Type().Underlying().(*types.Struct); ok {
		expr = scope.Std("reflect", "TypeOf") + "(" + name.Name() + "{})"
	}
	var setup []string
	if expr += m.Probe; m.Field != "" {
		field := scope.Local("field")
		setup, expr = []string{fmt.Sprintf("%s, _ := %s.FieldByName(%q)", field, expr, m.Field)}, field+".Tag"
	}
	return report.Contrast{Witness: scope.Witness(setup, expr), Old: m.Old, New: m.New}
}

// differs gives a declaration a difference that no input bears on. Its cause is the change to
// its own line, or else the first that it reaches.
func (r *session) differs(sub *subject, shown report.Contrast) {
	difference := report.Difference{Kind: report.ComputationError, Position: sub.Position, Contrast: shown, PathTesting: report.TestingUnknown}
	hunks := r.change.Hunks(map[change.Key]bool{sub.key: true})
	if len(hunks) == 0 {
		hunks = r.change.Hunks(r.change.Reach(sub.key))
	}
	if len(hunks) > 0 {
		at := r.change.Lookup(sub.key).Position[change.New]
		own := slices.IndexFunc(hunks, func(h *change.Hunk) bool {
			return h.Spans[change.New].Holds(at) || sub.Kind == report.TypeEntry && strings.Contains(strings.Join(h.Text[change.New], ""), shown.New)
		})
		hunk := r.hunk(hunks[max(own, 0)])
		difference.Change, difference.Position = &hunk, hunk.Position
	}
	sub.Verdict, sub.Status, sub.Differences = report.Different, report.Complete, []report.Difference{difference}
}

// showVariable writes the witnesses of a variable's reader in terms of the variable.
func (sub *subject) showVariable() {
	reader := sub.funcs[change.New]
	if !isReader(reader) {
		return
	}
	_, isFunc := reader.Variable.Type().Underlying().(*types.Signature)
	call := reader.Origin.Name()
	if !isFunc {
		call += "()"
	}
	show := func(c *report.Contrast) { c.Witness.Call = strings.Replace(c.Witness.Call, call, sub.Name, 1) }
	for i := range sub.Differences {
		if show(&sub.Differences[i].Contrast); !isFunc {
			sub.Differences[i].PathTesting, sub.Differences[i].Basis, sub.Differences[i].Region = report.TestingUnknown, "", report.Region{}
		}
	}
	if sub.Suspect != nil {
		show(sub.Suspect)
	}
	if sub.Verdict == report.Same && !isFunc {
		sub.Proof = "it starts with the same value"
	}
}

// isReader reports whether a function stands for a variable.
func isReader(fn *program.Func) bool { return fn != nil && fn.Variable != nil }
