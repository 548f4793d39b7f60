package testfile

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// maxRefits bounds the rounds of edits, each of which can uncover the need for another.
const maxRefits = 24

// Today is the code that stored tests are to be fitted to.
type Today struct {
	Package *types.Package
	// Successors gives what some functions and types have become, by their last names of old.
	Successors map[string]types.Object
	// Declared holds the names that the package's other test files declare.
	Declared map[string]bool
	// IsSource reports whether an object is in the module's own source.
	IsSource func(types.Object) bool
	// Used holds what the source of the code under test names.
	Used map[types.Object]bool
	// Borders gives the text of each function's borders, by its last name.
	Borders map[string][]string
	// Stubs are those that the test would have.
	Stubs []*story.Stub
}

// refitter makes one round of edits. It may guess, since the rows are then replayed: a wrong
// guess shows as a change, and is never approved unseen.
type refitter struct {
	Today
	*checked
	file  *File
	roots []ast.Node
	// subject is what the test is of, and table its layout. Either may be nil.
	subject types.Object
	table   *layout
	edits   []edit
	// renames gives the new name of each old one, and spare the columns that the call has lost.
	renames map[string]string
	spare   []string
}

// Refit returns the test as it would be written for today's names and signatures, and lists
// the names that it replaced. It returns the test itself if that fits as it is. The subject is
// the function or type that the test is now of, which has the name given.
func (s *Stored) Refit(today Today, name string, subject types.Object) (_ *Stored, renames []string) {
	replaced := map[string]string{}
	s = s.restubbed(today)
	if name != s.Name {
		today.Successors = maps.Clone(today.Successors)
		today.Successors[s.Name[strings.LastIndex(s.Name, ".")+1:]] = subject
	}
	for range maxRefits {
		r := &refitter{Today: today, file: s.file, roots: []ast.Node{s.decl}, subject: subject, renames: replaced}
		if r.table, _ = layoutOf(s); s.HasFuzz() {
			r.roots = append(r.roots, s.fuzz)
		}
		for _, stub := range s.stubs() {
			for _, decl := range s.file.stubs[stub] {
				r.roots = append(r.roots, decl)
			}
		}
		var next *Stored
		if r.run() {
			next = s.revised(r.edits...)
		}
		// A constant may fit a new type where its column does not.
		isMisfit := func(tb *storyTable) bool { return today.Package != nil && s.file.misfit(today, tb.loop) != "" }
		if next == nil && slices.ContainsFunc(s.storyTables(), isMisfit) || next != nil && next.countCellUses() < s.countCellUses() {
			next = s.unfolded(true)
		}
		if next == nil || next == s {
			break
		}
		s, next.spare = next, slices.Concat(s.spare, r.spare)
	}
	if name != s.Name {
		s = new(*s)
		s.Name = name
	}
	for _, old := range slices.Sorted(maps.Keys(replaced)) {
		renames = append(renames, old+" is now "+replaced[old])
	}
	return s, renames
}

// RefitExtras returns the file's extras, with the names of the successors in place of the old.
func (f *File) RefitExtras(today Today) []Extra {
	for range maxRefits {
		r := &refitter{Today: today, file: f, renames: map[string]string{}}
		for _, extra := range f.Extras() {
			if extra.IsCode() {
				r.roots = append(r.roots, extra.decl)
			}
		}
		if len(r.roots) == 0 || !r.run() || f.revised(r.edits...) == nil {
			break
		}
		f = f.revised(r.edits...)
	}
	return f.Extras()
}

// Misfit returns the first thing in a row or story that today's package has no place for, or "".
func (s *Stored) Misfit(today Today, row int) string {
	o := s.outline()
	return o.file.misfit(today, o.rows[row])
}

func (f *File) misfit(today Today, node ast.Node) string {
	for _, problem := range f.check(today.Package).problems {
		name, isUndefined := strings.CutPrefix(problem.Msg, "undefined: ")
		if node.Pos() <= problem.Pos && problem.Pos < node.End() && !problem.Soft && (!isUndefined || !today.Declared[name]) {
			line, _, _ := strings.Cut(problem.Msg, "\n")
			return line
		}
	}
	return ""
}

// run reports whether it found anything to edit. Names come first, since the rest goes by types.
func (r *refitter) run() bool {
	if r.Package == nil {
		return false
	}
	r.checked = r.file.check(r.Package)
	for _, rule := range []func(node ast.Node, stack []ast.Node){r.unqualify, r.succeed, r.rename, r.realign, r.reassign, r.retypeResults} {
		for _, root := range r.roots {
			ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
				rule(node, stack)
				return true
			})
		}
		if len(r.edits) > 0 {
			return true
		}
	}
	return false
}

// unqualify drops the name of the package that a test has moved into.
func (r *refitter) unqualify(node ast.Node, _ []ast.Node) {
	if selector, ok := node.(*ast.SelectorExpr); ok && r.file.imports[types.ExprString(selector.X)] == r.Package.Path() {
		r.edits = append(r.edits, replacing(selector, selector.Sel.Name))
	}
}

// succeed puts a successor in place of the name of a function or type that is gone.
func (r *refitter) succeed(node ast.Node, stack []ast.Node) {
	switch node := node.(type) {
	case *ast.Ident:
		if heir, ok := r.Successors[node.Name].(*types.TypeName); ok && r.isUnknown(node) && !isMember(node, stack) {
			r.edits = append(r.edits, replacing(node, r.nameOf(heir)))
		}
	case *ast.CallExpr:
		name, owner := callee(node)
		if name == nil {
			return
		}
		_, isBuiltin := r.Uses[name].(*types.Builtin)
		heir, ok := r.Successors[name.Name].(*types.Func)
		isOwnCall := r.table != nil && node == r.table.call
		// A receiver whose type is gone hides that its method is.
		isHidden := isOwnCall && owner != nil && r.typeOf(owner) == nil && (heir == nil || heir.Name() != name.Name || heir.Signature().Recv() == nil)
		if ok && (isBuiltin || isHidden || r.isUnknown(name)) {
			r.recall(node, heir, heir.Signature())
		}
	}
}

// nameOf writes the name of a member of a package, which it imports if need be.
func (r *refitter) nameOf(object types.Object) string {
	return strings.TrimPrefix(r.qualifier(object.Pkg())+"."+object.Name(), ".")
}

func (r *refitter) qualifier(pkg *types.Package) string {
	if pkg == r.Package {
		return ""
	}
	name := literal.Unused(pkg.Name(), func(name string) bool { return cmp.Or(r.file.imports[name], pkg.Path()) != pkg.Path() })
	if add := r.file.importing(name, pkg.Path()); r.file.imports[name] == "" && !slices.Contains(r.edits, add) {
		r.edits = append(r.edits, add)
	}
	return name
}
