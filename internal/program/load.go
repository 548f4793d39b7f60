package program

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/shift"
)

// Config says what to load.
type Config struct {
	// Dir is where the go command runs. Empty means the current folder.
	Dir string
	// Patterns are go patterns or .go files.
	Patterns []string
	Tags     string
	// StandIns is the source of Program.StandIns, one file with no imports.
	StandIns string
}

// Load loads the packages that the patterns name. Where they do not compile,
// the error holds the compiler's message.
func Load(ctx context.Context, cfg Config) (*Program, error) {
	patterns, chosen, err := resolveFiles(cfg.Dir, cfg.Patterns)
	if err != nil {
		return nil, err
	}
	roots, err := list(ctx, cfg, patterns)
	if err != nil {
		return nil, err
	}
	c := newChecker(roots)
	if err := c.checkAll(ctx); err != nil {
		return nil, err
	}
	p := &Program{
		Fset: c.fset, Sizes: roots[0].TypesSizes, standard: c.standard,
		sourced: map[*types.Package]bool{}, embedded: map[*types.Var]bool{},
		SSA: ssa.NewProgram(c.fset, ssa.InstantiateGenerics|ssa.BareInits),
	}
	standIns, err := c.checkStandIns(cfg.StandIns)
	if err != nil {
		return nil, err
	}
	p.StandIns = p.create(standIns)
	for _, u := range c.order {
		p.create(u)
	}
	for _, pkg := range c.known {
		if p.SSA.Package(pkg) == nil {
			p.SSA.CreatePackage(pkg, nil, nil, true)
		}
	}
	for _, root := range roots {
		pkg, err := p.describe(c.units[root], chosen)
		if err == nil && pkg.Cgo {
			pkg.Sites, err = c.cgoSites(c.units[root])
		}
		if err != nil {
			return nil, err
		}
		p.Packages = append(p.Packages, pkg)
	}
	return p, nil
}

// resolveFiles replaces each .go file by its folder, since a file seldom
// compiles without the rest of its package.
func resolveFiles(dir string, args []string) (patterns []string, chosen map[string][]string, err error) {
	chosen = map[string][]string{}
	for _, arg := range args {
		path := arg
		if !filepath.IsAbs(path) {
			if path, err = filepath.Abs(filepath.Join(dir, arg)); err != nil {
				return nil, nil, err
			}
		}
		info, err := os.Stat(path)
		switch {
		case !strings.HasSuffix(arg, ".go") || err == nil && info.IsDir():
			patterns = append(patterns, arg)
		case err != nil:
			return nil, nil, fmt.Errorf("%s: no such file", arg)
		case strings.HasSuffix(arg, "_test.go"):
			return nil, nil, fmt.Errorf("%s is a test file: name the file that it tests", arg)
		default:
			patterns = append(patterns, filepath.Dir(path))
			chosen[filepath.Dir(path)] = append(chosen[filepath.Dir(path)], path)
		}
	}
	return patterns, chosen, nil
}

