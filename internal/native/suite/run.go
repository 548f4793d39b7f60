package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/mapped"
	"github.com/fencepost-go/fencepost/internal/native/reads"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/native/sandbox"
	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// The room for the paths of all functions, and for their arguments.
const pathNodes, notedCalls = 1 << 16, 1 << 14

// systemTemp is where a test makes its files once it has cleared the environment.
const systemTemp = "/tmp"

// plan is one run of the tests.
type plan struct {
	// only are the tests to run. Nil means all that are not set aside.
	only  []*test
	moves []mutation
	// limits have no fuel in a run that records, which watches every site.
	limits limits
	// inCopy runs the tests in a copy of their folder, and open does not confine them.
	inCopy, open bool
	// inTemp lets them write in systemTemp.
	inTemp bool
	// binary is one to run in place of the suite's. A plain one has no probes, and runs the tests set aside too.
	binary string
	plain  bool
	// trend watches every site, to show whether the run is getting anywhere.
	trend bool
}

func (p *plan) records() bool { return p.limits.fuel == 0 }

// outcome is how a run went.
type outcome struct {
	// failed is empty if the run passed.
	failed []*test
	cause  Cause
	// cutOff says that one of our limits ended it, and late that it was the clock.
	cutOff, late bool
	output       []byte
	elapsed      time.Duration
	// state is not set if the run is from a history.
	state mapped.State
	moved map[border.ID]movedSite
	// wrote says that the run changed the copy that it was in.
	wrote bool
	// strayed is the first of the refusals that only its moves bring about.
	refusals []refusal
	strayed  *sandbox.Refusal
}

func (o *outcome) passed() bool { return len(o.failed) == 0 }

// movedSite is what a run did at the site of one of its moves.
type movedSite struct {
	// Changed says that the move changed a visit.
	Changed bool    `json:",omitempty"`
	Nearest samples `json:",omitempty"`
}

// movedIn sums up a site's cell in each row.
func movedIn(state *mapped.State, site border.ID) (m movedSite) {
	for row := range state.Rows {
		cell := &state.Cells[row*state.Sites+int64(site)]
		m.Changed, m.Nearest = m.Changed || cell.Changed.Load(), append(m.Nearest, visitsIn(cell)...)
	}
	return m
}

func (o *outcome) changed(site border.ID) bool { return o.moved[site].Changed }

// cleared reports whether a test ran to its end and passed.
func (o *outcome) cleared(t *test) bool {
	return o.passed() || t.number > 0 && o.state.Spans[t.number-1].Ended.Load() > 0 && !slices.Contains(o.failed, t)
}

var (
	errLate   = errors.New("the time limit passed")
	portTaken = regexp.MustCompile(`address already in use|Only one usage of each socket address`)
)

// run carries out a plan. Its error is never the tests' doing.
func (s *suite) run(ctx context.Context, p plan) (*outcome, error) {
	key := s.keyOf(&p)
	if key != "" {
		if out := s.historian.recall(key, &p, s.tests); out != nil {
			return out, ctx.Err()
		}
	}
	out, err := s.runInTurn(ctx, p)
	if err != nil {
		return nil, err
	}
	if key != "" {
		s.historian.note(key, &p, out)
	}
	return s.inCopyIfNeeded(ctx, p, out)
}

