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

// A campaign runs gen on the whole corpus, with a cache of its own.
type campaign struct {
	generator
	module, cache string
	targets       []target
}

func newCampaign(w workspace, g generator, name string, targets []target) (c campaign, err error) {
	c = campaign{generator: g, cache: filepath.Join(w.dir, name+"-cache"), targets: targets}
	c.module, err = w.freshCopy(name)
	return c, errors.Join(err, os.RemoveAll(c.cache))
}

// command returns the arguments of env, which sets the cache for this run alone.
func (c campaign) command(flags ...string) []string {
	var patterns, names []string
	for _, target := range c.targets {
		patterns, names = append(patterns, "./"+target.name), append(names, target.match.String())
	}
	return slices.Concat([]string{"FENCEPOST_CACHE=" + c.cache, string(c.generator), "gen", "--json", "--func", strings.Join(names, "|")}, flags, patterns)
}

func (c campaign) run(ctx context.Context, flags ...string) ([]byte, cost, error) {
	return timed(ctx, c.module, "env", c.command(flags...)...)
}

func (c campaign) tests() (map[string]string, error) {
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

// runCache times cached runs against a cold one, and checks that neither the cache, nor
// shards, nor a kill changes the result.
func runCache(ctx context.Context, w workspace, opts options, targets []target) error {
	g, err := findGenerator(ctx, w, opts.binary)
	if err != nil {
		return err
	}
	whole, err := newCampaign(w, g, "whole", targets)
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

	split, err := newCampaign(w, g, "split", targets)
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
func (c campaign) compareTimes(ctx context.Context) (map[string][]byte, error) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Printf("%s\n\n", machine())
	fmt.Fprintln(table, "run\twall s\tCPU s\ttimes faster\t")
	outputs := map[string][]byte{}
	var cold cost
	for i, run := range []struct {
		name  string
		flags []string
	}{{"cold", nil}, {"again", nil}, {"again, --check", []string{"--check"}}, {"again, --no-cache", []string{"--no-cache"}}} {
		output, spent, err := c.run(ctx, run.flags...)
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
func (c campaign) kill(ctx context.Context) (survived bool, err error) {
	cmd := native.Command(ctx, c.module, "env", c.command()...)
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
	_, failure := native.Output(ctx, c.module, "go", "test", "./...")
	tests, err := c.tests()
	for name := range tests {
		err = errors.Join(err, os.Remove(filepath.Join(c.module, name)))
	}
	return failure == nil, err
}

func (c campaign) inShards(ctx context.Context) (merged []byte, err error) {
	args := []string{"merge", "--json"}
	for shard := 1; shard <= shards; shard++ {
		output, _, err := c.run(ctx, "--shard", fmt.Sprint(shard, "/", shards))
		args = append(args, fmt.Sprint("shard", shard, ".json"))
		if err = errors.Join(err, os.WriteFile(filepath.Join(c.module, args[len(args)-1]), output, 0o644)); err != nil {
			return nil, err
		}
	}
	merged, _, err = timed(ctx, c.module, string(c.generator), args...)
	return merged, err
}
