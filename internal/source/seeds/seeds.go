// Package seeds gathers the calls and constants that a search should try first.
//
// Code tends to react to the values that it mentions, and a package's tests
// hold well-formed inputs that random changes would take long to build. The
// hints are listed by how near they are to the code under test: its own
// constants, then those in the tables that it reads, then those of the tests.
//
// A [Corpus] has whole calls. Test files are only parsed, since to check them would load all that
// they import. So [Lift] goes by syntax: it puts what each variable holds in place of its name,
// follows a range loop once for each row of its table, and enters the tests' own helpers. An
// argument gets its type only when it is read for a function. What it gets wrong does no harm,
// since a seed is only an input to try.
package seeds

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
)

const (
	// perSource bounds the hints of each type from each of the three sources, so
	// that a large table does not crowd out the tests.
	perSource = 200
	// maxLength is the length past which a string is too slow to build on.
	maxLength = 200
)

// Collect returns the hints for funcs, which are a target and what it calls.
// The package's files are described by info, which needs Types, Defs and Uses.
// Its testFiles need only be parsed, and must not include generated tests, or
// one run's output would change the next.
func Collect(files []*ast.File, info *types.Info, funcs []*ast.FuncDecl, testFiles []*ast.File) fuzz.Hints {
	c := collector{info: info, initialisers: initialisers(files, info), names: map[string]bool{}}
	for _, fn := range funcs {
		c.names[fn.Name.Name] = true
		if fn.Body != nil {
			c.code(fn.Body)
		}
	}
	c.endSource()
	// A table may mention further tables, which join the queue.
	for i := 0; i < len(c.tables); i++ {
		c.code(c.tables[i])
	}
	c.endSource()
	c.tests(testFiles)
	c.endSource()
	return fuzz.Hints{Ints: c.ints.kept, Floats: c.floats.kept, Strings: c.strings.kept}
}

type collector struct {
	info *types.Info
	// initialisers has those of the package's variables that are not yet in tables.
	initialisers map[types.Object]ast.Expr
	tables       []ast.Expr
	// names are those of the functions under test.
	names map[string]bool

	ints    list[int64]
	floats  list[float64]
	strings list[string]
}

func initialisers(files []*ast.File, info *types.Info) map[types.Object]ast.Expr {
	found := map[types.Object]ast.Expr{}
	for _, file := range files {
		for spec := range variables(file) {
			for i, name := range spec.Names {
				if obj := info.Defs[name]; obj != nil {
					found[obj] = spec.Values[min(i, len(spec.Values)-1)]
				}
			}
		}
	}
	return found
}

// variables yields a file's package-level variables that have initialisers.
func variables(file *ast.File) iter.Seq[*ast.ValueSpec] {
	return func(yield func(*ast.ValueSpec) bool) {
		for _, decl := range file.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok || group.Tok != token.VAR {
				continue
			}
			for _, spec := range group.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) > 0 && !yield(spec) {
					return
				}
			}
		}
	}
}

// code adds the constants in type-checked code, and queues the tables it reads.
func (c *collector) code(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		expr, ok := node.(ast.Expr)
		if !ok {
			return true
		}
		if v := c.info.Types[expr].Value; v != nil {
			c.add(v)
			return false
		}
		if call, ok := expr.(*ast.CallExpr); ok {
			for _, text := range c.wellFormed(call) {
				c.add(constant.MakeString(text))
			}
		}
		if name, ok := expr.(*ast.Ident); ok {
			if table, ok := c.initialisers[c.info.Uses[name]]; ok {
				delete(c.initialisers, c.info.Uses[name])
				c.tables = append(c.tables, table)
			}
		}
		return true
	})
}

func (c *collector) add(v constant.Value) {
	switch v.Kind() {
	case constant.String:
		if s := constant.StringVal(v); s != "" && len(s) <= maxLength {
			c.strings.add(s)
		}
	case constant.Int:
		if n, exact := constant.Int64Val(v); exact {
			c.ints.add(n)
		} else if n, exact := constant.Uint64Val(v); exact {
			c.ints.add(int64(n))
		}
	case constant.Float:
		if f, _ := constant.Float64Val(v); !math.IsInf(f, 0) {
			c.floats.add(f)
		}
	case constant.Complex:
		c.add(constant.ToFloat(constant.Real(v)))
		c.add(constant.ToFloat(constant.Imag(v)))
	default:
	}
}

func (c *collector) endSource() {
	c.ints.endSource()
	c.floats.endSource()
	c.strings.endSource()
}

// list holds distinct hints in the order in which they were first added.
type list[T comparable] struct {
	kept, pending []T
	// seen marks what is in either.
	seen map[T]bool
}

func (l *list[T]) add(hint T) {
	if l.seen == nil {
		l.seen = map[T]bool{}
	}
	if !l.seen[hint] {
		l.seen[hint] = true
		l.pending = append(l.pending, hint)
	}
}

// endSource keeps the pending hints. Of too many it keeps the first half of its
// share, which are the most relevant, and an even sample of the others.
func (l *list[T]) endSource() {
	const half = perSource / 2
	if len(l.pending) > perSource {
		rest := slices.Clone(l.pending[half:])
		l.pending = l.pending[:half]
		for i := range half {
			l.pending = append(l.pending, rest[i*len(rest)/half])
		}
	}
	l.kept, l.pending = append(l.kept, l.pending...), nil
	clear(l.seen)
	for _, hint := range l.kept {
		l.seen[hint] = true
	}
}
