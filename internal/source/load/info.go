package load

import (
	"go/ast"
	"go/types"
	"maps"
)

// newInfo starts with all that some others hold.
func newInfo(others ...*types.Info) *types.Info {
	return &types.Info{
		Types:        union(others, func(info *types.Info) map[ast.Expr]types.TypeAndValue { return info.Types }),
		Defs:         union(others, func(info *types.Info) map[*ast.Ident]types.Object { return info.Defs }),
		Uses:         union(others, func(info *types.Info) map[*ast.Ident]types.Object { return info.Uses }),
		Implicits:    union(others, func(info *types.Info) map[ast.Node]types.Object { return info.Implicits }),
		Instances:    union(others, func(info *types.Info) map[*ast.Ident]types.Instance { return info.Instances }),
		Selections:   union(others, func(info *types.Info) map[*ast.SelectorExpr]*types.Selection { return info.Selections }),
		FileVersions: union(others, func(info *types.Info) map[*ast.File]string { return info.FileVersions }),
	}
}

// infoFor has room for some files from the start, since its largest maps cost more to grow than to fill.
func infoFor(files ...*ast.File) *types.Info {
	expressions, names := 0, 0
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node.(type) {
			case *ast.Ident:
				names++
			case ast.Expr:
				expressions++
			}
			return true
		})
	}
	info := newInfo()
	// About a third of all names are declared or selected, and so are no expressions.
	info.Types, info.Uses = make(map[ast.Expr]types.TypeAndValue, expressions+names*2/3), make(map[*ast.Ident]types.Object, names*4/5)
	return info
}

func union[K comparable, V any](infos []*types.Info, part func(*types.Info) map[K]V) map[K]V {
	size := 0
	for _, info := range infos {
		size += len(part(info))
	}
	all := make(map[K]V, size)
	for _, info := range infos {
		maps.Copy(all, part(info))
	}
	return all
}

// copyInfo copies what is known of some syntax.
func copyInfo(to, from *types.Info, root ast.Node) {
	for node := range ast.Preorder(root) {
		copyEntry(to.Implicits, from.Implicits, node)
		if e, ok := node.(ast.Expr); ok {
			copyEntry(to.Types, from.Types, e)
		}
		switch node := node.(type) {
		case *ast.Ident:
			copyEntry(to.Defs, from.Defs, node)
			copyEntry(to.Uses, from.Uses, node)
			copyEntry(to.Instances, from.Instances, node)
		case *ast.SelectorExpr:
			copyEntry(to.Selections, from.Selections, node)
		}
	}
}

func copyEntry[K comparable, V any](to, from map[K]V, key K) {
	if v, ok := from[key]; ok {
		to[key] = v
	}
}
