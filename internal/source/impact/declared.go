package impact

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Declared is the versions of a declaration, by Side.
type Declared struct {
	Key
	// Kind is token.ILLEGAL in a version that lacks it, and Object is nil also where there is cgo.
	Kind     [2]token.Token
	Object   [2]types.Object
	File     [2]*load.File
	Position [2]token.Position
	// Respelt says that a constant has another expression, even if its value is the same.
	Respelt bool
}

// Declared returns the declarations of a package that the change reaches, respells or gives
// other methods, in the order of the source.
func (c *Change) Declared(dir string) (all []Declared) {
	for key := range c.keys() {
		if key.Dir == dir && !isBlank(key.Name) && (c.affected[key] || c.isRespelt(key) || c.inheritsChange(key)) {
			all = append(all, c.Lookup(key))
		}
	}
	slices.SortFunc(all, func(a, b Declared) int {
		x, y := a.Position[a.Latest()], b.Position[b.Latest()]
		return cmp.Or(strings.Compare(x.Filename, y.Filename), x.Offset-y.Offset, compareKeys(a.Key, b.Key))
	})
	return all
}

// inheritsChange reports whether an exported type, which uses nothing that has changed, has
// another API all the same. That comes of a method that is added to a part of it, or removed.
func (c *Change) inheritsChange(key Key) bool {
	if !ast.IsExported(key.Name) || !c.is(key, token.TYPE) {
		return false
	}
	d := c.Lookup(key)
	return d.Object[Old] != nil && d.Object[New] != nil && Identical(d.Object[Old].Type(), d.Object[New].Type()) && len(c.Reshaped(d)) > 0
}

func isBlank(name string) bool { return name == "_" || strings.HasSuffix(name, "._") }

// Latest returns the newest version that has the declaration.
func (d Declared) Latest() Side {
	if d.Kind[New] == token.ILLEGAL {
		return Old
	}
	return New
}

// Lookup returns the versions of a declaration.
func (c *Change) Lookup(key Key) Declared {
	found := Declared{Key: key, Respelt: c.isRespelt(key)}
	for side, d := range c.declarations(key) {
		if d != nil {
			found.Kind[side], found.Object[side], found.File[side], found.Position[side] = d.kind(), d.object(key), d.file, d.defs[0].position(key.Name)
			if key.Name == startUp {
				found.Kind[side] = token.FUNC
			}
		}
	}
	return found
}

// DeclaredIn lists what one of the Removed packages declared. It has no objects.
func (p *Plan) DeclaredIn(pkg *packages.Package) (all []Declared) {
	for _, path := range pkg.GoFiles {
		for _, def := range parse(p.Overlay, path).definitions() {
			for _, name := range def.names {
				if name != startUp && !isBlank(name) {
					all = append(all, Declared{
						Key: Key{pkg.Dir, name}, Kind: [2]token.Token{def.kind}, Position: [2]token.Position{def.position(name)},
						File: [2]*load.File{{Path: path, Syntax: def.file.syntax, Chosen: true}},
					})
				}
			}
		}
	}
	return all
}

// Reshaped returns how the API of a declared type has changed, apart from what other
// entries say: the exported types within it, and the methods that it declares, where its own
// source is as it was.
func (c *Change) Reshaped(d Declared) (found []Mismatch) {
	s := c.newAPIDiff()
	s.declared = true
	s.compare(place{}, d.Object[Old].Type(), d.Object[New].Type())
	isUnsaid := func(m Mismatch) bool { return !m.Method || !m.Type.Obj().Exported() }
	if !c.edited[d.Key] && !slices.ContainsFunc(s.found, isUnsaid) && !c.embedsEdited(d.Key) {
		return nil
	}
	return s.found
}

// embedsEdited reports whether a type is made from an unexported one that has changed.
func (c *Change) embedsEdited(key Key) bool {
	for used := range c.Reach(key) {
		if c.edited[used] && !ast.IsExported(used.Name) && c.is(used, token.TYPE) {
			return true
		}
	}
	return false
}
