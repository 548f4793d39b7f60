package solve

import (
	"encoding/binary"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
)

// answer is the result for one group of constraints.
type answer struct {
	status Status
	values []uint64 // for Sat, in the order of the query's variables
}

// cache remembers answers. A refutation holds wherever the search starts, so
// its key is the constraints alone; the others also depend on the near point.
type cache struct {
	answers     map[string]answer
	size        int
	key         []byte
	constraints int // the length of the key's first part
}

// maxCacheSize bounds the bytes kept; a full cache starts afresh.
const maxCacheSize = 16 << 20

// lookUp also prepares the key for store.
func (c *cache) lookUp(q *query.Query) (answer, bool) {
	c.key = c.key[:0]
	for _, root := range q.Roots {
		c.key = binary.LittleEndian.AppendUint32(c.key, q.Nodes[root].ID)
	}
	c.constraints = len(c.key)
	c.key = binary.LittleEndian.AppendUint32(c.key, 0) // no term's ID
	for _, v := range q.Vars {
		c.key = binary.LittleEndian.AppendUint64(c.key, q.Near[v])
	}
	q.Spend(20 + len(c.key)/16)
	if known, ok := c.answers[string(c.key[:c.constraints])]; ok {
		return known, true
	}
	known, ok := c.answers[string(c.key)]
	return known, ok
}

func (c *cache) store(a answer) {
	const entryOverhead = 64
	key := c.key
	if a.status == Unsat {
		key = key[:c.constraints]
	}
	if c.answers == nil || c.size > maxCacheSize {
		c.answers, c.size = map[string]answer{}, 0
	}
	c.answers[string(key)] = a
	c.size += entryOverhead + len(key) + 8*len(a.values)
}
