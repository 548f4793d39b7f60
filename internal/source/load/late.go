package load

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"
)

// pendingOf returns a package that is being loaded, or nil.
func (c *checker) pendingOf(path string) *pending {
	for _, u := range c.order[len(c.byPath):] {
		c.byPath[u.meta.PkgPath] = u
	}
	return c.byPath[path]
}

// checkMore adds files to a root, and first reads the export data of what only they import.
func (c *checker) checkMore(u *pending, files []*ast.File) error {
	var missing []string
	for _, file := range files {
		for _, spec := range file.Imports {
			if path, _ := strconv.Unquote(spec.Path.Value); c.pendingOf(path) == nil {
				missing = append(missing, path)
			}
		}
	}
	if err := c.importLate(missing); err != nil {
		return err
	}
	// With no handler the checker would stop at an error, and leave types in the package half made.
	u.config.Error, u.config.Importer = func(error) {}, importer(func(path string) (*types.Package, error) { return c.known[path], nil })
	if err := u.checker.Files(files); err != nil {
		return err
	}
	u.harnesses = append(u.harnesses, files...)
	return nil
}

func (c *checker) importLate(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	listed, err := c.list(paths)
	for meta := range packages.Postorder(listed) {
		if c.standard[meta.PkgPath] = isJudged(meta); len(meta.Errors) > 0 {
			return errors.New(meta.Errors[0].Msg)
		}
	}
	for _, meta := range listed {
		u := &pending{meta: meta}
		if err := c.check(u); err != nil {
			return err
		}
		c.order = append(c.order, u)
	}
	return err
}

// find returns the declaration of a function, or the initialiser of a variable, that has source.
// It goes by position, which an instance shares with its generic.
func (c *checker) find(obj types.Object) (ast.Node, *types.Info) {
	u := c.pendingOf(obj.Pkg().Path())
	if u == nil || u.info == nil {
		return nil, nil
	}
	if c.declarations[u.types] == nil {
		found := map[token.Pos]ast.Node{}
		for _, file := range u.files {
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok {
					found[fn.Name.Pos()] = fn
				}
			}
		}
		for _, initializer := range u.info.InitOrder {
			for _, v := range initializer.Lhs {
				found[v.Pos()] = initializer.Rhs
			}
		}
		c.declarations[u.types] = found
	}
	return c.declarations[u.types][obj.Pos()], u.info
}

// startUp returns what runs as a root starts: its own init functions and initialised variables
// one by one, and those of each package below it together.
func (c *checker) startUp(root *pending) (groups [][]types.Object) {
	for meta := range packages.Postorder([]*packages.Package{root.meta}) {
		u := c.pending[meta]
		if u == nil || u.info == nil || c.standard[meta.PkgPath] {
			continue
		}
		var all []types.Object
		for _, initializer := range u.info.InitOrder {
			all = append(all, initializer.Lhs[0])
		}
		for _, file := range u.files {
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && DeclaredName(fn) == "init" {
					all = append(all, u.info.Defs[fn.Name])
				}
			}
		}
		if u == root {
			groups = slices.AppendSeq(groups, slices.Chunk(all, 1))
		} else {
			groups = append(groups, all)
		}
	}
	return groups
}
