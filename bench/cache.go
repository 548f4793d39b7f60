package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/fencepost-go/fencepost/bench/native"
)

// shards is how many parts the corpus is split into.
const shards = 3

// A trial runs gen on the whole corpus, with a cache of its own.
type trial struct {
	generator
	module, cache string
	targets       []target
}

func newTrial(w workspace, g generator, name string, targets []target) (t trial, err error) {
	t = trial{generator: g, cache: filepath.Join(w.dir, name+"-cache"), targets: targets}
	t.module, err = w.freshCopy(name)
	return t, errors.Join(err, os.RemoveAll(t.cache))
}

// command returns the arguments of env, which sets the cache for this run alone.
func (t trial) command(flags ...string) []string {
	var patterns, names []string
	for _, target := range t.targets {
		patterns, names = append(patterns, "./"+target.name), append(names, target.match.String())
	}
	return slices.Concat([]string{"FENCEPOST_CACHE=" + t.cache, string(t.generator), "gen", "--json", "--func", strings.Join(names, "|")}, flags, patterns)
}

func (t trial) run(ctx context.Context, flags ...string) ([]byte, cost, error) {
	return timed(ctx, t.module, "env", t.command(flags...)...)
}

func (t trial) tests() (map[string]string, error) {
	all := map[string]string{}
	for _, target := range t.targets {
		tests, err := readTests(filepath.Join(t.module, target.name))
		if err != nil {
			return nil, err
		}
		for name, text := range tests {
			all[filepath.Join(target.name, name)] = text
		}
	}
	return all, nil
}

// runCache times cached runs against a cold one, and checks that neither the cache, nor
// shards, nor a kill changes the result.
func runCache(ctx context.Context, w workspace, opts options, targets []target) error {
	g, err := findGenerator(ctx, w, opts.binary)
	if err != nil {
		return err
	}
	whole, err := newTrial(w, g, "whole", targets)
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

	split, err := newTrial(w, g, "split", targets)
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
		return errChecks
	}
	return errors.Join(wantErr, gotErr)
}

// compareTimes prints a table of runs, and returns their output by name.
func (t trial) compareTimes(ctx context.Context) (map[string][]byte, error) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Printf("%s\n\n", machine())
	fmt.Fprintln(table, "run\twall s\tCPU s\ttimes faster\t")
	outputs := map[string][]byte{}
	var cold cost
	for i, run := range []struct {
		name  string
		flags []string
	}{{"cold", nil}, {"again", nil}, {"again, --check", []string{"--check"}}, {"again, --no-cache", []string{"--no-cache"}}} {
		output, spent, err := t.run(ctx, run.flags...)
		if err != nil {
			return nil, err
		}
		if outputs[run.name] = output; i == 0 {
			cold = spent
		}
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.1f\t\n", run.name, spent.wall.Seconds(), spent.cpu.Seconds(), cold.wall.Seconds()/spent.wall.Seconds())
	}
	fmt.Fprintln(table)
	return outputs, table.Flush()
}

// kill ends a run without warning once it has written a file. It reports whether the tests
// then pass, and removes them.
func (t trial) kill(ctx context.Context) (survived bool, err error) {
	cmd := native.Command(ctx, t.module, "env", t.command()...)
	if err := cmd.Start(); err != nil {
		return false, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for tests, _ := t.tests(); len(tests) == 0; tests, _ = t.tests() {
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
	_, failure := native.Output(ctx, t.module, "go", "test", "./...")
	tests, err := t.tests()
	for name := range tests {
		err = errors.Join(err, os.Remove(filepath.Join(t.module, name)))
	}
	return failure == nil, err
}

func (t trial) inShards(ctx context.Context) (merged []byte, err error) {
	args := []string{"merge", "--json"}
	for shard := 1; shard <= shards; shard++ {
		output, _, err := t.run(ctx, "--shard", fmt.Sprint(shard, "/", shards))
		args = append(args, fmt.Sprint("shard", shard, ".json"))
		if err = errors.Join(err, os.WriteFile(filepath.Join(t.module, args[len(args)-1]), output, 0o644)); err != nil {
			return nil, err
		}
	}
	merged, _, err = timed(ctx, t.module, string(t.generator), args...)
	return merged, err
}
