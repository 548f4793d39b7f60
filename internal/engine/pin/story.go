package pin

import (
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

const (
	// maxStoryEffort bounds how many functions' worth of effort a type's stories get, and
	// maxFuncEffort a function's.
	maxStoryEffort, maxFuncEffort = 12, 4
	// A loop of up to loopToTry rounds is unrolled to see whether some of them can go,
	// and one of up to loopToWrite reads better unrolled.
	loopToTry, loopToWrite = 12, 2
)

// fuzzEffort gives stories the effort of as many functions as they can call.
func (j *Job) fuzzEffort() int {
	if j.Operations == nil {
		return j.shared.Solver.Effort
	}
	if !j.IsType() {
		return j.shared.Solver.Effort * min(j.Operations.Size(), maxFuncEffort)
	}
	return j.shared.Solver.Effort * min(j.Operations.Size(), maxStoryEffort)
}

func (t *Target) sequence(r *Row) *story.Sequence {
	var rivals []value.Outcome
	for _, n := range sortedNeeds(r.catches) {
		rivals = append(rivals, r.catches[n].Outcome)
	}
	return t.Operations.Tell(&t.Signature, r.Args, &r.Outcome, rivals).Masked(r.mask)
}

// retold returns a story as it is best written, if it then meets a need as well.
func (j *Job) retold(r *Row, n need) *Row {
	if args, ok := j.sequence(r).Unrolled(loopToTry).Args(); ok {
		if flat := j.Judge(args); flat.meets(n, r.ranks[n]) {
			if flat = j.shrunk(flat, n); j.sequence(flat).Calls() < j.sequence(r).Calls() && j.Trusts(flat) {
				r = flat
			}
		}
	}
	sequence := j.sequence(r).Unrolled(loopToWrite)
	for _, telling := range []*story.Sequence{sequence.Spread(false), sequence.Spread(true), sequence, j.sequence(r)} {
		if args, ok := telling.Args(); ok {
			if told := j.Judge(args); told.meets(n, r.ranks[n]) && j.Trusts(told) {
				return told
			}
		}
	}
	return nil
}

// shortened returns a faulting story with its loops shrunk call by call, if it is then
// shorter.
func (j *Job) shortened(args []value.Value, shrink func([]value.Value) []value.Value) []value.Value {
	sequence := j.storyWitness(args)
	if sequence == nil {
		return args
	}
	flat, ok := sequence.Unrolled(loopToTry).Args()
	if ok {
		flat = shrink(flat)
		if shorter := j.storyWitness(flat); shorter != nil && shorter.Calls() <= sequence.Calls() {
			return flat
		}
	}
	return args
}

// storyWitness returns the calls of a story, the last of which may fault.
func (j *Job) storyWitness(args []value.Value) *story.Sequence {
	for steps := story.Steps(args); steps >= 0; steps-- {
		played := j.executor.judge(story.Prefix(args, steps), nil).Outcome
		if rehearsal := j.Operations.Rehearsal(args, steps); played.End == value.Returned && story.Steps(rehearsal) > steps {
			played = j.executor.judge(rehearsal, nil).Outcome
		}
		if played.End == value.Returned {
			return j.Operations.Tell(&j.Signature, args, &played, nil)
		}
	}
	return nil
}

func (t *Target) storyTest(rows []*Row) *testfile.Test {
	test := &testfile.Test{Name: t.Name, Prelude: t.Operations.Prelude}
	for _, r := range rows {
		test.Stories = append(test.Stories, testfile.Story{Name: r.name, Width: t.widths[value.Key(r.Args...)], Body: t.sequence(r).Body})
	}
	return test
}
