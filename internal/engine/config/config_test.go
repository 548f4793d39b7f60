package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func mustLoad(t *testing.T, content string) (Config, error) {
	t.Helper()
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{
		"go.mod": {Data: []byte("module m\n")}, Name: {Data: []byte(content)}, "docs/a.md": {},
		"legacy/a_windows.go": {Data: []byte("package a\nfunc (s *Stack[T]) Pop() {}")}, "cmd/main.go": {Data: []byte("package main")},
		"tools/go.mod": {}, "tools/t.go": {},
	}); err != nil {
		t.Fatal(err)
	}
	return Load(filepath.Join(root, "some", "package"))
}

func TestReadsTheFileAsPeopleSaveIt(t *testing.T) {
	const clean = "effort: 3\nexclude:\n  - legacy\n"
	for _, content := range []string{
		clean, strings.ReplaceAll(clean, "\n", "\r\n"), "\uFEFF" + clean, "---\n# ours\n" + clean + "include:\n", "effort: '3'\nexclude: legacy",
	} {
		c, err := mustLoad(t, content)
		if err != nil || c.Effort != 3 || c.Includes(filepath.Join(c.root, "legacy", "a.go")) || !c.Includes(filepath.Join(c.root, "a.go")) {
			t.Errorf("%q gives %+v, %v", content, c, err)
		}
	}
}

func TestPatterns(t *testing.T) {
	c := Config{root: t.TempDir()}
	file := filepath.Join(c.root, "internal", "store", "db_mock.go")
	for glob, want := range map[string]bool{
		"internal": true, "store": true, "store/": true, "./internal/...": true, "internal/**": true, "internal/*": true,
		"*_mock.go": true, "**/*_mock.go": true, "./...": true, "internal/store/db_mock.go": true,
		"/store": false, "store/db_mock.go": false, "intern": false, "internal/*.go": false,
	} {
		if got := c.matches(glob, file); got != want {
			t.Errorf("%q: got %v, want %v", glob, got, want)
		}
	}
}

func TestFitGoesByTheWholeModule(t *testing.T) {
	if _, err := mustLoad(t, "include: [cmd, legacy/...]\nexclude: [docs, '*_windows.go']\naccept: {function: Stack.Pop, file: legacy}"); err != nil {
		t.Error(err)
	}
}

func TestNamesEachMistake(t *testing.T) {
	for content, want := range map[string]string{
		"effort: 1\neffort: 2":     ":2: effort is given twice",
		"effort: 1.5":              `:1: "1.5": want a whole number`,
		"colour: red":              "use one of accept, effort,",
		"exclude: ['[']":           "want a folder or a pattern",
		"accept:\n  - kind: index": ":2: an accepted finding needs its function",
		"- legacy":                 ":1: want keys with values",
		"exclude:\n  - *.go":       "put quotes round",

		"include:\n  - cmd\n  - legcy":               `:3: include: "legcy" fits no Go source`,
		"include: docs":                              "fits no Go source",
		"include: tools":                             "fits no Go source",
		"exclude: '*_mock.go'":                       `exclude: "*_mock.go" fits nothing`,
		"accept: {function: Stack.pop}":              "no function Stack.pop: did you mean Stack.Pop?",
		"accept: {function: Stack.Pop, file: cmd}":   "cmd has no function Stack.Pop",
		"accept: {function: Stack.Pop, file: lgacy}": `the file "lgacy" fits no Go source`,
	} {
		if _, err := mustLoad(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
