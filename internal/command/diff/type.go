package diff

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// judgeType calls a type different where code that compiles with both versions is shown to see that.
func (r *session) judgeType(sub *subject, d impact.Declared) {
	old, now := d.Object[impact.Old].(*types.TypeName), d.Object[impact.New].(*types.TypeName)
	if old.IsAlias() != now.IsAlias() || !impact.Identical(old.Type(), now.Type()) || typeParams(old) != typeParams(now) {
		sub.otherSignature(d.Object)
		return
	}
	found := r.change.Reshaped(d)
	if len(found) == 0 {
		sub.same("it has the same exported fields, tags and methods, and those behave as they did", nil)
		r.qualify(sub)
		return
	}
	if at := slices.IndexFunc(found, func(m impact.Mismatch) bool { return m.Old != m.New }); at >= 0 && typeParams(now) == "" {
		r.differs(sub, showType(now, found[at]))
		return
	}
	why := found[0].Reason
	if inner := found[0].Type; inner != nil && inner.Obj() != now {
		why = reason.Holds.Of(typeName(inner, now.Pkg())).Because(why)
	}
	sub.unknown(report.Partial, why)
}

// followMethods leaves a type the same only as far as its exported methods are.
func (r *session) followMethods(sub *subject, await func(method *subject)) {
	if sub.Kind != report.TypeEntry || sub.Verdict != report.Same {
		return
	}
	for _, method := range r.change.Methods(sub.key) {
		judged := r.subjectOf(method)
		if judged != nil {
			await(judged)
		}
		if judged == nil || judged.Verdict != report.Same {
			sub.withdraw(reason.MethodUnknown.Of(method.Name))
			return
		}
		sub.bound(judged.Bounds)
	}
}

// typeParams writes the constraints of a generic type.
func typeParams(name *types.TypeName) (text string) {
	if generic, ok := name.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
		for param := range generic.TypeParams().TypeParams() {
			text += impact.Spell(param.Constraint(), name.Pkg()) + ","
		}
	}
	return text
}

func showType(name *types.TypeName, m impact.Mismatch) report.Contrast {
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
