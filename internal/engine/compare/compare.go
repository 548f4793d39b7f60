// Package compare says whether two versions of a function behave alike, after Howden's
// "Reliability of the Path Analysis Testing Strategy" (1976).
//
// Both versions run on one space of symbolic inputs. The decisions of the two runs together
// describe a part of the intersection of their path domains, and a last decision asks whether
// the outcomes differ there. A search walks the tree of those parts. If it closes, with every
// run exact and no outcome in question, the versions are the same. Where it finds nothing and
// proves nothing, inputs are fuzzed, and then the proof is tried for short inputs.
//
// Outcomes are not all that a caller can tell. A run that locks in another way, or shares other
// memory, gets a Mismatch, which rules out a proof. So does a limit that the change moves beyond
// the reach of short inputs, unless a long one shows the difference.
//
// The interpreter only proposes witnesses: each is confirmed on both compiled versions. It
// also explains them. One version is steered along the other's path, and if the outcomes then
// agree the fault is in a domain, and not in a computation.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/flow"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// Version is one side of a comparison.
type Version struct {
	// Target interprets it. Object is the function as its callers know it.
	explore.Target
	Object *types.Func
	// Body is the function without the harness of its directives.
	Body *ssa.Function
	Unit unit.Unit
	// Reached holds the functions that the change can reach, among those that it can call.
	Reached []*ssa.Function
	// Natively runs an input under the compiler, where that is safe.
	Natively func(args []value.Value) fuzz.Verdict
	// BorderInputs returns inputs on the borders of some sites.
	BorderInputs func(sites []*border.Site) [][]value.Value
	Hints        func() fuzz.Hints

	side impact.Side
	view
}

// Pair is two versions to compare.
type Pair struct {
	Old, New *Version
	Mapping  *Mapping
	// Hunks are those that the function can reach.
	Hunks []*impact.Hunk
	// Judged is the version that is taken for the faulty one.
	Judged impact.Side
	Options
	// Rest, where set, is a third version with the whole of a change, of which New has a part.
	// Its signature is that of the other two.
	Rest *Version
	// AllHunks are those between Old and Rest.
	AllHunks []*impact.Hunk
	// Rejects reports whether a witness is no good, as where its source would mean something
	// else in each version. It may be nil.
	Rejects func(*Witness) bool
}

// Options vary one comparison.
type Options struct {
	// Brief asks for one witness, with no explanation.
	Brief bool
	// KnownMismatch says that some state is known on which there is a Mismatch. No native run would show
	// that, so a proof within bounds must leave no limit unreached.
	KnownMismatch bool
	// IgnoresNilPanics makes no Mismatch where both versions panic on a nil pointer or map, and adds a bound for that.
	IgnoresNilPanics bool
}

// Result is what a comparison found.
type Result struct {
	// Same says that the versions are proved to behave alike, for inputs within Bounds.
	Same   bool
	Bounds []string
	// Overlooks says that a caller might tell them apart all the same, by something that is no
	// part of an outcome: spare capacity, the sign of a NaN, or the message of a run-time panic.
	Overlooks bool
	// Differences has an entry for each cause.
	Differences []*Difference
	// Partial says why not every path was explored exactly. Reason says why there is no
	// verdict, and Tried what was done for one.
	Partial, Reason reason.Reason
	Tried           []string
	// Suspicious says that the reason is a sign of a difference, and not only a lack of proof.
	Suspicious bool
	// Stalled is an input on which only one version finished.
	Stalled *Witness
	// Mismatch rules out a proof, and is no difference that a test could show.
	Mismatch *Mismatch
	// Hidden is an input on which New differs from Old but Rest does not. Independent says
	// that there is proved to be none.
	Hidden      *Witness
	Independent bool
	// HiddenBy are the hunks that Hidden runs through in Rest.
	HiddenBy []*impact.Hunk
}

// Witness is an input, with what the compiled versions make of it. Its fields are by impact.Side.
type Witness struct {
	Args     [2][]value.Value
	Outcomes [2]value.Outcome

	shared []value.Value
}

