package load

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// create adds a package to the SSA, with no function built.
func (p *Program) create(u *pending) *ssa.Package {
	if u.info == nil {
		return p.SSA.CreatePackage(u.types, nil, nil, true)
	}
	p.sourced[u.types] = u
	// The program keeps the last that it is given for a package.
	for _, player := range u.players {
		player.create(p, u)
	}
	created := p.SSA.CreatePackage(u.types, slices.Concat(u.syntax(), u.harnesses), u.info, true)
	u.checker = nil
	return created
}

// Body returns a function's blocks, building its package on first use. It is
// nil for a function in assembly, or in a package without source.
func (p *Program) Body(fn *ssa.Function) []*ssa.BasicBlock {
	if pkg := Owner(fn); pkg != nil {
		p.Build(pkg)
	}
	return fn.Blocks
}

// Syntax is that of a function. Package ssa may have been left only its name.
func (p *Program) Syntax(fn *ssa.Function) ast.Node {
	if decl, ok := fn.Syntax().(*ast.FuncDecl); ok && decl.Body == nil {
		whole, _ := p.checker.find(fn.Object())
		return whole
	}
	return fn.Syntax()
}

// Declaration returns that of a function, or the initialiser of a variable, or nil if it has no source.
func (p *Program) Declaration(obj types.Object) (ast.Node, *types.Info) { return p.checker.find(obj) }

// Method returns the function that a method of a concrete type stands for, or nil.
func (p *Program) Method(method *types.Selection) *ssa.Function {
	p.building.RLock()
	defer p.building.RUnlock()
	return p.SSA.MethodValue(method)
}

// Build builds a package's functions, if it has source. Package ssa must not be asked to, since
// most packages are outlines until then.
func (p *Program) Build(pkg *types.Package) {
	u := p.sourced[pkg]
	if u == nil {
		return
	}
	u.built.Do(func() {
		if u.isOutline() {
			defer p.complete(u)()
		}
		p.build(p.SSA.Package(pkg))
	})
}

// Build builds the package's functions.
func (pkg *Package) Build() { pkg.prog.Build(pkg.Types) }

func (p *Program) build(pkg *ssa.Package) {
	p.building.RLock()
	defer p.building.RUnlock()
	pkg.Build()
}

// complete puts an outline's bodies and values into the syntax that package ssa holds. They take
// many times the room of their source, so it returns a function to take them out again.
func (p *Program) complete(u *pending) (undo func()) {
	trimmed := *u.info
	infos := []*types.Info{&trimmed}
	var emptied []*ast.FuncDecl
	for _, f := range u.files {
		w := p.checker.wholeOf(u, f)
		infos = append(infos, w.info)
		for i, decl := range f.syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && !isGeneric(fn) {
				full := w.syntax.Decls[i].(*ast.FuncDecl)
				fn.Recv, fn.Type, fn.Body, emptied = full.Recv, full.Type, full.Body, append(emptied, fn)
			}
		}
	}
	info := newInfo(infos...)
	info.InitOrder = p.checker.initializers(u, info)
	p.setInfo(u, *info)
	return func() {
		trimmed.Defs, trimmed.FileVersions = genericDefs(u, &trimmed), nil
		p.setInfo(u, trimmed)
		for _, fn := range emptied {
			emptyFunc(fn)
		}
		for _, f := range u.files {
			f.mu.Lock()
			f.whole, f.syntax = nil, nil
			f.mu.Unlock()
		}
	}
}

// genericDefs leaves out the package-level names, which nothing looks up once there is SSA.
func genericDefs(u *pending, info *types.Info) map[*ast.Ident]types.Object {
	kept := newInfo()
	for _, f := range u.files {
		for _, decl := range f.syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && isGeneric(fn) {
				copyInfo(kept, info, fn)
			}
		}
	}
	return kept.Defs
}

// setInfo waits until no instance of a generic function is being built, from any package.
func (p *Program) setInfo(u *pending, info types.Info) {
	p.building.Lock()
	defer p.building.Unlock()
	*u.info = info
}
