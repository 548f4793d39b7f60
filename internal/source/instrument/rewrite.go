package instrument

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// Rewrite returns the new content of each file that needs a probe in a search, by its
// name. The files have the fences, and import the injected packages from under root.
func (x *Index) Rewrite(root string, fences Fences) map[string][]byte {
	prefix := x.FreeName("fencepostProbe")
	rewritten := map[string][]byte{}
	for _, f := range x.files {
		r, fenced := &rewriter{file: f, first: x.First, prefix: prefix}, fences.byStatement(f)
		yields := f.yields()
		r.at = func(site *located) string { return fmt.Sprint(r.key(site)) }
		f.inspect(f.syntax, func(n ast.Node, stack []ast.Node) {
			r.fence(n, fenced[n])
			r.tick(n, stack)
			r.yield(n, stack, yields[n])
			r.orderMap(n)
			r.visit(n, stack)
		})
		r.finish(root+"/monitor", rewritten)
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

// rewriter instruments one file, for either recorder.
type rewriter struct {
	*file
	edits
	// first is the first key of the file's package.
	first border.Key
	// prefix begins every name that is inserted.
	prefix string
	// at returns the recorder's Site for a site, as a probe's argument.
	at func(site *located) string
	// allocationFree says that the user's tests will run, and may count allocations.
	allocationFree bool
	// methods are what withOperands has gathered for the present site.
	methods string
	// infers says that code which needs no generics now calls a generic probe.
	infers bool
}

func (r *rewriter) key(site *located) border.Key { return r.first + border.Key(site.ID) }

// code formats inserted code, in which $ stands for package probe, and $Run for its recorder.
func (r *rewriter) code(format string, args ...any) string {
	return fmt.Sprintf(strings.ReplaceAll(format, "$", r.prefix), args...)
}

// finish adds the file to those rewritten, if it has changed.
func (r *rewriter) finish(recorderPath string, rewritten map[string][]byte) {
	if len(r.edits) == 0 {
		return
	}
	for _, imported := range [][2]string{{r.code("$"), recorderPath + "/probe"}, {r.code("$Run"), recorderPath}} {
		if slices.ContainsFunc(r.edits, func(e edit) bool { return strings.Contains(e.text, imported[0]+".") }) {
			r.follow(r.syntax.Name, fmt.Sprintf("; import %s %q", imported[0], imported[1]))
		}
	}
	content := r.apply(r.file)
	if r.infers {
		content = r.allowGenerics(content)
	}
	rewritten[r.tokens.Name()] = content
}

// visit gives a node the probes and guards that both recorders need.
func (r *rewriter) visit(n ast.Node, stack []ast.Node) {
	for _, site := range slices.Backward(r.sites[n]) {
		for _, op := range slices.Backward(operators) {
			if mutants := site.MutantsOf(op.name); op.rewrite != nil && (len(mutants) > 0 || op == site.foundBy) {
				op.rewrite(r, site, mutants)
			}
		}
	}
	switch n := n.(type) {
	case *ast.BranchStmt:
		if n.Tok == token.GOTO && r.object(n.Label).Pos() < n.Pos() {
			r.insert(n.Pos(), r.code("$Run.Round(%d);", r.first))
		}
	case *ast.CallExpr:
		r.guardCall(n)
	case *ast.BinaryExpr:
		r.guardJoin(n, stack[len(stack)-1])
	case *ast.AssignStmt:
		r.guardGrowth(n, stack[len(stack)-1])
	}
}

// tick makes the body of a function or loop burn a search's fuel.
func (r *rewriter) tick(n ast.Node, stack []ast.Node) {
	if body, ok := n.(*ast.BlockStmt); ok {
		switch stack[len(stack)-1].(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			r.insert(body.Lbrace+1, r.code("$Run.Enter(%d);", r.first))
		case *ast.ForStmt, *ast.RangeStmt:
			r.insert(body.Lbrace+1, r.code("$Run.Round(%d);", r.first))
		}
	}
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
