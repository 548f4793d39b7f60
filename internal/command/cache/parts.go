package cache

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/native/reads"
	"github.com/fencepost-go/fencepost/internal/source/reach"
)

// Parts keeps what is found for the single functions of a package. Each finding lasts as long as
// the package's outline, the premises that its finder spells out, and the bodies that it ran.
type Parts struct {
	store    *Store
	outlines *Outlines
	pkg      *packages.Package
	base     Key

	mu           sync.Mutex
	kept         map[Key]*part
	found, asked int
}

type part struct {
	Value  json.RawMessage
	Ran    *reach.Set
	Bodies Key
	Read   *Observed
}

type partsKey struct{}

// WithParts returns a context for the work on a package. Run covers all that this depends on
// but the source. The package must have an outline.
func WithParts(ctx context.Context, store *Store, outlines *Outlines, pkg *packages.Package, run Key) (context.Context, *Parts) {
	p := &Parts{store: store, outlines: outlines, pkg: pkg, base: KeyOf("parts", run, outlines.Package(pkg)), kept: map[Key]*part{}}
	return context.WithValue(ctx, partsKey{}, p), p
}

// PartsOf returns those of a context, or nil.
func PartsOf(ctx context.Context) *Parts {
	p, _ := ctx.Value(partsKey{}).(*Parts)
	return p
}

// Version names the present bodies of some functions. Premises that hold it keep a finding for
// each version, so that to undo an edit costs nothing.
func (p *Parts) Version(funcs *reach.Set) string {
	return fmt.Sprintf("%x", p.outlines.Bodies(p.pkg, funcs))
}

// Recall returns what was kept under some premises, or nil if that may not hold any more. What
// it ran and read then counts as the context's own.
func Recall[T any](ctx context.Context, p *Parts, premises string) *T {
	found, value := Get[part](p.store, KeyOf(premises, p.base)), new(T)
	holds := found != nil && p.outlines.Bodies(p.pkg, found.Ran) == found.Bodies && p.outlines.sources.Holds(found.Read) &&
		json.Unmarshal(found.Value, value) == nil
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.asked++; !holds {
		return nil
	}
	p.found++
	reach.LogOf(ctx).Add(found.Ran)
	reads.Repeat(ctx, found.Read.Set)
	return value
}

// Keep sets a finding aside, to be stored if the package's whole result is.
func Keep[T any](p *Parts, premises string, ran *reach.Set, value *T) error {
	data, err := encode(value)
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil {
		p.kept[KeyOf(premises, p.base)] = &part{Value: data, Ran: ran}
	}
	return err
}

// Count says how many findings were recalled, and how many asked for.
func (p *Parts) Count() (found, asked int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.found, p.asked
}

// Recount replaces those counts, where one finding holds many.
func (p *Parts) Recount(found, asked int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.found, p.asked = found, asked
}

// Store stores all that was kept, given what the package's runs read.
func (p *Parts) Store(read *Observed) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for key, kept := range p.kept {
		kept.Bodies, kept.Read = p.outlines.Bodies(p.pkg, kept.Ran), read
		err = errors.Join(err, Put(p.store, key, kept))
	}
	return err
}
