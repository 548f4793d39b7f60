package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"sync"
)

// sourceFile is one file of a package that has source.
type sourceFile struct {
	token *token.File
	// content is nil for a file that cannot change, which is read again.
	content []byte
	// syntax is whole in a root, and elsewhere what trimOutline leaves.
	syntax *ast.File
	// objects are those of namesOf, and tables the values that only DataOf reads.
	objects []types.Object
	tables  map[token.Pos]table

	// mu guards the rest, which is made on demand. An outline's whole goes once there is SSA.
	mu           sync.Mutex
	whole        *whole
	declarations map[types.Object]*declaration
}

func (f *sourceFile) text() []byte {
	if f.content != nil {
		return f.content
	}
	content, err := os.ReadFile(f.token.Name())
	if err != nil || len(content) != f.token.Size() {
		panic(f.token.Name() + " has changed during the run")
	}
	return content
}

// whole is a file with all its bodies, and their types.
type whole struct {
	syntax *ast.File
	info   *types.Info
	// values holds each function's declaration and each variable's initialiser, by where it is named.
	values map[token.Pos]ast.Node
}

func newWhole(syntax *ast.File, info *types.Info) *whole {
	w := &whole{syntax, info, map[token.Pos]ast.Node{}}
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			w.values[fn.Name.Pos()] = fn
		}
	}
	for _, spec := range variablesOf(syntax) {
		for i := 0; i < len(spec.Names) && len(spec.Values) > 0; i++ {
			w.values[spec.Names[i].Pos()] = spec.Values[min(i, len(spec.Values)-1)]
		}
	}
	return w
}

func variablesOf(file *ast.File) (specs []*ast.ValueSpec) {
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		for i := 0; ok && group.Tok == token.VAR && i < len(group.Specs); i++ {
			specs = append(specs, group.Specs[i].(*ast.ValueSpec))
		}
	}
	return specs
}

// fileAt returns the one of a package's own files that holds a position, or nil.
func (u *pending) fileAt(pos token.Pos) *sourceFile {
	for _, f := range u.files {
		if f.token.Base() <= int(pos) && int(pos) <= f.token.Base()+f.token.Size() {
			return f
		}
	}
	return nil
}

// find returns the declaration of a function, or the initialiser of a variable, or nil if it has
// no source. It goes by position, which an instance shares with its generic.
func (c *checker) find(obj types.Object) (ast.Node, *types.Info) {
	u := c.pending[obj.Pkg().Path()]
	if u == nil {
		return nil, nil
	}
	f := u.fileAt(obj.Pos())
	if f == nil || !u.fromSource {
		return nil, nil
	}
	w := c.wholeOf(u, f)
	return w.values[obj.Pos()], w.info
}

func (c *checker) wholeOf(u *pending, f *sourceFile) *whole {
	f.mu.Lock()
	defer f.mu.Unlock()
	return c.wholeOfLocked(u, f)
}

func (c *checker) wholeOfLocked(u *pending, f *sourceFile) *whole {
	if f.whole == nil && u.root {
		f.whole = newWhole(f.syntax, u.info)
	} else if f.whole == nil {
		f.whole = c.readWhole(u, f, token.NoPos)
	}
	return f.whole
}

// readWhole checks a file of an outline in full, but for all the tables other than one. The first
// element of each stays, to show its type.
func (c *checker) readWhole(u *pending, f *sourceFile, wanted token.Pos) *whole {
	var unread []span
	for name, t := range f.tables {
		if name != wanted {
			unread = append(unread, t.rest)
		}
	}
	var info *types.Info
	syntax, err := parseAgain(f.token, blanked(f.text(), unread))
	if err == nil {
		info = infoFor(syntax)
		err = c.checkAgain(c.config(u), u.types, syntax, f.objects, info)
	}
	if err != nil {
		panic(fmt.Sprintf("the compiler accepted %s, but it may have been edited since: %v", u.meta.PkgPath, err))
	}
	return newWhole(syntax, info)
}

// checkAgain type-checks a file whose objects a package already has. The checker is shown blank
// names, so that it declares nothing, and each use of a name finds the object that others know.
func (c *checker) checkAgain(config *types.Config, pkg *types.Package, syntax *ast.File, objects []types.Object, info *types.Info) error {
	names := namesOf(syntax)
	for _, name := range names {
		name.Name = "_"
	}
	for _, decl := range syntax.Decls {
		group, ok := decl.(*ast.GenDecl)
		for i := 0; ok && group.Tok == token.TYPE && i < len(group.Specs); i++ {
			// The search for cycles follows a bare name, and would expect this checker to have declared it.
			spec := group.Specs[i].(*ast.TypeSpec)
			spec.Type = &ast.ParenExpr{Lparen: spec.Type.Pos(), X: spec.Type, Rparen: spec.Type.End() - 1}
		}
	}
	c.again.Lock()
	defer c.again.Unlock()
	info.Scopes = map[ast.Node]*types.Scope{}
	err := types.NewChecker(config, c.fset, pkg, info).Files([]*ast.File{syntax})
	// The package would hold on to them all.
	for _, scope := range info.Scopes {
		*scope = types.Scope{}
	}
	info.Scopes = nil
	for i, name := range names {
		name.Name, info.Defs[name] = objects[i].Name(), objects[i]
	}
	return err
}
