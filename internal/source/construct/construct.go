// Package construct finds the types that are values, and how a test makes one.
//
// A decimal, a version or an address hides its fields, so no test should set them. But nothing
// changes one once it is made, so it needs no story either: a row of a table calls a constructor.
// A struct is such a value if it holds only data, if what its package exports leaves it as it is,
// and if one constructor gives every field that can vary. Of the standard library's types, those
// are values that package library lists.
//
// A wrong answer costs borders and never truth. Whatever a row expects comes from a native run,
// and nothing is proved of a run that used a constructor.
package construct

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// maxConstructors bounds those of one type, since each input has room for the arguments of all.
const maxConstructors = 12

type constructionKey struct {
	home *types.Package
	t    *types.Named
}

// In returns the constructions that a test in a package can use.
func In(prog *load.Program, home *types.Package) input.Constructions {
	return func(t *types.Named) *input.Construction {
		if !story.HidesFields(t) {
			return nil
		}
		return load.Remember(prog, constructionKey{home, t}, func() *input.Construction { return construction(prog, home, t) })
	}
}

func construction(prog *load.Program, home *types.Package, t *types.Named) *input.Construction {
	if pkg := t.Obj().Pkg(); input.LibraryName(t) == "time.Location" {
		find := pkg.Scope().Lookup
		return &input.Construction{Constructors: []types.Object{find("UTC"), find("FixedZone"), find("LoadLocation")}, Searched: 2}
	}
	return constructionBy(prog, home, t, Constructors(prog, t))
}

// Kept returns the constructions for a test on disk, given which names it has. A type stays a value
// for a test that makes it by a constructor or looks at its text, whatever methods it has gained.
func Kept(prog *load.Program, home *types.Package, has func(name string) bool) input.Constructions {
	today := In(prog, home)
	return func(t *types.Named) *input.Construction {
		if c := today(t); c != nil || !isEligible(prog, t) || prog.IsStandard(t.Obj().Pkg()) {
			return c
		}
		all := candidates(prog, t)
		if at := slices.IndexFunc(all, func(fn *types.Func) bool { return has(fn.Name()) }); at >= 0 {
			return constructionBy(prog, home, t, startingWith(all, at))
		} else if has("String") && input.StringMethod(t) != nil {
			return constructionBy(prog, home, t, all)
		}
		return nil
	}
}

// WithoutText returns some constructions as they would be if no type had a String method.
func WithoutText(constructions input.Constructions) input.Constructions {
	return func(t *types.Named) *input.Construction {
		c := constructions(t)
		if c == nil {
			return nil
		}
		plain := *c
		plain.HasText = false
		return &plain
	}
}

func isEligible(prog *load.Program, t *types.Named) bool {
	return story.HidesFields(t) && t.TypeParams().Len() == 0 && prog.HasSource(t.Obj().Pkg())
}

func startingWith(all []*types.Func, at int) []*types.Func {
	return slices.Concat(all[at:at+1], all[:at], all[at+1:])
}

// constructionBy returns the construction that searches by the first of some constructors, or nil.
func constructionBy(prog *load.Program, home *types.Package, t *types.Named, all []*types.Func) *input.Construction {
	computes := func(fn *types.Func) bool { return effect.OnlyComputes(prog, home, prog.SSA.FuncValue(fn)) }
	if len(all) == 0 || !computes(all[0]) {
		return nil
	}
	c := &input.Construction{Searched: 1}
	for _, fn := range all[:min(len(all), maxConstructors)] {
		if !computes(fn) {
			continue
		}
		if c.Constructors = append(c.Constructors, fn); c.Parser == nil && parses(fn) {
			c.Parser = fn
		}
	}
	method, _ := input.StringMethod(t).(*types.Func)
	c.HasText = method != nil && prog.SSA.FuncValue(method) != nil && computes(method)
	if t.Obj().Pkg() == home {
		c.Detail, c.Field = detailOf(prog, t)
	}
	return c
}

type constructorsKey struct{ t *types.Named }

