package fuzz

// The work that may pass with no progress depends on what there is to gain.
const (
	forFaults work = 2_000_000
	// forSides also serves a mutant that is caught, but could be more plainly.
	forSides work = 4_000_000
	// forUnreached is for a mutant whose site no run has come to.
	forUnreached work = 10_000_000
	// forReached is enough to walk some way along a border. Each of the first few open ones adds perReached.
	forReached, perReached, maxReached work = 30_000_000, 2_000_000, 20
	// Late catches add to that, and so does each feature seen, since there is more to combine.
	perFeature, mostEarned work = 100_000, 60_000_000
)

// progress holds what had been spent at the latest gain of each kind.
type progress struct {
	// gained is for an objective, a new side or a new fault, and caught for a mutant.
	gained, caught work
	// novel is for any feature that no run had before.
	novel work
}

// goesOn starts small, and gives more only to a search that still gains.
func (h *fuzzer) goesOn(req *Request) bool {
	scaled := func(w work) work { return w * work(max(req.Effort, 1)) / work(max(req.Slowdown, 1)) }
	size := work(max(req.Size, 1))
	var patience, reached work
	earnable := mostEarned
	if h.playsScripts() {
		// A run is dear, and one story can hold a whole package's borders.
		earnable *= 1 + size/2
	}
	if h.faults != nil && req.Insists {
		patience = forFaults * (2 + size) / 2
	} else if h.faults != nil {
		patience = forFaults
	}
	for _, o := range h.objectives {
		switch {
		case o.done():
		case o.found != nil, o.isSide() && !req.Insists:
			patience = max(patience, forSides)
		case !h.met[o.site.ID] && !req.Insists:
			patience = max(patience, forUnreached*(3+size)/4)
		default:
			patience, reached = max(patience, forReached*(7+size)/8), reached+1
		}
	}
	if patience = scaled(patience + min(reached, maxReached)*perReached); reached > 0 {
		patience += min(h.progress.caught+scaled(perFeature*work(len(h.pool.slots))), scaled(earnable))
	}
	return h.spent-h.progress.gained < patience || h.spent-h.progress.novel < min(patience, scaled(forSides))
}
