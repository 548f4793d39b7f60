package suite

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fencepost-go/fencepost/internal/inject/mapped"
	"github.com/fencepost-go/fencepost/internal/native/sandbox"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// maxRefusals bounds those kept of one run.
const maxRefusals = 1000

// refusal is something that the sandbox kept a run from doing.
type refusal struct {
	sandbox.Refusal
	// test is the number of the one that was running.
	test int
}

// refusalLog gathers the refusals of a run.
type refusalLog struct {
	stateFile string
	mu        sync.Mutex
	all       []refusal
}

func (l *refusalLog) add(r sandbox.Refusal) {
	header := make([]byte, mapped.Layout{}.Size())
	if file, err := os.Open(l.stateFile); err == nil {
		_, _ = io.ReadFull(file, header)
		_ = file.Close()
	}
	entry := refusal{r, int(mapped.Layout{}.View(header).Current.Load())}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.all) < maxRefusals && !slices.Contains(l.all, entry) {
		l.all = append(l.all, entry)
	}
}

// noteRefusals gives an outcome its refusals. The tests pass in spite of the usual
// ones, so only another can be a mutant's doing.
func (s *suite) noteRefusals(p *plan, out *outcome, log *refusalLog) {
	log.mu.Lock()
	out.refusals = slices.Clone(log.all)
	log.mu.Unlock()
	for _, r := range out.refusals {
		if len(p.moves) == 0 && out.passed() {
			s.usual.Store(r.Refusal, true)
		} else if _, usual := s.usual.Load(r.Refusal); !usual && out.strayed == nil && len(p.moves) > 0 {
			out.strayed = &r.Refusal
		}
	}
	// Landlock alone tells no one.
	if len(p.moves) > 0 && !out.passed() && sandbox.ConfinesWrites() && !sandbox.Notices() && bytes.Contains(out.output, []byte("permission denied")) {
		out.strayed = &sandbox.Refusal{Kind: sandbox.Write, Target: "a file outside its folder"}
	}
}

// inCopyIfNeeded runs a mutant that wrote in the package's folder again in a copy of it,
// where the tests pass there unmutated.
func (s *suite) inCopyIfNeeded(ctx context.Context, p plan, out *outcome) (*outcome, error) {
	if p.inCopy || out.strayed == nil || out.strayed.Kind != sandbox.Write {
		return out, nil
	}
	if dir, _ := filepath.EvalSymlinks(s.Package.Dir); !isWithin(out.strayed.Target, dir) {
		return out, nil
	}
	control := s.limited(p.only)
	control.inCopy, p.inCopy = true, true
	if plain, err := s.run(ctx, control); err != nil || !plain.passed() {
		return out, err
	}
	return s.run(ctx, p)
}

// attempt is the reason for a refusal.
func attempt(r sandbox.Refusal) reason.Reason {
	if r.Kind == sandbox.Connect {
		return reason.RefusedNetwork.Of(r.String())
	}
	return reason.Refused.Of(r.String())
}

// doubt says why a run shows nothing of its mutant, if the sandbox had a part in it.
func (o *outcome) doubt() reason.Reason {
	if o.strayed == nil {
		return reason.None
	}
	return reason.Confined.Because(attempt(*o.strayed))
}

// whyConfined says why a test fails confined and passes otherwise.
func (s *suite) whyConfined(out *outcome, t *test) reason.Reason {
	switch at := slices.IndexFunc(out.refusals, func(r refusal) bool { return r.test == t.number }); {
	case len(out.refusals) > 0:
		return attempt(out.refusals[max(at, 0)].Refusal)
	case s.inCopy:
		return reason.FailsInCopy
	}
	return reason.NeedsWrites
}

// nameOffline names the tests that passed without a network that they asked for, as by skipping.
func (s *suite) nameOffline(out *outcome) {
	for _, t := range s.tests {
		if at := slices.IndexFunc(out.refusals, func(r refusal) bool { return r.test == t.number && r.Kind == sandbox.Connect }); at >= 0 {
			s.warn("%s %s, and passes without it, but may test less", t.name, attempt(out.refusals[at].Refusal).Text())
		}
	}
}