func (s *suite) runInTurn(ctx context.Context, p plan) (*outcome, error) {
	if !s.serial.Load() {
		s.turn.RLock()
		out, err := s.runNow(ctx, p)
		s.turn.RUnlock()
		if err != nil || out.passed() || !portTaken.Match(out.output) {
			return out, err
		}
		s.serial.Store(true)
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	return s.runNow(ctx, p)
}

func (s *suite) runNow(ctx context.Context, p plan) (*outcome, error) {
	release, err := s.takeCore(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	dir, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	// The binary has a name of its own in each run, by which it can find the state.
	binary := filepath.Join(dir, path.Base(s.Package.Path)+".test")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	stateFile, source := binary+mapped.Suffix, cmp.Or(p.binary, s.binary)
	refusals := &refusalLog{stateFile: stateFile}
	confinement := runner.Confinement{Temp: filepath.Join(dir, "t"), Open: p.open}
	confinement.Policy = sandbox.Policy{Writable: []string{stateFile, s.buildCache}, Network: sandbox.Loopback, Refused: refusals.add}
	if p.inTemp {
		confinement.Writable = append(confinement.Writable, systemTemp)
	}
	if s.Network {
		confinement.Network = sandbox.AnyNetwork
	}
	layout, err := s.writeState(stateFile, &p)
	if err := errors.Join(err, os.Link(source, binary), os.Mkdir(confinement.Temp, 0o700)); err != nil {
		return nil, err
	}
	cmd := exec.Command(binary, s.arguments(&p)...)
	cmd.Dir = s.Package.Dir
	out := &outcome{}
	if p.inCopy {
		m, err := s.borrowCopy()
		if err != nil {
			return nil, fmt.Errorf("copying %s: %w", s.Package.Dir, err)
		}
		defer func() { out.wrote = s.returnCopy(m) }()
		cmd.Dir, confinement.Writable = m.dir, append(confinement.Writable, m.root)
		confinement.Copy = reads.Copy{Root: m.root, Origin: m.origin}
	}
	cmd.Env = append(cmd.Environ(), mapped.Variable+"="+stateFile,
		// The race detector would wait a second at the end of every run.
		"GORACE=atexit_sleep_ms=0 "+os.Getenv("GORACE"))

	limited := ctx
	if p.limits.clock == 0 && s.flags.timeout > 0 {
		// The tests' own timer does not cover what runs before and after them.
		p.limits.clock = s.flags.timeout + time.Minute
	}
	if p.limits.clock > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeoutCause(ctx, p.limits.clock, errLate)
		defer cancel()
	}
	start := time.Now()
	output, ended := runner.Run(limited, cmd, confinement)
	out.output, out.elapsed, out.late = output, time.Since(start), errors.Is(ended, errLate)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if _, exited := errors.AsType[*exec.ExitError](ended); ended != nil && !exited && !out.late {
		return nil, fmt.Errorf("running the tests of %s: %w", s.Package.Path, ended)
	}
	memory, err := os.ReadFile(stateFile)
	if err != nil {
		return nil, err
	}
	out.state, out.moved = layout.View(memory), map[border.ID]movedSite{}
	for _, c := range p.moves {
		out.moved[c.site] = movedIn(&out.state, c.site)
	}
	if ended != nil || out.state.Stopped.Load() {
		s.blame(out, p.limits)
	}
	// An unmutated run is late only by chance.
	if len(p.moves) == 0 && out.late {
		transient.Note(ctx)
	}
	s.noteRefusals(&p, out, refusals)
	return out, nil
}

func (s *suite) writeState(name string, p *plan) (mapped.Layout, error) {
	layout := mapped.Layout{Sites: int64(len(s.sites)), Tests: int64(len(s.tests) - 1), Rows: 1}
	// The tables that a run only writes come last, and are left as a hole in the file.
	front := mapped.Layout{Sites: layout.Sites}
	if p.records() && p.only == nil {
		layout.Rows, layout.Nodes, layout.Calls = layout.Tests+1, layout.Sites+pathNodes, notedCalls
	} else if p.trend {
		// One more makes it a trend even where there is no loop.
		layout.Rows, layout.Loops = mapped.TrendRows, int64(len(s.loops)+1)
	}
	memory := make([]byte, front.Size())
	state := front.View(memory)
	state.Layout, state.Fuel, state.MaxBytes, state.MaxStack = layout, p.limits.fuel, p.limits.bytes, p.limits.stack
	state.First = s.Package.Sites.First
	for i := range state.Moves {
		state.Moves[i].Watched = p.records() || p.trend
	}
	for _, c := range p.moves {
		state.Moves[c.site] = c.move
	}
	return layout, errors.Join(os.WriteFile(name, memory, 0o600), os.Truncate(name, layout.Size()))
}

func (s *suite) arguments(p *plan) []string {
	var others, aside []string
	for _, t := range s.tests[1:] {
		if s.whyAside(t) != reason.None && !p.plain {
			aside = append(aside, t.name)
		} else if p.only != nil && !slices.Contains(p.only, t) {
			others = append(others, t.name)
		}
	}
	// A limited run has no timer of its own, which would hide a deadlock from Go.
	mode := "-test.failfast"
	if p.records() {
		mode = "-test.timeout=" + s.flags.timeout.String()
	}
	return slices.Concat([]string{"-test.paniconexit0", mode}, s.flags.selecting(names(p.only), others, aside), s.flags.binary)
}
