package static

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// place is what is known of an address that is not nil.
type place struct {
	// parent is the address or slice of which it is a part, if it is one, and position says which.
	parent, position *term.Term
	// isPrivate marks a local variable that no other address leads to.
	isPrivate bool
}

// event is the last thing that happened to memory.
type event struct {
	kind    eventKind
	earlier *event
	// address and value are those of a store.
	address, value *term.Term
	// lent are the private variables that a call could change.
	lent []*term.Term
	// ways are the memories that meet, and conditions say which one a run came by.
	ways       []*event
	conditions []*term.Term
}

type eventKind uint8

const (
	unknown eventKind = iota // all of it may have changed
	called                   // all but the private variables may have
	stored
	merged
)

func (e *encoder) position(index int) *term.Term { return e.Int(term.Int64, int64(index)) }

// part returns a field or an element of a value.
func (e *encoder) part(whole, position *term.Term, sort term.Sort) *term.Term {
	return e.apply(application{name: "part", sort: sort}, whole, position)
}

// within returns the address of a field or an element.
func (e *encoder) within(parent, position *term.Term) *term.Term {
	address := e.apply(application{name: "address", sort: handle}, parent, position)
	e.places[address] = place{parent: parent, position: position}
	return address
}

// through returns a pointer that is about to be followed.
func (e *encoder) through(s *state, pointer ssa.Value) *term.Term {
	address := e.value(s, pointer)
	if _, isPlace := e.places[address]; !isPlace {
		s.need(e.Not(e.Eq(address, e.Const(handle, 0))))
	}
	return address
}

// route returns the addresses from the outermost down to one.
func (e *encoder) route(address *term.Term) (route []*term.Term) {
	for ; address != nil; address = e.places[address].parent {
		route = append(route, address)
	}
	slices.Reverse(route)
	return route
}

// forget notes that other code has run, which was given some values.
func (e *encoder) forget(s *state, args []ssa.Value) {
	s.memory = &event{kind: called, earlier: s.memory}
	for _, arg := range args {
		s.memory.lent = append(s.memory.lent, e.route(e.value(s, arg))[0])
	}
}

// staysPut reports whether an address is only read and written through, here and in the functions
// of the package that it is lent to. Nothing can then hold it once such a call has returned.
func (e *encoder) staysPut(address ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[address] {
		return true
	}
	seen[address] = true
	return !slices.ContainsFunc(*address.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.DebugRef:
			return false
		case *ssa.UnOp:
			return use.Op != token.MUL
		case *ssa.Store:
			return use.Val == address
		case *ssa.FieldAddr:
			return !e.staysPut(use, seen)
		case *ssa.IndexAddr:
			return !e.staysPut(use, seen)
		case *ssa.Call:
			callee, ok := use.Call.Value.(*ssa.Function)
			if !ok || e.word == anyWord || callee.Pkg == nil || callee.Pkg != use.Parent().Pkg || callee.Blocks == nil {
				return true
			}
			for i, arg := range use.Call.Args {
				if arg == address && !e.staysPut(callee.Params[i], seen) {
					return true
				}
			}
			return false
		}
		return true
	})
}

// reading is a load of an address after an event.
type reading struct {
	after   *event
	address *term.Term
	sort    term.Sort
}

func (e *encoder) load(after *event, address *term.Term, sort term.Sort) *term.Term {
	key := reading{after, address, sort}
	if e.loaded[key] == nil {
		if e.loaded[key] = e.recall(after, address, sort); e.loaded[key] == nil {
			e.loaded[key] = e.NewVar(sort)
		}
	}
	return e.loaded[key]
}

// recall returns what an event leaves at an address, or nil if that is not known.
func (e *encoder) recall(after *event, address *term.Term, sort term.Sort) *term.Term {
	route := e.route(address)
	switch after.kind {
	case called:
		if e.places[route[0]].isPrivate && !slices.Contains(after.lent, route[0]) {
			return e.load(after.earlier, address, sort)
		}
	case stored:
		switch at := e.places[address]; {
		case after.address == address && after.value.Sort == sort:
			return after.value
		case after.address != address && slices.Contains(route, after.address):
			return e.part(e.load(after, at.parent, handle), at.position, sort)
		case e.areApart(route, e.route(after.address)):
			return e.load(after.earlier, address, sort)
		}
	case merged:
		var values []*term.Term
		for _, way := range after.ways {
			values = append(values, e.load(way, address, sort))
		}
		return e.choose(after.conditions, values)
	}
	return nil
}

// areApart reports whether two routes are sure to end in different memory.
func (e *encoder) areApart(a, b []*term.Term) bool {
	if a[0] != b[0] {
		return e.places[a[0]].isPrivate || e.places[b[0]].isPrivate
	}
	for i := 1; i < min(len(a), len(b)); i++ {
		if x, y := e.places[a[i]].position, e.places[b[i]].position; x.IsConst() && y.IsConst() && x.Value != y.Value {
			return true
		}
	}
	return false
}

// choose returns the value whose condition holds, given that one does.
func (e *encoder) choose(conditions, values []*term.Term) *term.Term {
	chosen := values[len(values)-1]
	for i := len(values) - 2; i >= 0; i-- {
		chosen = e.Ite(conditions[i], values[i], chosen)
	}
	return chosen
}
