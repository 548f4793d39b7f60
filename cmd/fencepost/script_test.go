package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fencepost-go/fencepost/internal/testdir"
)

// replace is "replace FILE OLD NEW", where OLD and NEW may hold Go's escapes.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	unescape := func(s string) string {
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(s, `"`, `\"`) + `"`)
		ts.Check(err)
		return text
	}
	content, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(content, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, old, unescape(args[2]))), 0o600))
}

// setUp moves a script to a folder in which others with its go.mod have run, so that they
// share what is compiled. It also turns off the cache of results, so that each run is cold.
func setUp(env *testscript.Env) error {
	module, _ := os.ReadFile(filepath.Join(env.WorkDir, "go.mod")) // Some have none there.
	dir, err := testdir.Make(strings.TrimSpace(string(module)))
	if err != nil {
		return err
	}
	env.Defer(func() { _ = os.RemoveAll(dir) })
	env.Cd = dir
	env.Setenv("WORK", dir)
	env.Setenv("FENCEPOST_CACHE", "off")
	// Whether a run is slow enough for a line of progress depends on the machine.
	env.Setenv("FENCEPOST_PROGRESS", "off")
	// The many short processes spend much of their time collecting a small heap.
	env.Setenv("GOGC", "400")
	// The scripts fill the cores, so the go command and the linker gain nothing by more threads.
	env.Setenv("GOMAXPROCS", "1")
	return os.CopyFS(dir, os.DirFS(env.WorkDir))
}

// await is "await FILE [REGEXP]", which waits for a command in the background to write it.
func await(ts *testscript.TestScript, _ bool, args []string) {
	pattern, err := regexp.Compile("(?m)" + strings.Join(args[1:], ""))
	ts.Check(err)
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if content, err := os.ReadFile(ts.MkAbs(args[0])); err == nil && pattern.Match(content) {
			return
		}
	}
	ts.Fatalf("%s was never written", strings.Join(args, ": "))
}

// sharded is "sharded COMMAND FLAGS...". It runs a command on ./... whole and in three shards,
// leaving whole.json and 1.json to 3.json, and checks that merge makes the one of the others.
func sharded(ts *testscript.TestScript, _ bool, args []string) {
	run := func(output string, args ...string) {
		ts.Check(ts.Exec("fencepost", append(args, "--json")...))
		ts.Check(os.WriteFile(ts.MkAbs(output), []byte(ts.ReadFile("stdout")), 0o600))
	}
	run("whole.json", append(args, "./...")...)
	for _, shard := range []string{"1", "2", "3"} {
		run(shard+".json", append(args, "--shard", shard+"/3", "./...")...)
	}
	run("merged.json", "merge", "3.json", "1.json", "2.json")
	if diff := cmp.Diff(ts.ReadFile("whole.json"), ts.ReadFile("merged.json")); diff != "" {
		ts.Fatalf("the shards do not add up to the whole:\n%s", diff)
	}
}