// Constructors returns those of a type that is a value, beginning with the one to search by.
func Constructors(prog *load.Program, t *types.Named) []*types.Func {
	return load.Remember(prog, constructorsKey{t}, func() []*types.Func {
		if !isEligible(prog, t) {
			return nil
		}
		if prog.IsStandard(t.Obj().Pkg()) {
			if library.Value.Covers(library.Symbol(t.Obj())) {
				return candidates(prog, t)
			}
			return nil
		}
		all := candidates(prog, t)
		if len(all) == 0 || !isData(prog, t, map[types.Type]bool{}) {
			return nil
		}
		uses := usesOf(prog, t)
		if len(uses) == 0 || slices.ContainsFunc(uses, func(u use) bool { return u.changes(prog, t) }) {
			return nil
		}
		varied := variedFields(prog, t, uses)
		best := slices.IndexFunc(all, func(fn *types.Func) bool { return givesAll(prog, t, fn, varied) })
		if best < 0 {
			return nil
		}
		return startingWith(all, best)
	})
}

// exported returns the functions of a type's package that another could call.
func exported(prog *load.Program, t *types.Named) (funcs []*types.Func) {
	scope := t.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if fn, ok := scope.Lookup(name).(*types.Func); ok && fn.Exported() && fn.Signature().TypeParams().Len() == 0 && !prog.IsInTests(fn.Pos()) {
			funcs = append(funcs, fn)
		}
	}
	return funcs
}

// candidates returns the functions that make a value from plain data, the most promising first.
func candidates(prog *load.Program, t *types.Named) []*types.Func {
	all := slices.DeleteFunc(exported(prog, t), func(fn *types.Func) bool {
		params, results := input.Takes(fn), input.Types(fn.Signature().Results())
		return len(results) == 0 || story.NamedOf(results[0]) != t || len(results) > 2 ||
			len(results) == 2 && !types.Identical(results[1], types.Universe.Lookup("error").Type()) ||
			len(params) == 0 || fn.Signature().Variadic() || slices.ContainsFunc(params, func(p types.Type) bool { return !isPlain(p) })
	})
	slices.SortStableFunc(all, func(a, b *types.Func) int {
		return cmp.Or(rank(a, t)-rank(b, t), a.Signature().Results().Len()-b.Signature().Results().Len(),
			b.Signature().Params().Len()-a.Signature().Params().Len(), len(a.Name())-len(b.Name()))
	})
	return all
}

// rank puts first a parser that needs no check of an error, since a row then reads as the value's
// own text does. Next is the constructor that takes the value's parts, and then a parser that can
// fail. Any other function may reach only a few values.
func rank(fn *types.Func, t *types.Named) int {
	isMain := slices.Contains([]string{"", t.Obj().Name()}, strings.TrimPrefix(strings.TrimPrefix(fn.Name(), "Must"), "New"))
	isParser := parses(fn) && (strings.Contains(fn.Name(), "Parse") || strings.HasSuffix(fn.Name(), "String"))
	return slices.Index([]bool{
		isParser && fn.Signature().Results().Len() == 1 && input.StringMethod(t) != nil,
		isMain && fn.Signature().Params().Len() > 1,
		isParser || isMain && parses(fn),
		isMain,
		true,
	}, true)
}

func parses(fn *types.Func) bool {
	params := input.Takes(fn)
	return len(params) == 1 && types.Identical(params[0], types.Typ[types.String])
}

// isPlain reports whether a test can write any argument of a type in a few words.
func isPlain(t types.Type) bool {
	if name := input.LibraryName(t); name == "time.Time" || name == "*math/big.Int" {
		return true
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && !named.Obj().Exported() {
		return false
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() != types.UnsafePointer
	case *types.Slice:
		_, isBasic := u.Elem().Underlying().(*types.Basic)
		return isBasic && isPlain(u.Elem())
	case *types.Array:
		return u.Len() <= 64 && isPlain(u.Elem())
	}
	return false
}

// isData reports whether a type holds no code, channel or lock.
func isData(prog *load.Program, t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return true
	}
	seen[t] = true
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil && prog.IsStandard(named.Obj().Pkg()) && story.HidesFields(named) {
		return !strings.HasPrefix(named.Obj().Pkg().Path(), "sync")
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() != types.UnsafePointer
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !isData(prog, f.Type(), seen) })
	case *types.Map:
		return isData(prog, u.Key(), seen) && isData(prog, u.Elem(), seen)
	case *types.Chan:
		return false
	case interface{ Elem() types.Type }:
		return isData(prog, u.Elem(), seen)
	}
	return false
}
