package pin

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/story"
	"github.com/fencepost-go/fencepost/internal/testfile"
	"github.com/fencepost-go/fencepost/internal/value"
)

const (
	// maxStoryEffort bounds how many functions' worth of effort a type's cast gets, and
	// maxFuncEffort a function's.
	maxStoryEffort, maxFuncEffort = 12, 4
	// A loop of up to loopToTry rounds is unrolled to see whether some of them can go,
	// and one of up to loopToWrite reads better unrolled.
	loopToTry, loopToWrite = 12, 2
)

const (
	endlessSequences = "has more sequences of calls than any search can try"
	staged           = "depends on more than its arguments, so nothing is proved"
	unset            = "reads a variable that nothing has set"
	// fruitless is said where every story panics, or ends before the function's borders.
	fruitless = "has no story that gets to a border and ends well"
)

// whyPartial says why the stories of a cast prove nothing.
func (j *Job) whyPartial() string {
	switch {
	case j.IsType():
		return endlessSequences
	case j.Signature.World != 0:
		return cmp.Or(j.Cast.Obstacle(), staged)
	}
	return cmp.Or(j.Cast.Obstacle(), endlessSequences)
}

// WhyUntested says why a job that was explored found no row.
func (j *Job) WhyUntested() string {
	switch reason := j.Entry.Reason; {
	case j.explored.Unset && (reason == "" || reason == staged && len(j.Cast.Settings()) == 0):
		return unset
	case reason == staged, reason == endlessSequences && (j.Signature.World != 0 || j.explored.Stop == ""):
		return cmp.Or(j.Cast.Obstacle(), fruitless)
	case reason == endlessSequences:
		return j.explored.Stop
	default:
		return cmp.Or(reason, "has no outcome that a row can assert")
	}
}

// Owns reports whether a site is the target's own, and not one that it adopted.
func (t *Target) Owns(site *border.Site) bool {
	return site.Func == t.Name || slices.ContainsFunc(t.Members, func(fn *program.Func) bool { return fn.Name == site.Func })
}

// huntEffort gives a cast the effort of as many functions as it can call.
func (j *Job) huntEffort() int {
	if j.Cast == nil {
		return j.shop.Solver.Effort
	}
	if !j.IsType() {
		return j.shop.Solver.Effort * min(j.Cast.Size(), maxFuncEffort)
	}
	return j.shop.Solver.Effort * min(j.Cast.Size(), maxStoryEffort)
}

func (t *Target) tale(r *Row) *story.Tale {
	var rivals []value.Outcome
	for _, n := range sortedNeeds(r.catches) {
		rivals = append(rivals, r.catches[n].Outcome)
	}
	return t.Cast.Tell(&t.Signature, r.Args, &r.Outcome, rivals)
}

// retold returns a story as it is best written, if it then meets a need as well.
func (j *Job) retold(r *Row, n need) *Row {
	if args, ok := j.tale(r).Unrolled(loopToTry).Args(); ok {
		if flat := j.Judge(args); flat.meets(n, r.ranks[n]) {
			if flat = j.tidied(flat, n); j.tale(flat).Calls() < j.tale(r).Calls() && j.Trusts(flat) {
				r = flat
			}
		}
	}
	tale := j.tale(r).Unrolled(loopToWrite)
	for _, telling := range []*story.Tale{tale.Spread(false), tale.Spread(true), tale, j.tale(r)} {
		if args, ok := telling.Args(); ok {
			if told := j.Judge(args); told.meets(n, r.ranks[n]) && j.Trusts(told) {
				return told
			}
		}
	}
	return nil
}

// shortened returns a faulting story with its loops tidied call by call, if it is then
// shorter.
func (j *Job) shortened(args []value.Value, tidy func([]value.Value) []value.Value) []value.Value {
	tale := j.storyWitness(args)
	if tale == nil {
		return args
	}
	flat, ok := tale.Unrolled(loopToTry).Args()
	if ok {
		flat = tidy(flat)
		if shorter := j.storyWitness(flat); shorter != nil && shorter.Calls() <= tale.Calls() {
			return flat
		}
	}
	return args
}

// storyWitness returns the calls of a story, the last of which may fault.
func (j *Job) storyWitness(args []value.Value) *story.Tale {
	for steps := story.Steps(args); steps >= 0; steps-- {
		played := j.oracle.judge(story.Prefix(args, steps), nil).Outcome
		if rehearsal := j.Cast.Rehearsal(args, steps); played.End == value.Returned && story.Steps(rehearsal) > steps {
			played = j.oracle.judge(rehearsal, nil).Outcome
		}
		if played.End == value.Returned {
			return j.Cast.Tell(&j.Signature, args, &played, nil)
		}
	}
	return nil
}

func (t *Target) storyTest(rows []*Row) *testfile.Test {
	test := &testfile.Test{Name: t.Name, Prelude: t.Cast.Prelude}
	for _, r := range rows {
		test.Stories = append(test.Stories, testfile.Story{Name: r.name, Body: t.tale(r).Body})
	}
	return test
}

// ReadStories returns the arguments that play the stories of a stored test, by name.
func (t *Target) ReadStories(stored *testfile.Stored) (names []string, args [][]value.Value, err error) {
	err = stored.EachStory(t.Object.Pkg(), func(name string, parser *literal.Parser, body *ast.BlockStmt) error {
		steps, err := t.Cast.Read(&t.Signature, parser, body)
		if err != nil {
			return fmt.Errorf("story %q: %w", name, err)
		}
		names, args = append(names, name), append(args, steps)
		return nil
	})
	return names, args, err
}

// Member returns the function that a row is there for.
func (j *Job) Member(r *Row) string {
	if r.site >= 0 && int(r.site) < len(j.explorer.Sites) {
		return j.MemberFor(j.site(r.site))
	}
	return j.MemberFor(nil)
}

// MemberFor returns the function under which a site is reported.
func (t *Target) MemberFor(site *border.Site) string {
	switch {
	case t.Cast == nil:
		return t.Name
	case site != nil && t.Owns(site):
		return site.Func
	}
	return t.Members[0].Name
}

// LastCalled returns the member that a story calls last, or else the first.
func (j *Job) LastCalled(args []value.Value) string {
	if at := slices.IndexFunc(j.Members, isFunc(j.storyWitness(args).Last())); at >= 0 {
		return j.Members[at].Name
	}
	return j.MemberFor(nil)
}

// endsElsewhere reports whether a story's last call is of a function that another unit
// answers for, and that this one calls only to set things up.
func (j *Job) endsElsewhere(args []value.Value) bool {
	if j.Cast == nil {
		return false
	}
	last := j.storyWitness(args).Last()
	return !slices.ContainsFunc(j.Members, isFunc(last)) && slices.ContainsFunc(j.shop.pkg.Funcs, isFunc(last))
}

func isFunc(called *types.Func) func(*program.Func) bool {
	return func(fn *program.Func) bool {
		return called != nil && (fn.Origin == called.Origin() || fn.Object == called)
	}
}
