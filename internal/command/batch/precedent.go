package batch

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/reach"
)

// precedent leads to a package's last entry, whatever has since become of the bodies in other
// packages. The entry holds while those that it ran are the same, and the faces of the rest.
type precedent struct {
	Entry, Outline, Bodies, Faces cache.Key
}

func (in inputs) precedentKey() cache.Key { return cache.KeyOf("precedent", in.own, in.generated) }

// outlineOf is zero where the user's test code runs, since that may call anything.
func (c *resultCache) outlineOf(pkg *packages.Package) cache.Key {
	if _, testsRun := c.tests[pkg.PkgPath]; testsRun {
		return cache.Key{}
	}
	return c.outlines().Package(pkg)
}

// restore makes an entry that was found the precedent again, as after an edit has been undone.
func (c *resultCache) restore(in inputs, ran *reach.Set) {
	if last := cache.Get[precedent](c.entries, in.precedentKey()); ran != nil && (last == nil || last.Entry != in.key()) {
		c.stored = append(c.stored, storedEntry{in, ran})
	}
}

// candidate is an entry that holds if no face has changed.
type candidate[T any] struct {
	*entry[T]
	faces cache.Key
}

func findCandidate[T any](c *resultCache, pkg *packages.Package) *candidate[T] {
	if c == nil || !c.isKeyed(pkg) {
		return nil
	}
	last := cache.Get[precedent](c.entries, c.before[pkg.PkgPath].precedentKey())
	if last == nil || last.Outline != c.outlineOf(pkg) {
		return nil
	}
	e := cache.Get[entry[T]](c.entries, last.Entry)
	if e == nil || e.Ran == nil || c.outlines().Bodies(pkg, e.Ran) != last.Bodies || !c.sources.Holds(e.Read) {
		return nil
	}
	return &candidate[T]{e, last.Faces}
}

// spare delivers those of some packages that no edit bears on, and returns the rest. To see the
// faces of the edited ones it loads them, and it returns that scope if it has all that is left.
func (r *run[T]) spare(ctx context.Context, unknown []*packages.Package) (left []*packages.Package, s *scope.Scope, err error) {
	candidates := map[*packages.Package]*candidate[T]{}
	for _, pkg := range unknown {
		if found := findCandidate[T](r.cached, pkg); found != nil && r.accepts(pkg, found.entry) && (r.RanMore == nil || !r.RanMore(found.Findings)) {
			candidates[pkg], r.cached.sound[pkg] = found, true
		} else {
			left = append(left, pkg)
		}
	}
	// More than a wave of edited packages would not fit in memory.
	if len(candidates) == 0 || len(cutBySize(left)) > 1 {
		return unknown, nil, nil
	}
	if len(left) > 0 {
		if s, err = r.cached.quiet().open(ctx, left); err != nil {
			return unknown, nil, ctx.Err()
		}
		s.Progress, s.Omit = r.Progress, r.Omit
		// Each edited root has now compiled, and the others have before, against the same outlines.
		r.cached.opts.Compiles = len(s.Prog.Broken) == 0 && r.Shards <= 1 && r.cached.namesAllOwn()
	}
	faces, loaded := r.cached.newFaces(s), len(left)
	for _, pkg := range unknown {
		switch found := candidates[pkg]; {
		case found == nil || err != nil:
		case faces.around(pkg) != found.faces:
			left, r.cached.sound[pkg] = append(left, pkg), false
		default:
			store(r.cached, pkg.PkgPath, found.entry, false)
			err = r.deliver(found.entry, true, pkg.PkgPath)
		}
	}
	if s != nil && (err != nil || len(left) > loaded || len(s.Prog.Broken) > 0 || len(r.cached.levels(left)) > 1) {
		s.Close()
		s = nil
	}
	return left, s, err
}

// namesAllOwn reports whether the roots import none of the user's packages but each other.
func (l *listing) namesAllOwn() bool {
	for pkg := range packages.Postorder(l.roots) {
		if cache.IsOwn(pkg) && !slices.Contains(l.roots, pkg) {
			return false
		}
	}
	return true
}

// storePrecedents points to the entries that the run has stored. One that needs a face which neither
// the cache nor the scope has is left for a later call. The scope may be nil.
func (c *resultCache) storePrecedents(ctx context.Context, s *scope.Scope) {
	if c == nil || len(c.stored) == 0 {
		return
	}
	faces := c.newFaces(s)
	c.stored = slices.DeleteFunc(c.stored, func(e storedEntry) bool {
		if ctx.Err() != nil || scope.CutoffOf(ctx).Why() != reason.None {
			return true
		}
		last := precedent{Entry: e.key(), Faces: faces.around(e.pkg)}
		if last.Faces.IsZero() {
			return false
		}
		last.Outline, last.Bodies = c.outlineOf(e.pkg), c.outlines().Bodies(e.pkg, e.ran)
		if !last.Outline.IsZero() && c.read(faces.now, e.pkg).rest == e.rest {
			c.complain(cache.Put(c.entries, e.precedentKey(), &last))
		}
		return true
	})
}

// addShown adds the whole of each file that some findings give a position in. Ran has all those
// of other packages, since such a position is that of a fault.
func addShown[T any](s *scope.Scope, ran *reach.Set, findings *T) {
	text, _ := json.Marshal(findings) // What cannot be encoded is not stored.
	for _, file := range ran.Files() {
		if name, _ := json.Marshal(s.Short(file) + ":"); bytes.Contains(text, bytes.Trim(name, `"`)) {
			ran.Add(file, reach.WholeFile)
		}
	}
}
