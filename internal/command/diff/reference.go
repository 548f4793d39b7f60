package diff

import (
	"cmp"
	"fmt"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// pickByReference lists the functions that a reference could stand for.
func (r *session) pickByReference() error {
	found, fits := false, false
	for _, pkg := range r.Prog.Packages {
		if pkg.Reference == nil || pkg.Cgo {
			continue
		}
		a := newVersions(pkg.Dir, r.Scope, r.Scope)
		a.reference, found = pkg.Reference, true
		for _, fn := range pkg.Funcs {
			alike := compare.SameSignature(cmp.Or(pkg.Reference.Object, pkg.Reference.Origin), cmp.Or(fn.Object, fn.Origin))
			if fn == pkg.Reference || !r.Names(fn.Name) || !alike && r.Func == nil {
				continue
			}
			if fits = true; !r.Covers(fn.Name, fn.File) {
				continue
			}
			sub := r.add(r.Entry(pkg, fn), impact.Key{Dir: pkg.Dir, Name: fn.Name})
			if sub.funcs = [2]*load.Func{pkg.Reference, fn}; !alike {
				sub.otherSignature([2]types.Object{pkg.Reference.Origin, fn.Origin})
				continue
			}
			r.groups = append(r.groups, &group{versions: a, subjects: []*subject{sub}})
			a.add(fn.Name, nil)
		}
	}
	switch {
	case len(r.Prog.Broken) > 0:
	case !found:
		return fmt.Errorf("--reference %s: no such function in the package, or in its tests; one in a package that ends in _test cannot be used", r.Reference)
	case !fits && r.Func == nil:
		return fmt.Errorf("--reference %s: no other function has its signature", r.Reference)
	}
	return nil
}
