package corpus

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// Cache times cached runs against a cold one, and checks that neither the cache, nor shards, nor
// a kill changes the result.
var Cache = harness.Benchmark{
	Name: "cache", Summary: "Time the cache on a corpus, and check it with shards and a kill",
	Setup: func(flags *flag.FlagSet) harness.Func { return onCorpus(flags, runCache) },
}

// shards is how many parts the corpus is split into.
const shards = 3

// A cached copy of the corpus has a cache of its own.
type cached struct {
	binary, module, cache string
	targets               []target
}

func newCached(w workspace, name string, targets []target) (c cached, err error) {
	c = cached{binary: w.Fencepost, cache: filepath.Join(w.Work, name+"-cache"), targets: targets}
	c.module, err = w.freshCopy(name)
	return c, errors.Join(err, os.RemoveAll(c.cache))
}

// command prepares gen of all the targets.
func (c cached) command(ctx context.Context, flags ...string) *exec.Cmd {
	var patterns, names []string
	for _, target := range c.targets {
		patterns, names = append(patterns, "./"+target.name), append(names, target.match.String())
	}
	cmd := harness.Command(ctx, c.module, c.binary, slices.Concat([]string{"gen", "--json", "--func", strings.Join(names, "|")}, flags, patterns)...)
	cmd.Env = append(cmd.Env, "FENCEPOST_CACHE="+c.cache)
	return cmd
}

func (c cached) tests() (map[string]string, error) {
	all := map[string]string{}
	for _, target := range c.targets {
		tests, err := readTests(filepath.Join(c.module, target.name))
		if err != nil {
			return nil, err
		}
		for name, text := range tests {
			all[filepath.Join(target.name, name)] = text
		}
	}
	return all, nil
}

func runCache(ctx context.Context, w workspace, targets []target) error {
	whole, err := newCached(w, "whole", targets)
	if err != nil {
		return err
	}
	outputs, err := whole.compareTimes(ctx)
	if err != nil {
		return err
	}
	failed := false
	claim := func(text string, holds bool) {
		fmt.Printf("%s: %t\n", text, holds)
		failed = failed || !holds
	}
	claim("the cache gives what --no-cache does", bytes.Equal(outputs["again"], outputs["again, --no-cache"]))

	split, err := newCached(w, "split", targets)
	if err != nil {
		return err
	}
	survived, err := split.kill(ctx)
	if err != nil {
		return err
	}
	claim("the tests pass after a kill in mid-run", survived)
	merged, err := split.inShards(ctx)
	if err != nil {
		return err
	}
	claim(fmt.Sprint(shards, " shards, on the cache that the kill left, merge into the cold run's JSON"), bytes.Equal(merged, outputs["cold"]))
	want, wantErr := whole.tests()
	got, gotErr := split.tests()
	claim("they write the same files", maps.Equal(got, want))
	if failed {
		return harness.ErrFailed
	}
	return errors.Join(wantErr, gotErr)
}

// compareTimes prints a table of runs, and returns their output by name.
func (c cached) compareTimes(ctx context.Context) (map[string][]byte, error) {
	fmt.Printf("%s\n\n", harness.Machine())
	table := harness.Table(os.Stdout, "run\twall s\tCPU s\ttimes faster\t")
	outputs := map[string][]byte{}
	var cold float64
	for i, run := range []struct {
		name  string
		flags []string
	}{{"cold", nil}, {"again", nil}, {"again, --check", []string{"--check"}}, {"again, --no-cache", []string{"--no-cache"}}} {
		spent, err := harness.Measure(c.command(ctx, run.flags...))
		if err != nil {
			return nil, err
		}
		if outputs[run.name] = spent.Stdout; i == 0 {
			cold = spent.Wall
		}
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.1f\t\n", run.name, spent.Wall, spent.CPU, cold/spent.Wall)
	}
	fmt.Fprintln(table)
	return outputs, table.Flush()
}

// kill ends a run without warning once it has written a file. It reports whether the tests
// then pass, and removes them.
func (c cached) kill(ctx context.Context) (survived bool, err error) {
	cmd := c.command(ctx)
	if err := cmd.Start(); err != nil {
		return false, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for tests, _ := c.tests(); len(tests) == 0; tests, _ = c.tests() {
		select {
		case err := <-ended:
			return false, errors.Join(errors.New("gen ended before it could be killed"), err)
		case <-time.After(5 * time.Millisecond):
		}
	}
	if err := cmd.Process.Kill(); err != nil {
		return false, err
	}
	<-ended
	_, failure := harness.Output(ctx, c.module, "go", "test", "./...")
	tests, err := c.tests()
	for name := range tests {
		err = errors.Join(err, os.Remove(filepath.Join(c.module, name)))
	}
	return failure == nil, err
}

func (c cached) inShards(ctx context.Context) ([]byte, error) {
	args := []string{"merge", "--json"}
	for shard := 1; shard <= shards; shard++ {
		run, err := harness.Measure(c.command(ctx, "--shard", fmt.Sprint(shard, "/", shards)))
		args = append(args, fmt.Sprint("shard", shard, ".json"))
		if err = errors.Join(err, os.WriteFile(filepath.Join(c.module, args[len(args)-1]), run.Stdout, 0o644)); err != nil {
			return nil, err
		}
	}
	return harness.Output(ctx, c.module, c.binary, args...)
}