func list(ctx context.Context, cfg Config, patterns []string) ([]*packages.Package, error) {
	request := &packages.Config{
		Context: ctx, Dir: cfg.Dir,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles | packages.NeedImports |
			packages.NeedDeps | packages.NeedExportFile | packages.NeedModule | packages.NeedTypesSizes,
	}
	if cfg.Tags != "" {
		request.BuildFlags = []string{"-tags=" + cfg.Tags}
	}
	roots, err := packages.Load(request, patterns...)
	if err != nil {
		return nil, err
	}
	var messages []string
	for pkg := range packages.Postorder(roots) {
		for _, problem := range pkg.Errors {
			message := strings.TrimSpace(strings.TrimPrefix(problem.Error(), "-: "))
			if !slices.Contains(messages, message) {
				messages = append(messages, message)
			}
		}
	}
	if len(messages) > 0 {
		return nil, errors.New(strings.Join(messages, "\n"))
	}
	roots = slices.DeleteFunc(roots, func(pkg *packages.Package) bool { return len(pkg.GoFiles) == 0 })
	if len(roots) == 0 {
		return nil, fmt.Errorf("no Go packages match %s", strings.Join(cfg.Patterns, " "))
	}
	for _, root := range roots {
		if root.Module == nil || !root.Module.Main {
			return nil, fmt.Errorf("package %s is not in the module here: run fencepost inside the module that holds it", root.PkgPath)
		}
	}
	slices.SortFunc(roots, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	return roots, nil
}

func (p *Program) create(u *unit) *ssa.Package {
	if u.info == nil {
		return p.SSA.CreatePackage(u.types, nil, nil, true)
	}
	p.sourced[u.types] = true
	if u.meta != nil && u.meta.Imports["embed"] != nil {
		p.findEmbedded(u)
	}
	return p.SSA.CreatePackage(u.types, u.files, u.info, true)
}

// findEmbedded goes by type, since the comments of dependencies are not parsed.
func (p *Program) findEmbedded(u *unit) {
	for _, name := range u.types.Scope().Names() {
		if v, ok := u.types.Scope().Lookup(name).(*types.Var); ok {
			p.embedded[v] = slices.Contains([]string{"string", "[]byte", "[]uint8"}, v.Type().Underlying().String())
		}
	}
	for _, initializer := range u.info.InitOrder {
		for _, v := range initializer.Lhs {
			delete(p.embedded, v)
		}
	}
}

func (p *Program) describe(u *unit, chosen map[string][]string) (*Package, error) {
	meta := u.meta
	pkg := &Package{
		Path: meta.PkgPath, Name: meta.Name, Dir: meta.Dir, Cgo: u.info == nil,
		ModulePath: meta.Module.Path, ModuleDir: meta.Module.Dir, GoVersion: meta.Module.GoVersion,
	}
	if !pkg.Cgo {
		pkg.Types, pkg.Info, pkg.SSA = u.types, u.info, p.SSA.Package(u.types)
		pkg.Sites = shift.Find(shift.Source{Fset: p.Fset, Files: u.files, Content: u.content, Pkg: u.types, Info: u.info})
	}
	for i, syntax := range u.files {
		path := meta.GoFiles[i]
		file := &File{Path: path, Syntax: syntax, Chosen: chosen[pkg.Dir] == nil || slices.Contains(chosen[pkg.Dir], path)}
		pkg.Files = append(pkg.Files, file)
		pkg.addFuncs(file)
	}
	entries, err := os.ReadDir(pkg.Dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") && !entry.IsDir() {
			pkg.TestFiles = append(pkg.TestFiles, filepath.Join(pkg.Dir, entry.Name()))
		}
	}
	return pkg, err
}

func (pkg *Package) addFuncs(file *File) {
	for _, decl := range file.Syntax.Decls {
		decl, ok := decl.(*ast.FuncDecl)
		if !ok || decl.Body == nil {
			continue
		}
		fn := &Func{Name: decl.Name.Name, File: file, Decl: decl}
		if fn.Name == "_" || decl.Recv == nil && (fn.Name == "init" || fn.Name == "main" && pkg.Name == "main") {
			continue
		}
		if !pkg.Cgo {
			fn.Object = pkg.Info.Defs[decl.Name].(*types.Func)
			fn.Name = NameOf(pkg.SSA.Prog.FuncValue(fn.Object))
		} else if decl.Recv != nil {
			fn.Name = firstIdent(decl.Recv.List[0].Type) + "." + fn.Name
		}
		pkg.Funcs = append(pkg.Funcs, fn)
	}
}

func firstIdent(expr ast.Expr) string {
	for node := range ast.Preorder(expr) {
		if ident, ok := node.(*ast.Ident); ok {
			return ident.Name
		}
	}
	return ""
}
