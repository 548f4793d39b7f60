package mapped

import (
	"sync/atomic"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// maxProbes is how many places are tried for a new node before it is given up.
const maxProbes = 32

// Node is a sequence of decisions with which calls of one function began. The
// nodes make a tree for each function. The root has the place of the function's
// first site, and the others are hashed into the places after the last site.
type Node struct {
	// key is the parent and the decision that leads from it, and 0 in a free place.
	key atomic.Uint64
	// resting counts the calls that came here and made no further decision.
	resting atomic.Int64
	// calls counts, in a root, the distinct calls that were noted.
	calls atomic.Int64
	// full says that a child found no place.
	full atomic.Bool
}

// Path is where one call is in its function's tree: a node's place plus 1, or 0
// where it is not followed.
type Path uint32

// Enter begins a call of the function whose first site is given.
func Enter(site border.Key) Path {
	first, ok := idOf(site)
	if !ok || state.Nodes == nil {
		return 0
	}
	state.Nodes[first].resting.Add(1)
	return Path(first + 1)
}

// step follows a decision.
func (p *Path) step(id border.ID, holds bool) {
	from := &state.Nodes[*p-1]
	if *p = state.child(*p, border.Side{Site: id, Holds: holds}, true); *p == 0 {
		from.full.Store(true)
	} else {
		state.Nodes[*p-1].resting.Add(1)
	}
	from.resting.Add(-1)
}

// child returns where a decision leads, or 0.
func (s *State) child(parent Path, side border.Side, create bool) Path {
	key := uint64(parent)<<32 | uint64(side.Site)<<1
	if side.Holds {
		key++
	}
	room := uint64(len(s.Nodes)) - uint64(s.Sites)
	// The multiplier is 2^64 over the golden ratio, which scatters near keys.
	place := (key * 0x9e3779b97f4a7c15 >> 32) * room >> 32
	for range maxProbes {
		node := &s.Nodes[uint64(s.Sites)+place]
		if create && node.key.Load() == 0 {
			node.key.CompareAndSwap(0, key)
		}
		if node.key.Load() == key {
			return Path(uint64(s.Sites) + place + 1)
		}
		if place++; place == room {
			place = 0
		}
	}
	return 0
}

// Entered reports whether a call of the function whose first site is given made
// just these decisions. It is not known where the tree ran out of room.
func (s *State) Entered(first border.ID, sides []border.Side) (entered, known bool) {
	at := Path(first + 1)
	for _, side := range sides {
		next := s.child(at, side, false)
		if next == 0 {
			return false, !s.Nodes[at-1].full.Load()
		}
		at = next
	}
	return s.Nodes[at-1].resting.Load() > 0, true
}
