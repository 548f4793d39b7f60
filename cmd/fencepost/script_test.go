package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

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
	// The many short processes spend much of their time collecting a small heap.
	env.Setenv("GOGC", "400")
	return os.CopyFS(dir, os.DirFS(env.WorkDir))
}
