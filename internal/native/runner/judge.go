package runner

import (
	"cmp"
	"context"
	"errors"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/protocol"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Judge is fuzz.Target.Judge, natively. The plain call is then repeated, and
// if its outcome varies, or it has a side effect, the verdict is Stopped with nothing caught.
//
// A run that kills the process or passes the time limit is not an error, and
// costs only itself. A plain one is Stopped. A mutated one is caught ByHang if
// it ran out of stack or memory, and otherwise not caught.
func (s *Session) Judge(ctx context.Context, args []value.Value, mutants []border.Mutant, repeats int) (fuzz.Verdict, error) {
	return s.verdict(ctx, protocol.JudgeRequest{Args: args, Mutants: mutants, Repeats: repeats})
}

// Screen is fuzz.Target.Screen, natively. Crashes and effects are treated as by Judge.
func (s *Session) Screen(ctx context.Context, args []value.Value, mutants []border.Mutant) (fuzz.Verdict, error) {
	return s.verdict(ctx, protocol.JudgeRequest{Args: args, Mutants: mutants, Screen: true})
}

func (s *Session) verdict(ctx context.Context, request protocol.JudgeRequest) (fuzz.Verdict, error) {
	reply, crashed, err := s.judge(ctx, request)
	switch {
	case err != nil || crashed == nil && !reply.Spoiled:
		return reply.Verdict, err
	case reply.Effect != protocol.Effect{} && s.Effect != protocol.Effect{}:
		return Stopped(request.Args), nil
	case crashed != nil && !crashed.refused && len(request.Mutants) == 0:
		return reply.Verdict, nil
	}
	return s.judgeApart(ctx, request)
}

// Stopped is the verdict on an input whose run gave no outcome.
func Stopped(args []value.Value) fuzz.Verdict {
	return fuzz.Verdict{Args: args, Outcome: value.Outcome{End: value.Stopped}}
}

func (s *Session) judge(ctx context.Context, request protocol.JudgeRequest) (protocol.Reply, *crash, error) {
	reply, err := s.ask(ctx, protocol.Request{Judge: &request}, s.binary.judgeLimit)
	if crashed, ok := errors.AsType[*crash](err); ok {
		return protocol.Reply{Verdict: Stopped(request.Args)}, crashed, nil
	}
	return reply, nil, err
}

// judgeApart judges mutant by mutant. It starts in a new process, where an effect that was a
// background goroutine's is unlikely to come again.
func (s *Session) judgeApart(ctx context.Context, request protocol.JudgeRequest) (fuzz.Verdict, error) {
	args, mutants := request.Args, request.Mutants
	plain, crashed, err := s.judge(ctx, protocol.JudgeRequest{Args: args, Repeats: request.Repeats})
	if crashed != nil && crashed.refused {
		plain.Effect.Call, plain.Spoiled = crashed.reason, true
	}
	if s.Effect = cmp.Or(s.Effect, plain.Effect); plain.Spoiled {
		return Stopped(args), err
	}
	verdict := plain.Verdict
	if err != nil || !verdict.Outcome.Assertable() {
		return verdict, err
	}
	for _, mutant := range mutants {
		reach := verdict.Reach(mutant.Site)
		if reach == nil {
			continue
		}
		gap, infects := reach.Infects(&s.sites[mutant.Site], mutant)
		if !infects {
			continue
		}
		one, crashed, err := s.judge(ctx, protocol.JudgeRequest{Args: args, Mutants: []border.Mutant{mutant}, Screen: request.Screen})
		if err != nil {
			return fuzz.Verdict{}, err
		}
		if crashed != nil && crashed.hung() {
			one.Verdict.Caught = []fuzz.Catch{{Mutant: mutant, How: value.ByHang, Gap: gap, Outcome: value.Outcome{End: value.Hung}}}
		}
		verdict.Caught = append(verdict.Caught, one.Verdict.Caught...)
	}
	return verdict, nil
}
