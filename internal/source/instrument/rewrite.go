package instrument

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Rewrite returns the new content of each file that needs a probe, by its name.
// The files import package probe by the given path, and have the fences.
func (x *Index) Rewrite(probeImportPath string, fences Fences) map[string][]byte {
	probe := x.FreeName("fencepostProbe")
	rewritten := map[string][]byte{}
	for _, f := range x.files {
		r := newRewriter(f, probe)
		r.fences = fences.byStatement(f)
		f.inspect(f.syntax, r.visit)
		r.finish(probeImportPath, rewritten)
	}
	return rewritten
}

// FreeName returns a name that begins with stem and is no part of any in the
// package, so that it is also safe as a prefix.
func (x *Index) FreeName(stem string) string { return freeName(stem, x.files) }

func freeName(stem string, files []*file) string {
	for slices.ContainsFunc(files, func(f *file) bool { return bytes.Contains(f.content, []byte(stem)) }) {
		stem += "X"
	}
	return stem
}

// rewriter instruments one file.
type rewriter struct {
	*file
	edits
	// probe is the name under which package probe is imported.
	probe string
	// cases are apart from the other sites, since case min(a, b) is one of each.
	sites, cases map[ast.Node]*border.Site
	// traced marks the sites that extend their function's path. It is nil unless
	// the probes are those of package gauge.
	traced map[border.ID]bool
	// loops gathers those of all the package's files, for package gauge.
	loops *[]Exit
	// fences gives what the statements that need one may use.
	fences map[ast.Node]value.World
	// infers says that code which needs no generics now calls a generic probe.
	infers bool
}

func newRewriter(f *file, probe string) *rewriter {
	r := &rewriter{file: f, probe: probe, sites: map[ast.Node]*border.Site{}, cases: map[ast.Node]*border.Site{}}
	for _, d := range f.decisions {
		if d.site.Form == border.Case {
			r.cases[d.node] = &d.site
		} else {
			r.sites[d.node] = &d.site
		}
	}
	return r
}

// finish adds the file to those rewritten, if it has changed.
func (r *rewriter) finish(importPath string, rewritten map[string][]byte) {
	if len(r.edits) > 0 {
		r.follow(r.syntax.Name, fmt.Sprintf("; import %s %q", r.probe, importPath))
		content := r.apply(r.file)
		if r.infers {
			content = r.allowGenerics(content)
		}
		rewritten[r.tokens.Name()] = content
	}
}

// which returns the arguments that tell a probe where it is.
func (r *rewriter) which(site *border.Site) string {
	switch {
	case r.traced == nil:
		return r.code("%d,", site.ID)
	case r.traced[site.ID]:
		return r.code("&$Path, %d,", site.ID)
	default:
		return r.code("$.NoPath, %d,", site.ID)
	}
}

// code formats inserted code, in which $ stands for package probe.
func (r *rewriter) code(format string, args ...any) string {
	return strings.ReplaceAll(fmt.Sprintf(format, args...), "$", r.probe)
}

func (r *rewriter) visit(n ast.Node, stack []ast.Node) {
	r.fence(n)
	if site := r.sites[n]; site != nil && site.Form.Rounds() {
		r.staircase(n, site)
	} else if site != nil {
		r.site(n.(ast.Expr), site)
	}
	switch n := n.(type) {
	case *ast.SwitchStmt:
		r.taggedSwitch(n)
	case *ast.BlockStmt:
		r.tick(n, stack)
	case *ast.BranchStmt:
		if n.Tok == token.GOTO && r.object(n.Label).Pos() < n.Pos() {
			r.insert(n.Pos(), r.code("$.Round();"))
		}
	case *ast.CallExpr:
		r.guardCall(n)
	case *ast.BinaryExpr:
		r.guardJoin(n, stack[len(stack)-1])
	case *ast.AssignStmt:
		r.guardGrowth(n, stack[len(stack)-1])
	}
}

func (r *rewriter) tick(body *ast.BlockStmt, stack []ast.Node) {
	switch stack[len(stack)-1].(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		// Package gauge limits the stack instead, which leaves functions inlinable.
		if r.traced == nil {
			r.insert(body.Lbrace+1, r.code("$.Enter();"))
		}
	case *ast.ForStmt, *ast.RangeStmt:
		if r.traced == nil {
			r.insert(body.Lbrace+1, r.code("$.Round();"))
		} else {
			r.gaugeLoop(body, stack)
		}
	}
}

