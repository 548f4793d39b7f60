package agent

import (
	"math/bits"
	"runtime/metrics"
)

const (
	allocationRuns = 32
	// leastAllocation is far above the error in the runtime's count.
	leastAllocation = allocationRuns * 128 << 10
)

var allocations = []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}

// heavyAllocation reports, every so many runs, that they allocated a great deal, as a compressor in
// another package does. It rounds to a power of four, so that a search comes out the same
// although the count is rough.
func (s *subject) heavyAllocation() int64 {
	// A story in a subtest pays for its requests as it goes.
	if s.runs.Load()%allocationRuns != 0 || s.signature.World != 0 {
		return 0
	}
	metrics.Read(allocations)
	before := s.allocated
	if s.allocated = allocations[0].Value.Uint64(); before == 0 || s.allocated-before < leastAllocation {
		return 0
	}
	return 1 << (bits.Len64(s.allocated-before) &^ 1)
}
