package story

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// fresh returns a name like the given one that the story does not have yet.
func (w *sequenceWriter) fresh(name string) string {
	name = literal.Unused(name, func(name string) bool { return w.used[name] })
	w.used[name] = true
	return w.scope.Local(name)
}

// isFree reports whether a name from the user's code can be a variable's as it is.
func (w *sequenceWriter) isFree(name string) bool {
	home := w.operations.home
	return token.IsIdentifier(name) && strings.Trim(name, "_") != "" && name != "want" && !w.used[name] && types.Universe.Lookup(name) == nil && home.Scope().Lookup(name) == nil &&
		!slices.ContainsFunc(home.Imports(), func(pkg *types.Package) bool { return pkg.Name() == name })
}

// firstFree returns the first of some names that is free, or else the last.
func (w *sequenceWriter) firstFree(names ...string) string {
	if at := slices.IndexFunc(names, w.isFree); at >= 0 {
		return names[at]
	}
	return names[len(names)-1]
}

// lastWord matches that of a type's name.
var lastWord = regexp.MustCompile(`\p{Lu}?\P{Lu}*$`)

// typeNoun names a variable as its type's methods do, or else after the type.
func (w *sequenceWriter) typeNoun(t *types.Named, noun string) string {
	name := []rune(strings.ToLower(t.Obj().Name()))
	return w.firstFree(noun, strings.ToLower(lastWord.FindString(t.Obj().Name())), string(name[:min(2, len(name))]), noun)
}

// noun names what an action makes.
func (w *sequenceWriter) noun(r result) string {
	k := w.operations.kinds[r.kind]
	signature, isFunc := k.typ.Underlying().(*types.Signature)
	switch named := NamedOf(k.typ); {
	case k.stub != nil:
	case isFunc && signature.Results().Len() == 1 && facilities.All.IsHandler(signature.Results().At(0).Type()):
		return "middleware"
	case isFunc && k.noun == "f":
		return "fn"
	case named != nil && k.isStruct() && (k.noun == "t" || w.test != "" && w.used[k.noun] && w.countMade(r.kind) == 1):
		return w.typeNoun(named, k.noun)
	}
	return k.noun
}

func (t *Sequence) countMade(kind int) (count int) {
	for at := range t.actions {
		if t.made(&t.actions[at]) == kind {
			count++
		}
	}
	return count
}

// stubNoun names a literal after the parameter that it is first passed for.
func (w *sequenceWriter) stubNoun(made, user *action, p param) string {
	results := w.operations.ops[user.op].results
	noun := w.operations.kinds[w.operations.ops[made.op].results[0].kind].noun
	if !facilities.All.IsHandler(w.stubMade(made).of) {
		return noun
	} else if len(results) > 0 && facilities.All.IsHandler(results[0].typ) {
		return "next"
	}
	return w.firstFree(p.name, noun, "h")
}

// resultName names a result that is checked, given the names of those before it. One that outlives
// its check must differ from all others in the story.
func (w *sequenceWriter) resultName(o *op, i int, names []string, outlives bool) string {
	isTaken := func(name string) bool { return slices.Contains(names, w.scope.Local(name)) }
	if o.results[i].role == failure && !isTaken("err") {
		return w.scope.Local("err")
	}
	values := slices.DeleteFunc(slices.Clone(o.results), func(r result) bool { return r.role == failure })
	name := "got"
	switch {
	case len(values) < 2:
	case w.isFree(o.resultName(i)):
		name = o.resultName(i)
	case i == len(o.results)-1 && isBasic(o.results[i].typ, types.IsBoolean):
		name = "ok"
	}
	if outlives && (name != "got" || len(values) > 1) {
		return w.fresh(strings.Replace(name, "got", "result", 1))
	}
	return w.scope.Local(literal.Unused(name, isTaken))
}

// resultName returns the name that a function gives one of its results, or "".
func (o *op) resultName(i int) string {
	if o.form != calling {
		return ""
	}
	return o.fn.Signature().Results().At(i).Name()
}

// name declares a variable for a plain argument or receiver.
func (w *sequenceWriter) name(o *op, i int, arg string) string {
	p := o.params[i]
	name, isReceiver := cmp.Or(strings.TrimLeft(p.name, "_"), "buf"), i == 0 && o.isMethod()
	if isReceiver {
		name = w.typeNoun(NamedOf(p.typ), nounOf(NamedOf(p.typ)))
	}
	name = w.fresh(name)
	w.lines, w.receivers[name] = append(w.lines, fmt.Sprintf("%s := %s", name, w.typed(p.typ, arg))), isReceiver
	return name
}

func isStruct(t types.Type) bool {
	_, ok := NamedOf(t).Underlying().(*types.Struct)
	return ok
}
