package term

// blockSize is how many terms are allocated together.
const blockSize = 128

// store holds each distinct term once. The interpreter looks one up for nearly every
// instruction on an input. Unlike a map, this gives the collector little to scan.
type store struct {
	// blocks hold the terms in order of ID, from 1.
	blocks []*[blockSize]Term
	count  uint32
	// slots is a hash table with linear probing, at most half full. Its size is a power of two.
	slots []slot
}

// slot is free if its ID is 0.
type slot struct{ hash, id uint32 }

// intern returns the stored term that is like t, which has no ID.
func (s *store) intern(t Term) *Term {
	if 2*int(s.count) >= len(s.slots) {
		s.grow()
	}
	hash, mask := hashOf(&t), uint32(len(s.slots)-1)
	at := hash & mask
	for ; s.slots[at].id != 0; at = (at + 1) & mask {
		if s.slots[at].hash == hash {
			if known := s.term(s.slots[at].id); known.Op == t.Op && known.Sort == t.Sort && known.Value == t.Value &&
				known.A == t.A && known.B == t.B && known.C == t.C && known.Table == t.Table {
				return known
			}
		}
	}
	if s.count%blockSize == 0 {
		s.blocks = append(s.blocks, new([blockSize]Term))
	}
	s.count++
	t.ID, s.slots[at] = s.count, slot{hash, s.count}
	made := s.term(t.ID)
	*made = t
	return made
}

func (s *store) term(id uint32) *Term { return &s.blocks[(id-1)/blockSize][(id-1)%blockSize] }

func (s *store) grow() {
	old := s.slots
	s.slots = make([]slot, max(2*len(old), blockSize))
	mask := uint32(len(s.slots) - 1)
	for _, used := range old {
		if used.id == 0 {
			continue
		}
		at := used.hash & mask
		for s.slots[at].id != 0 {
			at = (at + 1) & mask
		}
		s.slots[at] = used
	}
}

// hashOf leaves out the table, since few are read at one index.
func hashOf(t *Term) uint32 {
	mix := func(hash, word uint64) uint64 { return (hash ^ hash>>32 ^ word) * 0x9e3779b97f4a7c15 }
	hash := mix(0, idOf(t.C)<<32|uint64(t.Op)<<16|uint64(t.Sort.Kind)<<8|uint64(t.Sort.Bits))
	hash = mix(mix(hash, idOf(t.A)<<32|idOf(t.B)), t.Value)
	return uint32(mix(hash, 0) >> 32)
}

func idOf(t *Term) uint64 {
	if t == nil {
		return 0
	}
	return uint64(t.ID)
}
