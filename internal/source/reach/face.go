package reach

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/construct"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Face spells out what the planning of other packages can learn from the bodies in one of the
// module's. It is made by the very steps with which packages effect, needs and construct read a function.
// Any other analysis of code that does not run must add to it.
func Face(prog *load.Program, pkg *types.Package) string {
	reader := needs.NewReader(needs.Source{Sensors: facilities.All.Sensors(), Find: prog.Declaration, IsStandard: prog.IsStandard, IsOwn: prog.IsOwn})
	var face strings.Builder
	for _, fn := range funcsOf(prog, pkg) {
		fmt.Fprint(&face, fn.FullName(), "\n", reader.Face(fn), instancesIn(prog, fn))
	}
	for _, fn := range funcsOf(prog, pkg) {
		if built, sig := prog.SSA.FuncValue(fn), fn.Signature(); sig.TypeParams().Len()+sig.RecvTypeParams().Len() == 0 {
			prog.Build(pkg)
			face.WriteString(effect.Face(prog, built))
		} else if decl, _ := prog.Declaration(fn); decl != nil {
			// Each instance may have another face.
			_ = format.Node(&face, prog.Fset, decl) // A Builder takes every write.
		}
	}
	for _, name := range pkg.Scope().Names() {
		if obj, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && !prog.IsInTests(obj.Pos()) {
			if t, ok := obj.Type().(*types.Named); ok {
				fmt.Fprintln(&face, construct.Constructors(prog, t))
			}
		}
	}
	return face.String()
}

// funcsOf returns the functions and methods in a package's own files.
func funcsOf(prog *load.Program, pkg *types.Package) (funcs []*types.Func) {
	for _, name := range pkg.Scope().Names() {
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.Func:
			funcs = append(funcs, obj)
		case *types.TypeName:
			if named, ok := obj.Type().(*types.Named); ok && !obj.IsAlias() {
				funcs = slices.AppendSeq(funcs, named.Methods())
			}
		}
	}
	return slices.DeleteFunc(funcs, func(fn *types.Func) bool {
		return prog.IsInTests(fn.Pos()) || fn.Name() == "_" || strings.HasPrefix(fn.Name(), input.HarnessStem)
	})
}

// instancesIn spells out the type arguments that a function gives to the generic code of the
// module's other packages, from which those choose what to test.
func instancesIn(prog *load.Program, fn *types.Func) (all string) {
	decl, info := prog.Declaration(fn)
	if decl == nil {
		return ""
	}
	for node := range ast.Preorder(decl) {
		name, _ := node.(*ast.Ident)
		if instance, ok := info.Instances[name]; ok && info.Uses[name].Pkg() != fn.Pkg() && prog.IsOwn(info.Uses[name].Pkg()) {
			all += fmt.Sprintln(info.Uses[name], slices.Collect(instance.TypeArgs.Types()))
		}
	}
	return all
}
