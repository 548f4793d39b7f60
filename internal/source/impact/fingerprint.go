package impact

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"maps"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// fingerprints returns the text and the form of a definition that has types.
func (g *graph) fingerprints(pkg *load.Package, def definition) (text, form string) {
	resolved, numbered, locals := map[token.Pos]string{}, map[token.Pos]string{}, map[types.Object]int{}
	home := func(other *types.Package) string { return cmp.Or(g.dirs[other.Path()], other.Path()) }
	for node := range ast.Preorder(def.node) {
		name, ok := node.(*ast.Ident)
		if !ok {
			continue
		}
		// A name may come from another package by way of a dot import.
		if obj := pkg.Info.Uses[name]; obj != nil && obj.Pkg() != nil && obj.Pkg() != pkg.Types && obj.Parent() == obj.Pkg().Scope() {
			resolved[name.Pos()] = home(obj.Pkg()) + "." + name.Name
		}
		switch obj := pkg.Info.ObjectOf(name).(type) {
		case *types.PkgName:
			resolved[name.Pos()] = home(obj.Imported())
		case *types.Var:
			if obj.Kind() != types.PackageVar && !obj.IsField() {
				locals[obj] = cmp.Or(locals[obj], len(locals)+1)
				numbered[name.Pos()] = "$" + strconv.Itoa(locals[obj])
			}
		}
	}
	maps.Copy(numbered, resolved)
	implied := def.implied(pkg)
	return def.file.tokens(def.node, resolved) + implied, def.file.tokens(def.node, numbered) + implied
}

// written stands in for a declaration's text where either version has no types.
func (d *declaration) written(key Key) (text string) {
	for _, def := range d.defs {
		text += def.spelling(key.Name) + def.implied(d.pkg)
		for path := range def.file.qualified(def.node) {
			text += " " + path
		}
	}
	return text
}

// implied writes what a definition means beyond its tokens: what it embeds, and how its loops work.
func (def definition) implied(pkg *load.Package) string {
	text := strings.Join(def.embeds(), "\n")
	for node := range ast.Preorder(def.node) {
		switch node.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return fmt.Sprint(text, sharesLoopVariables(strings.TrimPrefix(cmp.Or(def.file.syntax.GoVersion, pkg.GoVersion), "go")))
		}
	}
	return text
}

// sharesLoopVariables reports whether a language version has one variable for all rounds of a loop.
func sharesLoopVariables(goVersion string) bool { return version.Compare("go"+goVersion, "go1.22") < 0 }
