package runner

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/protocol"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

// Session runs one function in a process of its own, which starts when it is
// needed, and again after a crash. It is for one goroutine at a time, but the
// sessions of one Binary may be used concurrently.
type Session struct {
	// Open says which fences the runs may pass.
	Open value.World
	// Held limits the inputs of Fuzz and Shrink.
	Held fuzz.Held
	// Effect is the first side effect that a call was seen to have.
	Effect protocol.Effect

	binary    *Binary
	fn        int
	numbering border.Numbering
	sites     []border.Site
	conn      *connection
}

// Session returns a new session for the function with that index in Spec.Funcs.
func (b *Binary) Session(fn int) *Session {
	s := &Session{binary: b, fn: fn}
	s.numbering, s.sites = instrument.Join(append([]*instrument.Index{b.spec.Index}, b.spec.Funcs[fn].Reaches...)...)
	return s
}

// Close ends the session's process.
func (s *Session) Close() {
	if s.conn != nil {
		s.conn.close()
		s.conn = nil
	}
}

// Fuzz is fuzz.Target.Fuzz, natively. If the process dies, the error says why.
func (s *Session) Fuzz(ctx context.Context, req fuzz.Request) ([][]value.Value, error) {
	reply, err := s.ask(ctx, protocol.Request{Fuzz: &req}, s.binary.searchLimit*time.Duration(max(req.Effort, 1)*max(req.Size, 1)))
	s.Effect = cmp.Or(s.Effect, reply.Effect)
	return reply.Found, err
}

// Shrink is fuzz.Target.Shrink, natively. If the process dies, the error says why.
func (s *Session) Shrink(ctx context.Context, req fuzz.ShrinkRequest) ([]value.Value, error) {
	reply, err := s.ask(ctx, protocol.Request{Shrink: &req}, s.binary.searchLimit)
	return reply.Shrunk, err
}

func (s *Session) ask(ctx context.Context, request protocol.Request, limit time.Duration) (protocol.Reply, error) {
	if err := ctx.Err(); err != nil {
		return protocol.Reply{}, err
	}
	if s.conn == nil {
		if err := s.open(ctx); err != nil {
			return protocol.Reply{}, err
		}
	}
	request.Open, request.Held = s.Open, s.Held
	reply, err := s.conn.exchange(ctx, request, limit)
	if refusal := s.conn.refused.Load(); err == nil && refusal != nil {
		// The agent does not know that a run failed for this, so nothing that it found holds.
		reply, err = protocol.Reply{}, &crash{reason: "it tried to " + refusal.String(), refused: true}
	}
	if err != nil || reply.Spoiled {
		s.Close()
	}
	return reply, err
}

func (s *Session) open(ctx context.Context) (err error) {
	defer debuglog.Phase(ctx, "start a process")()
	spec := &s.binary.spec
	if s.conn, err = connect(ctx, &s.binary.program); err != nil {
		return err
	}
	hello := protocol.Hello{Func: s.fn, Signature: spec.Funcs[s.fn].Signature, Numbering: s.numbering, Sites: s.sites, Dir: filepath.ToSlash(spec.Dir)}
	if _, err = s.conn.exchange(ctx, hello, s.binary.searchLimit); err != nil {
		s.Close()
	}
	if crashed, ok := errors.AsType[*crash](err); ok {
		// No input is to blame for this, so it is no longer a crash.
		return reason.Error{Reason: reason.Uninitialised.Of(crashed.reason)}
	}
	return err
}
