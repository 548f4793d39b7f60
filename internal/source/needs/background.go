package needs

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// background is what goroutines may be doing while a generated test runs: those that start-up
// code starts, and those that the package's own tests leave behind. A story must assign to
// nothing that they read. A goroutine may be handed any function, so all that is named on the way
// to starting one counts as running in it.
type background struct {
	Needs
	// named holds the names in the test files that start goroutines themselves.
	named map[string]bool
	// objects are the functions and variables that they get to.
	objects map[types.Object]bool
}

// Races returns the facilities whose shared variable a goroutine may be reading.
func (r *Reader) Races() value.World { return r.background().Shared }

func (b *background) reads(v *types.Var) bool {
	return b.named[v.Name()] || slices.ContainsFunc(b.Settings, func(s Setting) bool { return s.variable == v })
}

func (r *Reader) findBackground() *background {
	b := &background{Needs: Needs{Invoked: map[string]bool{}}, named: map[string]bool{}, objects: map[types.Object]bool{}}
	// Other modules are read as closely as the user's own.
	source := r.Source
	source.IsOwn = func(pkg *types.Package) bool { return !r.IsStandard(pkg) }
	deep := NewReader(source)
	deep.shared, deep.ignoresKeys = r.Memo.deep, true
	add := func(isStarted bool, roots ...types.Object) (shared value.World) {
		var queue []*facts
		for _, root := range roots {
			queue = append(queue, deep.factsOf(root))
		}
		seen := map[types.Object]bool{}
		if n := deep.gather(queue, seen, true); isStarted || n.Starts {
			maps.Copy(b.objects, seen)
			b.join(&facts{Needs: *n})
			return n.Shared
		}
		return 0
	}
	for _, roots := range r.StartUp() {
		if len(roots) == 0 || roots[0].Pkg() == r.Home {
			add(false, roots...)
		} else if shared, known := r.Memo.shared[roots[0]]; known {
			b.Shared |= shared
		} else {
			r.Memo.shared[roots[0]] = add(false, roots...)
		}
	}
	tested, tests := map[string]bool{}, r.Tests()
	for _, file := range tests {
		b.readTest(file, tested, r.Sensors)
	}
	// Many types have a method such as Write, but a test can call only those that it can come by.
	withinReach := sync.OnceValue(func() map[string]bool { return r.mentioned(b.named, tests) })
	for _, file := range r.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && tested[fn.Name.Name] && ownerOf(fn).Name != initName {
				owner := ownerOf(fn)
				add(b.named[fn.Name.Name] && (owner.IsExported() || withinReach()[owner.Name]), r.Info.Defs[fn.Name])
			}
		}
	}
	return b
}

// readTest goes by names alone, since test files are not type-checked.
func (b *background) readTest(file *ast.File, tested map[string]bool, sensors []*Sensor) {
	names, starts := map[string]bool{}, false
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GoStmt:
			starts = true
		case *ast.Ident:
			names[node.Name], tested[node.Name] = true, true
		case *ast.SelectorExpr:
			starts = starts || node.Sel.Name == "AfterFunc" || node.Sel.Name == "Go"
		}
	}
	if !starts {
		return
	}
	for name := range names {
		b.named[name] = true
	}
	for _, spec := range file.Imports {
		for _, sensor := range sensors {
			if slices.Contains(sensor.Readers, strings.Trim(spec.Path.Value, "`\"")) {
				b.Shared |= sensor.Part
			}
		}
	}
}
