package unit

import (
	"cmp"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// maxTypeSize bounds how many functions' worth of search a type's stories get, and
// maxFuncSize a function's.
const maxTypeSize, maxFuncSize = 12, 4

type storyUnit struct {
	prog  *load.Program
	pkg   *load.Package
	story *load.Story
	ops   *story.Operations
}

// Story returns the unit that tests a type or function by sequences of calls.
func Story(prog *load.Program, pkg *load.Package, s *load.Story) Unit {
	return storyUnit{prog, pkg, s, s.Operations}
}

// isWorthPlaying is false for a function that names the clock or the like to no effect.
func isWorthPlaying(prog *load.Program, pkg *load.Package, s *load.Story) bool {
	return s.Operations.Purpose() != story.ForAmbience || effect.Reaches(prog, s.Members[0].Object, pkg.Callable(s.Members[0], false).Entry)
}

func (s storyUnit) Func() *load.Func      { return s.story.Func }
func (s storyUnit) Members() []*load.Func { return s.story.Members }
func (storyUnit) Geometric() bool         { return false }

// Exposes goes by the method alone, since a constructor can hand out a type that is not exported.
func (storyUnit) Exposes(member *load.Func) bool { return member.Decl.Name.IsExported() }

func (s storyUnit) Open(ensure bool, entry *report.Entry) *Survey {
	if s.story.Object == nil {
		entry.Stop(report.Partial, reason.TooManyCalls.Of(strconv.Itoa(load.MaxCalls)))
		return nil
	}
	player, err := s.pkg.Player(s.story, ensure)
	if err != nil {
		entry.Stop(report.Skipped, reason.NoPlayer.Of(err.Error()))
		return nil
	}
	opened := survey(s.prog, s.story.Func, player)
	s.ops.Refine(&opened.Signature)
	return opened
}

func (s storyUnit) Search(sig *value.Signature) Search {
	most := maxFuncSize
	if s.story.IsType() {
		most = maxTypeSize
	}
	search := Search{Seeds: s.ops.Seeds(sig), Real: s.ops.Real(sig, s.pkg.RealCalls()), Size: min(s.ops.Size(), most), Faults: true}
	search.Norm = s.ops.Norm(sig, s.pkg.RealCalls(), s.pkg.Habits())
	return search
}

func (s storyUnit) sequence(sig *value.Signature, c *Case) *story.Sequence {
	var across []*story.Sequence
	for _, other := range c.Across {
		across = append(across, s.sequence(sig, other))
	}
	return s.ops.SequenceOf(sig, c.Args, &c.Outcome, c.Rivals).Masked(c.mask).Keeping(c.kept).Across(across)
}

// Contrasts is also false for a story that gets past its border only to fail at some later condition.
func (s storyUnit) Contrasts(sig *value.Signature, c *Case) bool {
	goesFarther := len(c.Across) > 0 && slices.ContainsFunc(c.Reached, func(reach border.Reach) bool {
		return !slices.ContainsFunc(c.Across, func(other *Case) bool { return other.Reach(reach.Site) != nil })
	})
	sequence := s.sequence(sig, c)
	return sequence.Contrasts() && (!goesFarther || !sequence.Fails())
}

func (s storyUnit) IsVacuous(sig *value.Signature, c *Case) bool {
	return s.sequence(sig, c).IsVacuous()
}

// played returns the calls of an input, the last of which may fault. It is nil if none can be run.
func (s storyUnit) played(sig *value.Signature, args []value.Value, run Run) *story.Sequence {
	for steps := story.Steps(args); steps >= 0; steps-- {
		outcome := run(story.Prefix(args, steps))
		if dryRun := s.ops.DryRun(args, steps); outcome.End == value.Returned && story.Steps(dryRun) > steps {
			outcome = run(dryRun)
		}
		if outcome.End == value.Returned {
			return s.ops.SequenceOf(sig, args, &outcome, nil)
		}
	}
	return nil
}

func (s storyUnit) ShrinkLoops(sig *value.Signature, args []value.Value, run Run, shrink func([]value.Value) []value.Value) []value.Value {
	sequence := s.played(sig, args, run)
	if sequence == nil {
		return args
	}
	if flat, ok := sequence.Unrolled(loopToTry).Args(); ok {
		flat = shrink(flat)
		if shorter := s.played(sig, flat, run); shorter != nil && shorter.Calls() <= sequence.Calls() {
			return flat
		}
	}
	return args
}

// Excuses passes over the settings that have no part in the numbers at fault. A division by an
// argument is the code's fault, however the program is configured.
func (s storyUnit) Excuses(sig *value.Signature, fault Fault) bool {
	var steps []value.Value
	for i, step := range fault.Args[0].Elems {
		if !s.ops.IsSetting(step) || fault.RestsOn(0, i) {
			steps = append(steps, step)
		}
	}
	return fault.Message == story.Excused || s.ops.Excuses(sig, []value.Value{{Elems: steps}}, fault.Kind)
}

func (s storyUnit) Witness(sig *value.Signature, args []value.Value, spared value.World, run Run) literal.Witness {
	if sequence := s.played(sig, args, run); sequence != nil {
		return sequence.Without(spared).Witness()
	}
	return literal.Witness{Setup: []string{}, Imports: []string{}}
}

func (s storyUnit) LastCalled(sig *value.Signature, args []value.Value, run Run) *types.Func {
	return s.played(sig, args, run).Last()
}

// Outcome is empty, since a log is not for people.
func (storyUnit) Outcome(*value.Signature, []value.Value, *value.Outcome) string { return "" }

func (s storyUnit) WhyUnproved(sig *value.Signature) reason.Reason {
	switch {
	case s.story.IsType():
		return reason.EndlessSequences
	case sig.World != 0:
		return cmp.Or(s.ops.Obstacle(), reason.NeedsWorld)
	}
	return cmp.Or(s.ops.Obstacle(), reason.EndlessSequences)
}

func (s storyUnit) WhyUntested(sig *value.Signature, why reason.Reason, explored *explore.Result) reason.Reason {
	switch {
	case !why.Is(reason.NeedsWorld, reason.EndlessSequences):
		return whyUntested(why, explored)
	case why.Is(reason.NeedsWorld) && explored.Unset != "" && len(s.ops.Settings()) == 0:
		return whyUntested(reason.None, explored)
	case ReadsVariable(explored.Stop), why.Is(reason.EndlessSequences) && sig.World == 0 && explored.Stop != reason.None:
		return explored.Stop
	}
	return cmp.Or(s.ops.Obstacle(), reason.NoSequence)
}

// WhyUnpinned looks for what holds back one method of a type, which the others may never meet.
func (s storyUnit) WhyUnpinned(why reason.Reason, member *load.Func) reason.Reason {
	if why.Is(reason.EndlessSequences) {
		return cmp.Or(s.ops.ObstacleIn(member.Is), why)
	}
	return why
}

func (s storyUnit) Test(sig *value.Signature, cases []*Case) *testfile.Test {
	test := &testfile.Test{Name: s.story.Name, Source: s.story.File, Func: s.story.Object, Signature: sig}
	spared := value.Anywhere
	layout := testfile.Stories{Prelude: func(scope *literal.Scope, t string) []string { return s.ops.Prelude(scope, t, spared) }}
	var all []*story.Sequence
	for _, c := range cases {
		sequence := s.sequence(sig, c)
		spared &= c.Spared | sequence.Preset()
		test.Rows, all = append(test.Rows, c.row()), append(all, sequence.Without(c.Spared))
	}
	for _, sequence := range all {
		layout.Sequences = append(layout.Sequences, sequence.Checked(all))
	}
	test.Layout = layout
	return test
}

func (storyUnit) Fuzz(*value.Signature) (*testfile.Fuzz, error) {
	return nil, reason.Error{Reason: reason.FuzzOfStory}
}

func (storyUnit) Reads(test *testfile.Stored) bool { return test.IsStory() }

// Read recovers the calls, and what is checked of them. A story that the user has edited beyond reading becomes theirs.
func (s storyUnit) Read(sig *value.Signature, test *testfile.Stored, today testfile.Today) Stored {
	var written []story.Checks
	stored := Stored{Labels: test.Labels(), Review: func(place int, c *Case) Review { return s.review(sig, c, written[place]) }}
	stored.NeedsMessage = func(c *Case, rival *value.Outcome) bool { return s.sequence(sig, c).NeedsMessage(rival) }
	test.EachStory(s.pkg.Types, func(parser *literal.Parser, body *ast.BlockStmt) {
		args, checks, err := s.ops.Read(sig, parser, body)
		if place := len(stored.Rows); err != nil {
			if misfit := test.Misfit(today, place); misfit != "" {
				err = reason.Error{Reason: reason.NoLongerCompiles.Of(misfit)}
			}
			if label := &stored.Labels[place]; label.Author == testfile.Both {
				label.Author = testfile.User
			}
		}
		stored.Rows = append(stored.Rows, StoredRow{Args: args, Err: err})
		written = append(written, checks)
	})
	return stored
}

func (s storyUnit) review(sig *value.Signature, c *Case, checks story.Checks) Review {
	if c.Outcome.End != value.Returned {
		return Review{}
	}
	sequence := s.sequence(sig, c)
	caught := slices.DeleteFunc(slices.Clone(c.Caught), func(caught fuzz.Catch) bool { return !sequence.Tells(&caught.Outcome, checks) })
	review := Review{Caught: caught, Lacks: sequence.Lacks(checks), Oversteps: sequence.Oversteps(checks), OmitsMessage: sequence.OmitsMessage(checks)}
	if review.OmitsMessage {
		c.kept = checks
	}
	return review
}

// failedCheck matches what a story says when a check fails.
var failedCheck = regexp.MustCompile(`(?m)^\s*(?:\S+\.go:\d+: )?(.*?) = (.*), want (.*)`)

func (storyUnit) Failure(output string) (f Failure) {
	if match := failedCheck.FindStringSubmatch(output); match != nil {
		f.Want, f.Got = match[1]+" = "+match[3], match[1]+" = "+match[2]
	}
	return f
}

// restrict masks any part of the log.
func (s storyUnit) restrict(sig *value.Signature, c *Case, p *Portability) {
	if c.masksBinary, c.Idle = true, story.Steps(c.Args) == 0; c.Idle || c.Outcome.End != value.Returned {
		return
	}
	var why reason.Reason
	mask, ok := s.ops.Mask(c.Args, &c.Outcome, c.Elsewhere, func(v value.Value) bool {
		all := texts(nil, v)
		found := p.whyUnreliable(all, c.Args)
		if p.has(library.Encoded) && slices.ContainsFunc(all, isBinary) {
			found = reason.EncoderBytes
		}
		why = cmp.Or(found, why)
		return found != reason.None
	})
	if c.ByDisk {
		why = reason.ByDisk
	} else if len(c.Elsewhere) > 0 {
		why = reason.TimeZone
	}
	if c.mask = mask; !ok {
		c.Unportable = why
		return
	}
	var seen []fuzz.Catch
	sequence := s.sequence(sig, c)
	for _, caught := range c.Caught {
		caught.Outcome = mask.Hide(c.Outcome, caught.Outcome)
		if caught.How = sig.Compare(&c.Outcome, &caught.Outcome); caught.How == value.Same {
			p.refuse(why, caught)
		} else if sequence.CanTell(&caught.Outcome) {
			seen = append(seen, caught)
		}
	}
	if c.Caught = seen; len(mask) > 0 && len(seen) == 0 && !sequence.Shows() {
		c.Unportable = why
	}
}
