package runner

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fencepost-go/fencepost/internal/debuglog"
)

// Queue lets builds wait, so that one go command makes several. Reading and hashing all that a
// package imports costs that command nearly as much as the link.
//
// Builds go together only if none would see the files of another, so each binary is the one
// that it would have been alone. One that fails in company is tried again alone.
type Queue struct {
	mu      sync.Mutex
	waiting []*order
}

// order is a build in a queue.
type order struct {
	*testBuild
	// path is where its binary is to be.
	path string
	// taken is called when a batch has it, and done is closed when that has ended.
	taken context.CancelFunc
	done  chan struct{}
	built bool
}

type queueKey struct{}

// delay is how the builds of a context wait.
type delay struct {
	queue *Queue
	wait  func(context.Context)
}

// Delay returns a context in which [Build] and [RunTests] join the queue and call wait. Once that
// returns, the build is made, with all that can go with it. Wait's context ends if it has been taken.
func (q *Queue) Delay(ctx context.Context, wait func(context.Context)) context.Context {
	return context.WithValue(ctx, queueKey{}, delay{q, wait})
}

// buildInCompany reports whether it has made a binary at path, in a batch.
func (b *testBuild) buildInCompany(ctx context.Context, scratchDir, path string) bool {
	d, isDelayed := ctx.Value(queueKey{}).(delay)
	if !isDelayed || !b.queued {
		return false
	}
	waiting, taken := context.WithCancel(ctx)
	defer taken()
	own := &order{testBuild: b, path: path, taken: taken, done: make(chan struct{})}
	d.queue.add(own)
	end := debuglog.Phase(ctx, "queue to compile")
	d.wait(waiting)
	batch := d.queue.take(own, ctx.Err() == nil)
	if batch == nil {
		defer end()
		select {
		case <-own.done:
			return own.built
		case <-ctx.Done():
			return false
		}
	}
	if end(); len(batch) > 1 {
		buildBatch(ctx, scratchDir, batch)
	}
	return own.built
}

func (q *Queue) add(o *order) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, o)
}

// take removes an order, and if asked those that can go with it. It returns nil if the order has gone.
func (q *Queue) take(first *order, withOthers bool) (batch []*order) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !slices.Contains(q.waiting, first) {
		return nil
	}
	batch = []*order{first}
	for _, o := range q.waiting {
		if withOthers && !slices.ContainsFunc(batch, func(other *order) bool { return !o.goesWith(other.testBuild) }) {
			batch = append(batch, o)
			o.taken()
		}
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(o *order) bool { return slices.Contains(batch, o) })
	return batch
}

func (b *testBuild) goesWith(other *testBuild) bool {
	return b.tags == other.tags && b.floored == other.floored && b.recorded == other.recorded &&
		slices.Equal(b.flags, other.flags) && slices.Equal(b.env, other.env) &&
		b.name() != "" && other.name() != "" && !strings.EqualFold(b.name(), other.name()) &&
		!b.disturbs(other) && !other.disturbs(b)
}

var majorVersion = regexp.MustCompile(`^v\d+$`)

// name returns what the go command calls the package's binary, or "" if the folder does not tell.
func (b *testBuild) name() string {
	if _, err := os.Stat(filepath.Join(b.dir, "go.mod")); err == nil || majorVersion.MatchString(filepath.Base(b.dir)) {
		return ""
	}
	return filepath.Base(b.dir)
}

// disturbs reports whether the build's overlay would change the other, which is of another package.
func (b *testBuild) disturbs(other *testBuild) bool {
	isSeen := func(path string) bool {
		return !strings.HasSuffix(path, "_test.go") && (other.sources == nil || slices.Contains(other.sources, filepath.Dir(path)))
	}
	for path, content := range b.files {
		if !bytes.Equal(content, other.files[path]) && isSeen(path) {
			return true
		}
	}
	return slices.ContainsFunc(b.hide, isSeen)
}

// buildBatch builds what it can of some orders.
func buildBatch(ctx context.Context, scratchDir string, batch []*order) {
	all, dirs := *batch[0].testBuild, []string{}
	all.files, all.hide = map[string][]byte{}, nil
	for _, o := range batch {
		defer close(o.done)
		maps.Copy(all.files, o.files)
		all.hide, dirs = append(all.hide, o.hide...), append(dirs, o.dir)
	}
	scratch, err := os.MkdirTemp(scratchDir, "batch")
	if err != nil {
		return
	}
	out := filepath.Join(scratch, "out") + string(filepath.Separator)
	defer func() { _ = os.RemoveAll(out) }()
	err = all.runGo(ctx, scratch, out, dirs...)
	// A binary is written even if vet refuses its package.
	refused, _ := errors.AsType[*BuildError](err)
	isRefused := func(o *order) bool { return refused != nil && refused.mayHead(o.name()) }
	if err != nil && !slices.ContainsFunc(batch, isRefused) {
		return
	}
	for _, o := range batch {
		made := out + o.name() + ".test"
		o.built = !isRefused(o) && (os.Rename(made, o.path) == nil || os.Rename(made+".exe", o.path) == nil)
	}
}

// mayHead reports whether some problem is under the heading of a package whose path may end in a name.
func (e *BuildError) mayHead(name string) bool {
	for line := range strings.Lines(e.Output) {
		if strings.HasPrefix(line, "#") && strings.Contains(line, "/"+name) {
			return true
		}
	}
	return false
}
