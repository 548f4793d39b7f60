package impact

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// graph is one version of some packages: their declarations, and what each uses. It knows
// nothing of any other version.
type graph struct {
	// prog is nil for a version that is only parsed.
	prog     *load.Program
	packages []*load.Package
	files    map[string]*sourceFile
	decls    map[Key]*declaration
	uses     edges
	// ordered has the variables whose initialisers may depend on their order.
	ordered []Key
	// dirs gives the folder of each of the user's packages, loaded or not, by import path.
	dirs map[string]string
	// methods holds those of the loaded packages, by name.
	methods map[string][]*types.Func
	// required holds the unexported methods that some interface has, by their Id.
	required map[string]bool
}

// declaration is one version of what a Key names. Only startUp has several definitions.
type declaration struct {
	pkg  *load.Package
	file *load.File
	defs []definition
	boxing
	// assigns holds the variables that it assigns to, or takes the address of.
	assigns map[Key]bool
	// text has its tokens, with imported names resolved, and form has them with local names
	// numbered too. For a constant both are its value. They are empty where it has no types.
	text, form string
}

// kind is token.ILLEGAL for a declaration that is absent.
func (d *declaration) kind() token.Token {
	if d == nil {
		return token.ILLEGAL
	}
	return d.defs[0].kind
}

// isTyped is false in a package that uses cgo, or that is only parsed.
func (d *declaration) isTyped() bool { return d != nil && d.pkg.Info != nil }

// object returns nil for a declaration that is absent or has none.
func (d *declaration) object(key Key) types.Object {
	if !d.isTyped() {
		return nil
	}
	if decl, ok := d.defs[0].node.(*ast.FuncDecl); ok {
		return d.pkg.Info.Defs[decl.Name]
	}
	return d.pkg.Types.Scope().Lookup(key.Name)
}

func newGraph(dirs map[string]string, pkgs []*load.Package) *graph {
	g := &graph{
		packages: pkgs, files: map[string]*sourceFile{}, decls: map[Key]*declaration{}, uses: edges{},
		dirs: maps.Collect(maps.All(dirs)), methods: map[string][]*types.Func{}, required: map[string]bool{},
	}
	for _, pkg := range pkgs {
		g.dirs[pkg.Path] = pkg.Dir
	}
	return g
}

// loadedGraph reads a program, which may be nil. Dirs gives the folders of the packages that it imports.
func loadedGraph(prog *load.Program, dirs map[string]string) *graph {
	if prog == nil {
		return newGraph(nil, nil)
	}
	g := newGraph(dirs, prog.Packages)
	g.prog = prog
	for _, pkg := range prog.Packages {
		if !pkg.Cgo {
			pkg.Build()
			g.indexMethods(pkg)
		}
	}
	for _, pkg := range prog.Packages {
		for _, file := range pkg.Files {
			content, _ := prog.Overlay.ReadFile(file.Path) // It has just been loaded.
			g.addFile(pkg, file, &sourceFile{fset: prog.Fset, syntax: file.Syntax, path: file.Path, content: content})
		}
	}
	return g
}

// parsedGraph reads packages without their types.
func parsedGraph(listed []*packages.Package, overlay load.Overlay, dirs map[string]string) *graph {
	g := newGraph(dirs, nil)
	for _, meta := range listed {
		pkg := &load.Package{Path: meta.PkgPath, Dir: meta.Dir}
		if meta.Module != nil {
			pkg.GoVersion = meta.Module.GoVersion
		}
		for _, path := range meta.GoFiles {
			if file := parse(overlay, path); file != nil {
				if file.broken {
					file = file.asStartUp()
				}
				g.addFile(pkg, &load.File{Path: path, Syntax: file.syntax, Chosen: true}, file)
			}
		}
	}
	return g
}

// indexMethods notes a package's methods, and those by which its interfaces can tell types apart.
func (g *graph) indexMethods(pkg *load.Package) {
	for _, fn := range pkg.Funcs {
		if fn.Origin != nil && fn.Decl.Recv != nil {
			g.methods[fn.Origin.Name()] = append(g.methods[fn.Origin.Name()], fn.Origin)
		}
	}
	for _, file := range pkg.Files {
		for node := range ast.Preorder(file.Syntax) {
			if spec, ok := node.(*ast.InterfaceType); ok {
				for _, method := range spec.Methods.List {
					for _, name := range method.Names {
						g.required[types.Id(pkg.Types, name.Name)] = true
					}
				}
			}
		}
	}
}

// isObservable reports whether an interface could lead to a method.
func (g *graph) isObservable(method *types.Func) bool {
	return method.Exported() || g.required[method.Id()]
}

func (g *graph) addFile(pkg *load.Package, file *load.File, parsed *sourceFile) {
	g.files[file.Path] = parsed
	for _, def := range parsed.definitions() {
		var text, form string
		if pkg.Info != nil {
			text, form = g.fingerprints(pkg, def)
		}
		for _, name := range def.names {
			key := Key{pkg.Dir, name}
			if g.decls[key] == nil {
				g.decls[key] = &declaration{pkg: pkg, file: file, assigns: map[Key]bool{}}
			}
			if def.isOrdered() {
				g.ordered = append(g.ordered, key)
			}
			d := g.decls[key]
			d.defs, d.text, d.form = append(d.defs, def), d.text+text, d.form+form
			if c, ok := d.object(key).(*types.Const); ok {
				d.text = types.TypeString(c.Type(), (*types.Package).Name) + " " + c.Val().ExactString()
				d.form = d.text
				g.linkConstant(key, c, def)
			} else if d.isTyped() {
				g.linkUses(key, def)
			} else {
				g.linkByName(key, def)
			}
		}
	}
}

// reordered returns the things in both lists whose place among those has changed.
func reordered[T comparable](lists [2][]T) (moved []T) {
	var shared [2][]T
	for side, list := range lists {
		for _, x := range list {
			if slices.Contains(lists[1-side], x) && !slices.Contains(shared[side], x) {
				shared[side] = append(shared[side], x)
			}
		}
	}
	for i, x := range shared[New] {
		if shared[Old][i] != x {
			moved = append(moved, x)
		}
	}
	return moved
}
