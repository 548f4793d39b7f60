package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/inject/inits"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// joint is one link for the tests of several packages. Most of a link goes on what they all import.
//
// Each package's test files become ordinary ones, and a hub imports them all. A process of that
// binary initialises one package, as its own binary would, and runs that one's tests. Whatever
// cannot be built so, or fails to be, is left to be built alone, and so gets its own error.
type joint struct {
	// common is the build without any part's files.
	common  testBuild
	scratch string
}

// buildJointly builds what it can of some orders of one kind.
func buildJointly(orders []*order) {
	first := orders[0]
	if env, err := goenv.Read(first.ctx, first.dir); len(orders) == 1 || err != nil || !canJoin(env) {
		return
	}
	ctx, end := debuglog.Task(first.ctx, fmt.Sprintf("joint build of %d packages", len(orders)))
	defer end()
	defer func() {
		for _, o := range orders {
			if !o.isBuilt {
				debuglog.Printf(ctx, debuglog.Time, "alone: %s", o.dir)
			}
		}
	}()
	j := &joint{common: *first.testBuild, scratch: first.program.scratch}
	j.common.files, j.common.watching, j.common.hide = nil, nil, nil
	var parts []*part
	patterns := slices.Clone(testMainImports)
	for _, o := range orders {
		if p := newPart(o); p != nil && !slices.ContainsFunc(parts, func(other *part) bool { return other.dir == o.dir }) {
			parts, patterns = append(parts, p), append(patterns, o.dir)
			patterns = append(patterns, slices.Concat(slices.Collect(maps.Values(p.added))...)...)
			j.common.hide = slices.Concat(j.common.hide, o.hide, p.testFiles())
		}
	}
	if len(parts) < 2 {
		return
	}
	g, err := j.common.list(ctx, j.scratch, slices.Compact(slices.Sorted(slices.Values(patterns))))
	if err != nil {
		return
	}
	classes := map[string][]*part{}
	for _, p := range parts {
		if p.place(g) {
			classes[p.class()] = append(classes[p.class()], p)
		}
	}
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		all := classes[class]
		j.build(ctx, slices.DeleteFunc(slices.Clone(all), func(p *part) bool { return !p.watchesAlike(g, all) }))
	}
}

// build links some parts, and goes on without those that do not compile.
func (j *joint) build(ctx context.Context, parts []*part) {
	if len(parts) < 2 {
		return
	}
	b := j.common
	b.files, b.hide = map[string][]byte{}, nil
	for _, p := range parts {
		p.addTo(&b)
	}
	binary := filepath.Join(j.scratch, "joint.exe")
	defer func() { _ = os.Remove(binary) }()
	err := link(ctx, b, j.scratch, binary, parts)
	if refused, ok := errors.AsType[*BuildError](err); ok {
		debuglog.Printf(ctx, debuglog.Time, "refused: %s", refused.FirstProblem())
		if rest := withoutRefused(parts, refused); len(rest) < len(parts) {
			j.build(ctx, rest)
		}
	}
	if err != nil {
		return
	}
	for _, p := range vetted(ctx, b, j.scratch, parts) {
		if p.isBuilt = os.Link(binary, p.program.path) == nil; p.isBuilt {
			p.program.env = []string{inits.Variable + "=" + p.pkg.ImportPath}
		}
	}
}

// largeLink is the number of packages from which a link takes hundreds of megabytes.
const largeLink = 200

// largeLinks has a slot for each that may run at once.
var largeLinks = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/4))

func link(ctx context.Context, b testBuild, scratch, binary string, parts []*part) error {
	if slices.ContainsFunc(parts, func(p *part) bool { return len(p.needs) >= largeLink }) {
		select {
		case largeLinks <- struct{}{}:
			defer func() { <-largeLinks }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer debuglog.Phase(ctx, fmt.Sprintf("link of %d", len(parts)))()
	b.files = maps.Clone(b.files)
	hub, err := addHub(&b, parts)
	if err != nil {
		return err
	}
	b.noVet, b.flags = true, append(slices.Clip(b.flags), stripped+" -checklinkname=0")
	return b.buildTests(ctx, scratch, binary, hub)
}

// withoutRefused leaves out the parts that did not compile, and those that need another package that did not.
func withoutRefused(parts []*part, refused *BuildError) []*part {
	rest := slices.Clone(parts)
	for _, path := range refused.packages() {
		isPart := slices.ContainsFunc(parts, func(p *part) bool { return p.pkg.ImportPath == path })
		rest = slices.DeleteFunc(rest, func(p *part) bool { return p.pkg.ImportPath == path || !isPart && p.needs[path] != nil })
	}
	return rest
}

// vetted returns the parts in whose tests vet finds nothing, if the build is to be vetted. The
// packages have no test files now, so the go command vets them as go test does, and links nothing.
func vetted(ctx context.Context, b testBuild, scratch string, parts []*part) []*part {
	if b.noVet {
		return parts
	}
	defer debuglog.Phase(ctx, "vet")()
	var dirs []string
	for _, p := range parts {
		dirs = append(dirs, p.dir)
	}
	err := b.buildTests(ctx, scratch, os.DevNull, dirs...)
	refused, isRefused := errors.AsType[*BuildError](err)
	return slices.DeleteFunc(parts, func(p *part) bool {
		return err != nil && (!isRefused || refused.names(p.testFiles()) && slices.Contains(refused.packages(), p.pkg.ImportPath))
	})
}
