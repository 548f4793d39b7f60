package load

import (
	"context"
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"
)

// checkMore adds files to a root, and first loads what only they import.
func (c *checker) checkMore(ctx context.Context, u *pending, files []*ast.File) error {
	var paths []string
	for _, file := range files {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // It has been parsed.
			paths = append(paths, path)
		}
	}
	if err := c.importLate(ctx, paths); err != nil {
		return err
	}
	// With no handler the checker would stop at an error, and leave types in the package half made.
	u.config.Error, u.config.Importer = func(error) {}, importer(func(path string) (*types.Package, error) { return c.known[path], nil })
	if err := u.checker.Files(files); err != nil {
		return err
	}
	u.harnesses = append(u.harnesses, files...)
	u.noteInitialised()
	return nil
}

// importLate loads those of some packages that are not loaded yet, just as it would have at first.
func (c *checker) importLate(ctx context.Context, paths []string) error {
	var listed []*packages.Package
	var unlisted []string
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if c.pending[path] != nil {
			continue
		}
		if meta := c.listed[path]; meta != nil {
			listed = append(listed, meta)
		} else {
			unlisted = append(unlisted, path)
		}
	}
	if len(unlisted) > 0 {
		more, err := c.list(unlisted)
		if err != nil {
			return err
		}
		for meta := range packages.Postorder(more) {
			if len(meta.Errors) > 0 {
				return errors.New(meta.Errors[0].Msg)
			}
		}
		listed = append(listed, more...)
	}
	added := c.plan(listed, nil)
	err := c.checkAll(ctx, added)
	for i := 0; err != nil && i < len(added); i++ {
		// Nothing must wait for it.
		delete(c.pending, added[i].meta.PkgPath)
		c.order = c.order[:len(c.order)-1]
	}
	return err
}
