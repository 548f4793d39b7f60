package web

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// maxSights bounds what is looked at in one request.
const maxSights = 8

// changeable gives the fields of a request that middleware may set, each with the name of a variable for it.
var changeable = map[string]string{"RemoteAddr": "addr", "Host": "host", "Method": "method", "URL.Path": "path", "URL.RawQuery": "query", "URL.Scheme": "scheme"}

// partOf returns the selectors by which an expression reaches into a request, or "".
func partOf(s needs.Scan, e ast.Expr) string {
	selector, ok := e.(*ast.SelectorExpr)
	if !ok {
		return ""
	} else if t := s.Info.TypeOf(selector.X); t != nil && input.LibraryName(t) == requestType {
		return selector.Sel.Name
	} else if outer := partOf(s, selector.X); outer != "" {
		return outer + "." + selector.Sel.Name
	}
	return ""
}

// noteChanges notes the fields and headers of a request that a statement or a call sets.
func noteChanges(s needs.Scan, node ast.Node) {
	for _, target := range needs.Targets(node) {
		if part := partOf(s, target); changeable[part] != "" {
			s.Key(library.Changed, part)
		}
	}
	if call, ok := node.(*ast.CallExpr); ok && len(call.Args) > 0 && s.Text(call.Args[0]) != "" &&
		slices.Contains([]string{"Header.Set", "Header.Add", "Header.Del"}, partOf(s, call.Fun)) {
		s.Key(library.Changed, ":"+s.Text(call.Args[0]))
	}
}

func requestSights(n *needs.Needs) []facility.Sight {
	sights := carriedSights(n, standard)
	for _, part := range n.Names(library.Changed) {
		sight, selector := facility.Sight{Label: part, Noun: changeable[part], Type: text}, "."+part
		if header, ok := strings.CutPrefix(part, ":"); ok {
			sight.Label, sight.Noun, selector = header, "header", ".Header.Get("+literal.Quote(header)+")"
		}
		sight.Read = func(_ literal.Imports, r string) string { return r + selector }
		sights = append(sights, sight)
	}
	return sights[:min(len(sights), maxSights)]
}

func echoSights(n *needs.Needs) []facility.Sight { return carriedSights(n, &echo.store) }

// carriedSights returns one for each value that the code puts in a kind of context, and that a test can get at.
func carriedSights(n *needs.Needs, in *store) (sights []facility.Sight) {
	for _, c := range n.Carried {
		if !c.IsSet || c.In != in.path || c.Type == nil {
			continue
		}
		read, t, paired := reading(c, in, n.For)
		if read == nil {
			continue
		}
		sight := facility.Sight{Label: labelOf(c), Noun: nounFor(labelOf(c)), Type: t, Read: read, Paired: paired}
		switch isAny := t == nil; {
		case isAny && isComparable(c.Type, n.For):
			sight.Type, sight.Paired = c.Type, true
			sight.Read = func(imports literal.Imports, arg string) string {
				return read(imports, arg) + ".(" + types.TypeString(c.Type, imports.Qualifier(n.For)) + ")"
			}
		case !isAny && isComparable(t, n.For):
		case isAny && isPrintable(c.Type), !isAny && isPrintable(t):
			sight.Type, sight.Paired = text, false
			sight.Read = func(imports literal.Imports, arg string) string {
				return imports("fmt", "fmt") + ".Sprint(" + read(imports, arg) + ")"
			}
		case isAny, !paired && types.AssignableTo(types.Typ[types.UntypedNil], t):
			sight.Type, sight.Label, sight.Noun = types.Typ[types.Bool], "presence of "+sight.Label, "has"+literal.Capital(sight.Noun)
			sight.Read = func(imports literal.Imports, arg string) string { return read(imports, arg) + " != nil" }
		default:
			continue
		}
		sights = append(sights, sight)
	}
	return sights
}

// reading returns how to read a value: by its key, which gives an interface and no type, or else by the
// module's own function for that.
func reading(c needs.Carried, in *store, home *types.Package) (read func(literal.Imports, string) string, t types.Type, paired bool) {
	if key := keyOf(c, home); key != nil {
		return func(imports literal.Imports, arg string) string { return arg + in.get + key(imports) + in.endGet }, nil, false
	}
	for _, fn := range c.Accessors {
		params, results := input.Types(fn.Signature().Params()), input.Types(fn.Signature().Results())
		if selector, fits := in.takers[input.LibraryName(params[0])]; fits && len(params) == 1 && (len(results) == 1 || len(results) == 2) {
			return func(imports literal.Imports, arg string) string {
				return qualified(fn, imports, home) + "(" + arg + selector + ")"
			}, results[0], len(results) == 2
		}
	}
	return nil, nil, false
}

var keyEnding = regexp.MustCompile(`(?i)(ctx|context)?_?key$|^(ctx|context)_?(key)?|^key`)

// labelOf names a value after its key, or else after its type.
func labelOf(c needs.Carried) string {
	var names []string
	if c.Object != nil {
		names = append(names, c.Object.Name())
	} else if c.Constant != nil {
		names = append(names, strings.Trim(c.Constant.ExactString(), `"`))
	}
	for _, name := range append(names, literal.Noun(c.KeyType), literal.Noun(c.Type)) {
		if name = keyEnding.ReplaceAllString(name, ""); token.IsIdentifier(name) {
			return nounFor(name)
		}
	}
	return "value"
}

// nounFor begins a name in lower case, unless it begins with an abbreviation.
func nounFor(name string) string {
	if len(name) > 1 && name[1:2] == strings.ToUpper(name[1:2]) {
		return strings.ToLower(name)
	}
	return strings.ToLower(name[:1]) + name[1:]
}

// isComparable reports whether a test can write a type's values, and == tells all about them.
func isComparable(t types.Type, home *types.Package) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Info()&(types.IsInteger|types.IsString|types.IsBoolean) != 0 && input.Nameable(t, home)
	case *types.Struct:
		return u.NumFields() > 0 && input.Nameable(t, home) &&
			!slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !f.Exported() || !isComparable(f.Type(), home) })
	}
	return false
}

// printable are the library's types that print as they are written.
var printable = []string{"net/netip.Addr", "net/netip.AddrPort", "net/netip.Prefix", "net.IP", "*net/url.URL"}

// isPrintable reports whether fmt prints all of a type's values, and no address.
func isPrintable(t types.Type) bool {
	if pointer, ok := t.Underlying().(*types.Pointer); ok && facility.StructOf(t) != nil && !slices.Contains(printable, input.LibraryName(t)) {
		t = pointer.Elem()
	}
	return printsWhole(t, 0)
}

func printsWhole(t types.Type, depth int) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() != types.UnsafePointer
	case *types.Slice:
		return depth < facility.MaxDepth && printsWhole(u.Elem(), depth+1)
	case *types.Array:
		return printsWhole(u.Elem(), depth+1)
	case *types.Struct:
		if !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !printsWhole(f.Type(), depth+1) }) {
			return true
		}
	}
	return depth == 0 && slices.Contains(printable, input.LibraryName(t))
}
