package compare

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// The most inputs of each sort that a search keeps.
const (
	maxPieces  = 2000
	maxSamples = 400
)

// plan says what a search is to do.
type plan struct {
	unit.Bound
	seeds [][]value.Value
	share float64
	// proving ends the search at the first thing that rules out a proof.
	proving bool
	// within, where set, confines the search to one path of the judged version. With
	// domainsOnly it does not ask where the outcomes differ.
	within      *run
	domainsOnly bool
}

// search is one walk over the paths of both versions together.
type search struct {
	plan
	explore.Walked
	space   *input.Space
	spaces  [2]*input.Space
	algebra *normalizer

	// pieces are the parts of the space on which the outcomes differ, or may.
	pieces []*piece
	// agreeing are inputs on which they do not, and unfollowed those that the interpreter
	// could not see to their end.
	agreeing   []sample
	unfollowed [][]value.Value
	// ended counts the inputs that both versions were followed to the end on.
	// Allowed says that some input met the directives.
	ended   int
	allowed bool
	// sound holds the paths of the judged version that some agreeing input takes.
	sound map[uint64]bool
	// sampled holds each version's paths, and blocks, that one of those in agreeing takes.
	sampled       [2]map[uint64]bool
	sampledBlocks map[*ssa.BasicBlock]bool
	// writers has, for each version, the first story in which each method changed the state unlocked.
	writers [2]map[string][]value.Value
	// encoding is that of each outcome, but for its layout.
	encoding interp.Encoding
	// inexact says why some run was not exact, and doubt why one can be no part of a proof.
	inexact, doubt reason.Reason
	// vague says that some piece may hold inputs on which the outcomes are the same, and
	// overflowed that some piece was not kept.
	vague, overflowed bool
	// assumed holds what the directives decide alike for every input that they allow.
	assumed []*term.Term

	seen    map[uint64]bool
	entered [2]map[*ssa.BasicBlock]bool
	chosen  [2]map[choice]bool
}

type sample struct {
	args  []value.Value
	hunks []*impact.Hunk
	// novel says that it is the first to run some block.
	novel bool
}

// piece is a part of the space on which each version takes one path.
type piece struct {
	args  []value.Value
	model term.Model
	// conds describe it. They are absent for an input that was found by trial.
	conds []*term.Term
	// symbolicChoices are those of each version's run.
	symbolicChoices [2][]symbolicChoice
	pairs           [][2]*term.Term
	// symptom is equal for pieces that seem to have one cause.
	symptom uint64
	path    uint64
	// seen says that the interpreter's outcomes differ, and plain by more than rounding.
	// Hidden says that the Rest agrees with the old version.
	seen, plain, hidden bool
	// inexact says that its conditions do not describe its paths in full, and sure that the
	// outcomes differ wherever they hold.
	inexact, sure bool
}

func (c *comparison) firstPlan() plan {
	return plan{Bound: c.proof.First, share: c.proof.Share, seeds: c.New.Unit.Search(c.New.Signature).Seeds}
}

func (c *comparison) search(p plan) *search {
	s := &search{plan: p, space: input.NewSpace(p.Params), algebra: newNormalizer(), sound: map[uint64]bool{}, seen: map[uint64]bool{}}
	s.encoding, s.sampledBlocks = interp.Encoding{Scope: interp.AcrossVersions, Story: c.playsSteps(), Capacities: c.capacities}, map[*ssa.BasicBlock]bool{}
	for side, v := range c.versions() {
		s.sampled[side], s.writers[side] = map[uint64]bool{}, map[string][]value.Value{}
		s.spaces[side], s.entered[side], s.chosen[side] = s.space.Through(v.params), map[*ssa.BasicBlock]bool{}, map[choice]bool{}
	}
	walk := explore.Walk{
		Space: s.space, Solver: c.New.Solver, Seeds: p.seeds, Share: p.share,
		Follow: func(args []value.Value, model term.Model) explore.Path { return c.follow(s, args, model) },
	}
	if p.Longest > 0 {
		walk.Longest = func(length *term.Term) uint64 {
			if p.Calls > 0 && length == s.space.Params[0].Var {
				return uint64(p.Calls)
			}
			return uint64(p.Longest)
		}
	}
	var err error
	s.Walked, err = walk.Run(c.ctx)
	c.err = cmp.Or(c.err, err)
	return s
}

func (s *search) partial() reason.Reason { return cmp.Or(s.inexact, s.Partial) }

// isExact reports whether every input within the bounds was followed, by runs that a proof may rest on.
func (s *search) isExact() bool { return cmp.Or(s.partial(), s.doubt) == reason.None }

// proves reports whether the outcomes are the same for every input within the search's bounds.
func (s *search) proves() bool { return s.isExact() && len(s.pieces) == 0 }

func (s *search) vet(trace *interp.Trace) {
	s.inexact, s.doubt = cmp.Or(s.inexact, trace.Stop, trace.Inexact), cmp.Or(s.doubt, trace.Doubt)
	if trace.Guessed {
		s.doubt = cmp.Or(s.doubt, reason.GuessedFormat)
	}
}

// assume hears of the decisions that came before the user's code. Those that vary are the
// branches of a directive's ||, or the type in an interface.
func (s *search) assume(conds []*term.Term) {
	if s.assumed == nil {
		s.assumed = conds
	} else {
		s.assumed = slices.DeleteFunc(s.assumed, func(cond *term.Term) bool { return !slices.Contains(conds, cond) })
	}
}