// Difference is the witnesses that have one cause.
type Difference struct {
	*Witness
	Kind report.ErrorKind
	// Hunks are the changes that its witness ran through, the likeliest cause first.
	Hunks []*impact.Hunk
	// At is the condition that went the other way, if one did and the new version has it.
	At token.Position
	// Testing says whether one test a path would catch it, and Proved that this is no guess.
	Testing report.PathTesting
	Proved  bool
	Region  report.Region

	pieces []*piece
}

// comparison is the work on one pair.
type comparison struct {
	Pair
	ctx    context.Context
	proof  unit.Proof
	result Result
	// err is the first failure of a solver, or the end of the context.
	err error
	// nilReceiver says that the versions differ on a receiver that neither expects.
	// IgnoredNil says that IgnoresNilPanics has had an effect.
	nilReceiver, ignoredNil bool
	// unconfirmed says why an input on which the versions seemed to differ is no witness.
	unconfirmed reason.Reason
	touching    map[*ssa.BasicBlock][]*impact.Hunk
	texts       map[ssa.Instruction]string
	// capacities is for interp.Encoding.
	capacities map[string]bool
}

// Compare compares the versions.
func (p Pair) Compare(ctx context.Context) (*Result, error) {
	c := &comparison{Pair: p, ctx: ctx, touching: map[*ssa.BasicBlock][]*impact.Hunk{}, texts: map[ssa.Instruction]string{}}
	c.Old.side, c.Old.view, c.New.side, c.New.view = impact.Old, p.Mapping.views[impact.Old], impact.New, p.Mapping.views[impact.New]
	if c.Rest != nil {
		c.Rest.side, c.Rest.view = impact.New, c.New.view
	}
	c.result.Overlooks = c.Mapping.hasHiddenParts()
	c.proof = c.New.Unit.Proof(&c.Mapping.Signature)
	c.findCapacities()
	s := c.search(c.firstPlan())
	c.result.Partial = s.partial()
	c.tried(min(s.Paths, s.ended), "path", "of the two versions together")
	c.explain(s, s.pieces)
	if !c.found() {
		c.explain(s, c.crossCheck(s))
	}
	if !c.found() && (!s.proves() || !c.isUnbounded(s)) {
		c.explain(s, c.fuzz(s))
	} else if c.found() && !c.Brief && s.partial() != reason.None && slices.ContainsFunc(c.Hunks, c.isUnblamed) {
		// A search that was cut short may not have come to the other changes.
		c.explain(s, c.witnessesAmong(append(c.borderInputs(c.New), c.withLiterals(s)...)))
	}
	if !c.found() {
		c.conclude(s)
	}
	if c.Rest != nil && c.found() {
		c.findHidden(s)
	}
	return &c.result, cmp.Or(c.err, ctx.Err())
}

// findCapacities works out which capacities count. A story runs the code that depends on them.
func (c *comparison) findCapacities() {
	c.capacities = map[string]bool{}
	for _, v := range c.versions() {
		if c.result.Overlooks && !c.playsSteps() {
			for name, counts := range flow.Capacities(v.Machine.Program(), v.Body) {
				c.capacities[name] = c.capacities[name] || counts
			}
		}
	}
}

// playsSteps reports whether an input is a list of calls, of which any search tries only so many.
func (c *comparison) playsSteps() bool { return c.proof.First.Calls > 0 }

// isUnbounded reports whether a search left out no input for being too long.
func (c *comparison) isUnbounded(s *search) bool { return !s.Bounded && !c.playsSteps() }

func (c *comparison) found() bool { return len(c.result.Differences) > 0 }

func (c *comparison) isUnblamed(h *impact.Hunk) bool {
	return !slices.ContainsFunc(c.result.Differences, func(d *Difference) bool { return d.cause() == h })
}

func (c *comparison) versions() [2]*Version { return [2]*Version{c.Old, c.New} }

// tried notes some work that has found no difference.
func (c *comparison) tried(n int, noun, where string) {
	if n > 1 {
		noun += "s"
	}
	if n > 0 {
		c.result.Tried = append(c.result.Tried, fmt.Sprint(n, " ", noun, " ", where))
	}
}
