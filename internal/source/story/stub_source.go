package story

import (
	"cmp"
	"fmt"
	"go/types"
	"go/version"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// StubMark follows the name in the comment of a stub's type.
const StubMark = " is a stub"

// Uses reports whether some code uses a member of a stub: its field calls, or one of its scripts.
type Uses func(member string) bool

// Whole is the Uses that leaves nothing out.
func Whole(string) bool { return true }

// Implies reports whether the code which follows the making of a variable needs a member that it does not name.
func (s *Stub) Implies(member, variable, code string) bool {
	return s.declared != nil && s.declared.Implied != nil && s.declared.Implied(member, variable, strings.Split(strings.TrimSpace(code), "\n"))
}

// Source returns the declarations of as much of the stub as is used. Given the prefix of a package's
// players, it returns those for them, which are marked and charged for.
func (s *Stub) Source(imports literal.Imports, players string, uses Uses) string {
	w := stubWriter{Stub: s, qualify: imports.Qualifier(s.named.Obj().Pkg()), imports: imports, uses: uses, players: players}
	if players != "" {
		w.tag, w.spend = " `"+input.StubTag+"`", players+"Spend(40)\n"
	}
	if s.declared == nil {
		return w.scripted()
	}
	return s.declared.Source(facility.StubFile{
		New: s.Constructor(), Prefix: players, Records: s.records,
		Imports: imports, Name: s.Name, Tag: w.tag, Spend: w.spend, Keys: s.keys, Uses: uses,
		Allows: func(release string) bool { return players != "" || version.Compare(s.goVersion, "go"+release) >= 0 },
	})
}

type stubWriter struct {
	*Stub
	qualify    types.Qualifier
	imports    literal.Imports
	uses       Uses
	tag, spend string
	players    string
}

func (w stubWriter) typ(t types.Type) string { return types.TypeString(t, w.qualify) }

func (w stubWriter) scripted() string {
	var fields []string
	funcs, subject, remark := "", "function", ""
	if types.IsInterface(w.of) {
		subject = NamedOf(w.of).Obj().Name()
	}
	if w.uses("calls") {
		fields = append(fields, "calls []string"+w.tag)
	}
	if w.tag != "" && w.watched() >= 0 {
		fields = append(fields, seeField+" func("+w.typ(w.watchedType())+")")
	}
	if w.isPartial() {
		fields = append(fields, w.typ(w.of))
	}
	for _, method := range slices.SortedFunc(slices.Values(w.methods), func(a, b *types.Func) int { return strings.Compare(a.Name(), b.Name()) }) {
		field, source := w.method(method)
		if funcs += source; field != "" {
			fields, remark = append(fields, field), " It gives its scripted results in turn, and repeats the last."
		}
	}
	body := ""
	if fields = append(w.guardFields(strings.Contains(funcs, "s.mu.")), fields...); len(fields) > 0 {
		body = "\n" + strings.Join(fields, "\n") + "\n"
	}
	return fmt.Sprintf("// %s%s %s.%s\ntype %[1]s struct {%[5]s}\n%s", w.Name, StubMark, subject, remark, body, funcs)
}

// plainName matches the names of parameters that cannot clash with those which a stub makes up.
var plainName = regexp.MustCompile(`^\pL+$`)

func initial(t *types.Named) string { return strings.ToLower(string([]rune(t.Obj().Name())[0])) }

// params returns those of a method. Where its calls are noted, it also returns how to print them.
func (w stubWriter) params(method *types.Func, isNoted bool) (params, verbs, values []string) {
	signature := method.Signature()
	for i, t := range input.Types(signature.Params()) {
		arg, typ := signature.Params().At(i).Name(), w.typ(t)
		if named := NamedOf(t); arg == "" && named != nil && !slices.ContainsFunc(params, func(p string) bool { return strings.HasPrefix(p, initial(named)+" ") }) {
			arg = initial(named)
		}
		if !plainName.MatchString(arg) || slices.Contains([]string{"s", "fmt", "len", "append", "calls"}, arg) {
			arg = "arg" + strconv.Itoa(i)
		}
		if signature.Variadic() && i == signature.Params().Len()-1 {
			typ = "..." + strings.TrimPrefix(typ, "[]")
		}
		if verb, shown := w.shown(arg, t, 0); verb != "" && isNoted {
			verbs, values = append(verbs, verb), append(values, shown...)
		} else {
			arg = "_"
		}
		params = append(params, arg+" "+typ)
	}
	for i := 0; len(values) == 0 && i < len(params); i++ {
		params[i] = strings.TrimPrefix(params[i], "_ ")
	}
	return params, verbs, values
}

// method returns the fields and the functions for one method.
func (w stubWriter) method(method *types.Func) (fields, source string) {
	signature, name, isNoted := method.Signature(), literal.Capital(method.Name()), w.uses("calls") && !w.isLogger()
	params, verbs, values := w.params(method, isNoted)
	var results, names []string
	for i, t := range input.Types(signature.Results()) {
		names, results = append(names, "r"+strconv.Itoa(i)), append(results, fmt.Sprintf("r%d %s", i, w.typ(t)))
	}
	note := strconv.Quote(method.Name() + "(" + strings.Join(verbs, ", ") + ")")
	if len(values) > 0 {
		note = w.imports("fmt", "fmt") + ".Sprintf(" + note + ", " + strings.Join(values, ", ") + ")"
	}
	body, list := "", strings.Join(results, ", ")
	if isNoted {
		body = "\n" + w.spend + "s.calls = append(s.calls, " + note + ")\n"
	}
	if w.tag != "" && w.watched() >= 0 {
		body += fmt.Sprintf("if s.%s != nil {\ns.%[1]s(%s)\n}\n", seeField, strings.Fields(params[w.watched()])[0])
	}
	if len(results) > 0 && w.uses(scriptName(method)) {
		getter := w.typ(types.NewSignatureType(nil, nil, nil, nil, tuple(input.Types(signature.Results())...), false))
		fields = fmt.Sprintf("last%s %s\nnext%[1]s []%[2]s", name, getter)
		source = fmt.Sprintf("\nfunc (s *%s) %s(%s) {%s}\n", w.Name, scriptName(method), list,
			w.guarded(fmt.Sprintf("\ns.next%s = append(s.next%[1]s, %s { return %s })\n", name, getter, strings.Join(names, ", ")), true))
		body = cmp.Or(body, "\n") + fmt.Sprintf("if len(s.next%s) > 0 {\ns.last%[1]s, s.next%[1]s = s.next%[1]s[0], s.next%[1]s[1:]\n}\nif s.last%[1]s != nil {\nreturn s.last%[1]s()\n}\n", name)
	}
	if body = w.guarded(body, false); len(results) > 0 {
		body += "return " + strings.Join(names, ", ")
	}
	return fields, source + fmt.Sprintf("\nfunc (s *%s) %s(%s) (%s) {%s}\n", w.Name, method.Name(), strings.Join(params, ", "), list, body)
}

// countedItems ends the note of a list whose elements cannot be shown.
const countedItems = " items"

// shown returns a format and its values that show an argument the same way on every machine.
// The format is empty if there is none.
func (w stubWriter) shown(arg string, t types.Type, depth int) (format string, values []string) {
	_, isSlice := t.Underlying().(*types.Slice)
	switch named, supplier := NamedOf(t), facilities.All.Param(t); {
	case supplier != nil && supplier.Noted != nil:
		for _, field := range supplier.Noted {
			values = append(values, arg+"."+field)
		}
		return strings.TrimSpace(strings.Repeat("%s ", len(values))), values
	case isTime(t):
		return "%v", []string{arg + ".UTC()"}
	case isBasic(t, types.IsString), types.Identical(t.Underlying(), types.NewSlice(types.Typ[types.Byte])):
		return "%q", []string{arg}
	case isBasic(t, types.IsNumeric|types.IsBoolean), isFlatSlice(t), isFlatMap(t), types.Identical(t, errorType):
		return "%v", []string{arg}
	case isSlice:
		return "%d" + countedItems, []string{"len(" + arg + ")"}
	case named == nil || depth > 0 && isPointer(t) || depth > 1:
		return "", nil
	default:
		var parts []string
		for _, field := range fieldsOf(named) {
			if verb, shown := w.shown(arg+"."+field.Name(), field.Type(), depth+1); verb != "" && field.Name() != "_" && (field.Exported() || field.Pkg() == w.named.Obj().Pkg()) {
				parts, values = append(parts, field.Name()+": "+verb), append(values, shown...)
			}
		}
		if len(parts) == 0 {
			return "", nil
		}
		return "{" + strings.Join(parts, ", ") + "}", values
	}
}
