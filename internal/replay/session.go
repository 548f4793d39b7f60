package replay

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/replay/agent"
	"github.com/fencepost-go/fencepost/internal/search"
	"github.com/fencepost-go/fencepost/internal/value"
)

// ErrInit marks a package whose initialisers do not finish.
var ErrInit = errors.New("its package did not initialise")

// Session runs one function in a process of its own, which starts when it is
// needed, and again after a crash. It is for one goroutine at a time, but the
// sessions of one Binary may be used concurrently.
type Session struct {
	// Open says which fences the runs may pass.
	Open value.World

	binary *Binary
	fn     int
	link   *link
}

// Session returns a new session for the function with that index in Spec.Funcs.
func (b *Binary) Session(fn int) *Session { return &Session{binary: b, fn: fn} }

// Close ends the session's process.
func (s *Session) Close() {
	if s.link != nil {
		s.link.close()
		s.link = nil
	}
}

// Judge is search.Target.Judge, natively. The plain call is then repeated, and
// if its outcome varies, the verdict is Stopped with nothing caught.
//
// A run that kills the process or passes the time limit is not an error, and
// costs only itself. A plain one is Stopped. A shifted one is caught ByHang if
// it ran out of stack or memory, and otherwise not caught.
func (s *Session) Judge(ctx context.Context, args []value.Value, shifts []border.Shift, repeats int) (search.Verdict, error) {
	verdict, crashed, err := s.judge(ctx, args, shifts, repeats)
	if crashed != nil && len(shifts) > 0 {
		return s.judgeApart(ctx, args, shifts, repeats)
	}
	return verdict, err
}

func (s *Session) judge(ctx context.Context, args []value.Value, shifts []border.Shift, repeats int) (search.Verdict, *crash, error) {
	request := agent.Request{Judge: &agent.JudgeRequest{Args: args, Shifts: shifts, Repeats: repeats}}
	reply, err := s.ask(ctx, request, s.binary.judgeLimit)
	if crashed, ok := errors.AsType[*crash](err); ok {
		return search.Verdict{Args: args, Outcome: value.Outcome{End: value.Stopped}}, crashed, nil
	}
	return reply.Verdict, nil, err
}

// judgeApart judges shift by shift.
func (s *Session) judgeApart(ctx context.Context, args []value.Value, shifts []border.Shift, repeats int) (search.Verdict, error) {
	verdict, _, err := s.judge(ctx, args, nil, repeats)
	if err != nil || !verdict.Outcome.Assertable() {
		return verdict, err
	}
	for _, shift := range shifts {
		reach := verdict.Reach(shift.Site)
		if reach == nil {
			continue
		}
		gap, flipped := reach.Flipped(&s.binary.spec.Index.Sites[shift.Site], shift.By)
		if !flipped {
			continue
		}
		one, crashed, err := s.judge(ctx, args, []border.Shift{shift}, 0)
		if err != nil {
			return search.Verdict{}, err
		}
		if crashed != nil && crashed.hung() {
			one.Caught = []search.Catch{{Shift: shift, How: value.ByHang, Gap: gap, Outcome: value.Outcome{End: value.Hung}}}
		}
		verdict.Caught = append(verdict.Caught, one.Caught...)
	}
	return verdict, nil
}

// Hunt is search.Target.Hunt, natively. If the process dies, the error says why.
func (s *Session) Hunt(ctx context.Context, req search.HuntRequest) ([][]value.Value, error) {
	// So many shifted and broken-off runs may have spoilt the package's variables.
	defer s.Close()
	reply, err := s.ask(ctx, agent.Request{Hunt: &req}, s.binary.searchLimit*time.Duration(max(req.Effort, 1)))
	return reply.Found, err
}

// Tidy is search.Target.Tidy, natively. If the process dies, the error says why.
func (s *Session) Tidy(ctx context.Context, req search.TidyRequest) ([]value.Value, error) {
	reply, err := s.ask(ctx, agent.Request{Tidy: &req}, s.binary.searchLimit)
	return reply.Tidied, err
}

func (s *Session) ask(ctx context.Context, request agent.Request, limit time.Duration) (agent.Reply, error) {
	if err := ctx.Err(); err != nil {
		return agent.Reply{}, err
	}
	if s.link == nil {
		if err := s.open(ctx); err != nil {
			return agent.Reply{}, err
		}
	}
	request.Open = s.Open
	reply, err := s.link.exchange(ctx, request, limit)
	if err != nil {
		s.Close()
	}
	return reply, err
}

func (s *Session) open(ctx context.Context) (err error) {
	spec := &s.binary.spec
	if s.link, err = connect(&s.binary.program); err != nil {
		return err
	}
	hello := agent.Hello{Func: s.fn, Signature: spec.Funcs[s.fn].Signature, Sites: spec.Index.Sites, Dir: filepath.ToSlash(spec.Dir)}
	if _, err = s.link.exchange(ctx, hello, s.binary.searchLimit); err != nil {
		s.Close()
	}
	if crashed, ok := errors.AsType[*crash](err); ok {
		// No input is to blame for this, so it is no longer a crash.
		return fmt.Errorf("%w: %s", ErrInit, crashed.reason)
	}
	return err
}
