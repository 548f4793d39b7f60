package runner

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/fencepost-go/fencepost/internal/debuglog"
)

// A build waits for a member that is slow to come only as long as is worth it: for worthWaiting
// times the group's longest build since anyone came or went, within these bounds.
const (
	worthWaiting = 10
	leastWait    = 5 * time.Second
	mostWait     = time.Minute
)

// Group is some packages whose builds wait for each other, and are then linked as one.
//
// A build is made once every member is waiting or has left. Which builds go together then does
// not depend on timing, so the next run finds all that was compiled in the go command's cache.
type Group struct {
	// build makes what it can of some orders of one kind.
	build func([]*order)

	mu sync.Mutex
	// absent counts the members that are still to join, and busy those that have, and are not waiting.
	absent, busy int
	waiting      []*order
	isBuilding   bool
	longest      time.Duration
	// since is when the present wait began, and overdue ends it.
	since   time.Time
	overdue *time.Timer
}

// NewGroup returns a group that so many members are to join.
func NewGroup(members int) *Group { return &Group{build: buildJointly, absent: members} }

// Turn is a member's share of the processor.
type Turn interface {
	// Yield gives it up, as a build begins to wait.
	Yield()
	// Await takes it again, for a build that has to be made alone after all.
	Await(ctx context.Context)
}

// member is how the builds of a context wait.
type member struct {
	*Group
	Turn
}

type memberKey struct{}

// Join returns a context in which [Build] and [RunTests] wait for the other members. Leave
// must be called when it will ask for no more.
func (g *Group) Join(ctx context.Context, turn Turn) (_ context.Context, leave func()) {
	// The time that it was absent is not held against it.
	g.change(func() { g.absent, g.busy, g.since = g.absent-1, g.busy+1, time.Now() })
	return context.WithValue(ctx, memberKey{}, member{g, turn}), func() { g.change(func() { g.busy-- }) }
}

// InGroup reports whether a context's builds wait for others. It must then ask for one at a time.
func InGroup(ctx context.Context) bool { return ctx.Value(memberKey{}) != nil }

// order is a build that waits in a group.
type order struct {
	*testBuild
	ctx context.Context
	// program is where its binary is to be, and isBuilt says that it is, once done is closed.
	program *program
	isBuilt bool
	done    chan struct{}
}

// buildInGroup reports whether it has made the program, together with others.
func (b *testBuild) buildInGroup(ctx context.Context, p *program) bool {
	m, isMember := ctx.Value(memberKey{}).(member)
	if !isMember || !b.grouped {
		return false
	}
	defer debuglog.Phase(ctx, "wait for the group")()
	own := &order{testBuild: b, ctx: ctx, program: p, done: make(chan struct{})}
	m.change(func() {
		if len(m.waiting) == 0 {
			m.since = time.Now()
		}
		m.waiting, m.busy = append(m.waiting, own), m.busy-1
	})
	m.Yield()
	defer context.AfterFunc(ctx, func() { m.change(func() { m.withdraw(own) }) })()
	if <-own.done; !own.isBuilt {
		m.Await(ctx)
	}
	return own.isBuilt
}

func (g *Group) withdraw(o *order) {
	if at := slices.Index(g.waiting, o); at >= 0 {
		g.waiting, g.busy = slices.Delete(g.waiting, at, at+1), g.busy+1
		close(o.done)
	}
}

// change makes a change under the lock, and then starts the next build or sets its time.
func (g *Group) change(apply func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	apply()
	if g.overdue != nil {
		g.overdue.Stop()
	}
	switch {
	// A member is absent only while the processor has other work.
	case g.isBuilding || len(g.waiting) == 0 || g.absent > 0:
	case g.busy <= 0:
		g.start()
	default:
		wait := min(max(leastWait, worthWaiting*g.longest), mostWait-time.Since(g.since))
		g.overdue = time.AfterFunc(wait, func() { g.change(g.start) })
	}
}

// start builds the orders of the earliest stage, whose members may then catch up with the others.
func (g *Group) start() {
	if g.isBuilding || len(g.waiting) == 0 {
		return
	}
	slices.SortFunc(g.waiting, func(a, b *order) int { return cmp.Or(cmp.Compare(a.stage(), b.stage()), cmp.Compare(a.dir, b.dir)) })
	var batch, rest []*order
	for _, o := range g.waiting {
		if o.isOfKind(g.waiting[0].testBuild) {
			batch = append(batch, o)
		} else {
			rest = append(rest, o)
		}
	}
	g.waiting, g.busy, g.isBuilding = rest, g.busy+len(batch), true
	go func() {
		began := time.Now()
		g.build(batch)
		g.change(func() { g.isBuilding, g.since, g.longest = false, time.Now(), max(g.longest, time.Since(began)) })
		for _, o := range batch {
			close(o.done)
		}
	}()
}

// stage orders a package's builds: with probes, for another processor, and as it really is.
func (b *testBuild) stage() int {
	switch {
	case b.floored:
		return 0
	case len(b.env) > 0:
		return 1
	}
	return 2
}

func (b *testBuild) isOfKind(other *testBuild) bool {
	return b.tags == other.tags && b.floored == other.floored && b.recorded == other.recorded && b.noVet == other.noVet &&
		slices.Equal(b.flags, other.flags) && slices.Equal(b.env, other.env)
}