// site instruments any decision but a Case, which is done with its switch.
func (r *rewriter) site(e ast.Expr, site *border.Site) {
	form := site.Form
	if r.traced != nil && (form == border.Comparison || form == border.Condition) {
		r.bypass(e, site)
	}
	if r.traced != nil && form == border.Comparison && site.Operands == border.Strings && !site.IsBorder() {
		// In string(b) == s the compiler makes no copy, and a test may count on that.
		form = border.Condition
	}
	switch form {
	case border.Comparison:
		binary := e.(*ast.BinaryExpr)
		r.wrap(binary, r.comparer(site, binary.X), fmt.Sprintf(") %s 0", site.Op))
		r.widen(binary.X)
		r.replace(binary.OpPos, binary.OpPos+token.Pos(len(binary.Op.String())), ",")
		r.widen(binary.Y)
	case border.Min, border.Max:
		r.extremum(e.(*ast.CallExpr), site)
	case border.Call, border.ThreeWay:
		r.ordering(e.(*ast.CallExpr), site)
	case border.Condition:
		r.wrap(e, r.code("($.Condition(%s $.Bool(", r.which(site)), ")) != 0)")
	}
}

func (r *rewriter) extremum(call *ast.CallExpr, site *border.Site) {
	builtin := r.builtin(call)
	if site.Operands.IsInteger() {
		r.replace(call.Fun.Pos(), call.Fun.End(), r.code("$.%s", exported(builtin)))
		r.insert(call.Lparen+1, r.which(site))
		return
	}
	if r.infers = true; builtin != "" {
		r.replace(call.Fun.Pos(), call.Fun.End(), r.code("$.Float%s", exported(builtin)))
	}
	r.insert(call.Lparen+1, r.code("$.Choices(%s %d,", r.which(site), site.Op))
	r.follow(call, ")")
}

// taggedSwitch turns switch init; x { case y: } into
//
//	switch init; { default: switch tag := x; { case Compare(tag, y) == 0: } }
//
// The outer switch keeps the label and the scope of init, and is a terminating
// statement exactly where the original is.
func (r *rewriter) taggedSwitch(s *ast.SwitchStmt) {
	if !r.comparesCases(s) {
		return
	}
	r.follow(s, "}")
	r.wrap(s.Tag, r.code("{ default: switch $Tag :="), ";")
	r.widen(s.Tag)
	for _, e := range caseValues(s) {
		if site := r.cases[e]; site != nil {
			r.wrap(e, r.comparer(site, s.Tag)+r.code("$Tag,"), ") == 0")
		} else {
			r.insert(e.Pos(), r.code("$Tag =="))
		}
		r.widen(e)
	}
}

var comparers = [...]string{
	border.Signed: "CompareSigned", border.Unsigned: "CompareUnsigned",
	border.Float32: "CompareFloat32", border.Float64: "CompareFloat64",
	border.Strings: "CompareStrings",
}

// comparer returns the call that visits a site, up to its operands x and y.
func (r *rewriter) comparer(site *border.Site, x ast.Expr) string {
	if r.typeParam(x) != nil {
		return r.code("$.Compare(%s %d,", r.which(site), site.Op)
	}
	return r.code("$.%s(%s %d,", comparers[site.Operands], r.which(site), site.Op)
}

// widen converts an operand to the type that its probe takes. It goes by way of
// its own type, which an untyped shift such as 1<<n takes from its context.
func (r *rewriter) widen(e ast.Expr) {
	if r.typeParam(e) != nil {
		return
	}
	switch operandsOf(r.basic(e)) {
	case border.Signed:
		r.wrap(e, r.code("$.Int64("), ")")
	case border.Unsigned:
		r.wrap(e, r.code("$.Uint64("), ")")
	}
	r.convert(e)
}

// convert converts an expression to its underlying type.
func (r *rewriter) convert(e ast.Expr) {
	r.wrap(e, r.code("$.%s(", exported(r.basic(e).Name())), ")")
}

func exported(name string) string { return strings.ToUpper(name[:1]) + name[1:] }
