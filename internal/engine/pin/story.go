package pin

import (
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

const (
	// maxStoryEffort bounds how many functions' worth of effort a type's cast gets, and
	// maxFuncEffort a function's.
	maxStoryEffort, maxFuncEffort = 12, 4
	// A loop of up to loopToTry rounds is unrolled to see whether some of them can go,
	// and one of up to loopToWrite reads better unrolled.
	loopToTry, loopToWrite = 12, 2
)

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
	return t.Cast.Tell(&t.Signature, r.Args, &r.Outcome, rivals).Masked(r.mask)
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
		test.Stories = append(test.Stories, testfile.Story{Name: r.name, Width: t.widths[value.Key(r.Args...)], Body: t.tale(r).Body})
	}
	return test
}
