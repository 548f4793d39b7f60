package testfile

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/testdir"
)

// variants is the number of ways in which the fixtures behave: rightly, and as
// each of two rivals.
const variants = 3

// TestNative writes tests for testdata/module from native outcomes, and runs
// them against the right code and its rivals.
func TestNative(t *testing.T) {
	module, err := testdir.Make("testfile")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(module)) })
	must(t, os.CopyFS(module, os.DirFS("testdata/module")))
	must(t, os.WriteFile(filepath.Join(module, "go.mod"), []byte("module example.com/old\n\ngo 1.13\n"), 0o600))
	prog, err := load.Packages(t.Context(), load.Config{Dir: module, Patterns: []string{"./kinds", "./shadow"}, StandIns: "package standin"})
	must(t, err)
	for _, pkg := range prog.Packages {
		t.Run(pkg.Name, func(t *testing.T) {
			tests := nativeTests(t, pkg)
			var specs []Spec
			for _, file := range pkg.Files {
				specs = append(specs, writeFile(t, pkg, file, tests))
			}
			binary := filepath.Join(t.TempDir(), "tests.exe")
			run(t, pkg.Dir, "go", "vet", ".")
			run(t, pkg.Dir, "go", "test", "-vet=off", "-c", "-o", binary)
			run(t, pkg.Dir, binary, "-test.count=2", "-test.shuffle=on")
			for _, spec := range specs {
				checkFile(t, spec, binary)
			}
			if pkg.Name == "kinds" {
				checkFrozen(t, "testdata/format1.golden", tests)
				checkWitnesses(t, pkg, tests)
			}
		})
	}
}

func run(t *testing.T, dir, name string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// nativeTests returns a test for each function that has "row:" lines.
func nativeTests(t *testing.T, pkg *load.Package) map[string]*Test {
	tests := map[string]*Test{}
	spec := runner.Spec{Dir: pkg.Dir, ImportPath: pkg.Path, Name: pkg.Name, Index: pkg.Sites}
	var ordered []*Test
	for _, fn := range pkg.Funcs {
		test := testOf(pkg.Types, fn.Name)
		if fn.Name == "Roughly" {
			test.Signature.Tolerance = 1e-9
		}
		for line := range strings.Lines(fn.Decl.Doc.Text()) {
			args := argsOf(t, test, strings.TrimSpace(strings.TrimPrefix(line, "row:")))
			test.Rows = append(test.Rows, Row{Name: strconv.Itoa(len(test.Rows)), Args: args})
		}
		if len(test.Rows) > 0 {
			tests[fn.Name], ordered = test, append(ordered, test)
			spec.Funcs = append(spec.Funcs, runner.Func{Object: test.Func, Signature: *test.Signature})
		}
	}
	binary, err := runner.Build(t.Context(), t.TempDir(), spec)
	must(t, err)
	for variant := range variants {
		t.Setenv("VARIANT", strconv.Itoa(variant))
		for i, test := range ordered {
			session := binary.Session(i)
			for j := range test.Rows {
				row := &test.Rows[j]
				verdict, err := session.Judge(t.Context(), row.Args, nil, 0)
				must(t, err)
				if variant == 0 {
					row.Want = verdict.Outcome
				} else {
					row.Rivals = append(row.Rivals, verdict.Outcome)
				}
			}
			session.Close()
		}
	}
	t.Setenv("VARIANT", "0")
	return tests
}

func writeFile(t *testing.T, pkg *load.Package, source *load.File, tests map[string]*Test) Spec {
	spec := Spec{Package: pkg, Source: source}
	for _, fn := range pkg.Funcs {
		if fn.File == source && tests[fn.Name] != nil {
			spec.Tests = append(spec.Tests, tests[fn.Name])
		}
	}
	content, err := Render(spec)
	must(t, err)
	must(t, Write(PathFor(source.Path), content))
	t.Logf("%s", content)
	return spec
}

func checkFile(t *testing.T, spec Spec, binary string) {
	file, err := Read(PathFor(spec.Source.Path))
	must(t, err)
	kept := spec
	kept.Tests = nil
	for i, name := range spec.TestNames() {
		test := spec.Tests[i].(*Test)
		checkRows(t, &file.Tests[i], test, func(row *Row, variant int) bool {
			cmd := exec.CommandContext(t.Context(), binary, "-test.run=^"+name+"$/^"+row.Name+"$")
			cmd.Env = append(cmd.Environ(), "VARIANT="+strconv.Itoa(variant))
			return cmd.Run() == nil
		})
		kept.Tests = append(kept.Tests, &file.Tests[i])
	}
	again, err := Render(kept)
	must(t, err)
	if !bytes.Equal(again, file.content) {
		t.Errorf("keeping every test changed the file to:\n%s", again)
	}
}

// checkRows checks that each row passes, and is read as holding, for just the
// outcomes that are the same as its own.
func checkRows(t *testing.T, s *Stored, test *Test, passes func(row *Row, variant int) bool) {
	rows, err := s.Rows(test.Func, test.Signature)
	if err != nil || s.Name != test.Name || len(rows) != len(test.Rows) {
		t.Errorf("%s: read %d rows of %s: %v", test.Name, len(rows), s.Name, err)
		return
	}
	caught := false
	for i, read := range rows {
		row := &test.Rows[i]
		if read.Name != row.Name || value.Key(read.Args...) != value.Key(row.Args...) {
			t.Errorf("%s/%s was read as %s%v", test.Name, row.Name, read.Name, read.Args)
		}
		for variant, got := range slices.Concat([]value.Outcome{row.Want}, row.Rivals) {
			same := test.Signature.Compare(&row.Want, &got) == value.Same
			caught = caught || !same
			if holds := read.Holds(&got); holds != same || passes != nil && passes(row, variant) != same {
				t.Errorf("%s/%s expects %s and gets %s: holds is %v, and both it and passing should be %v", test.Name, row.Name,
					read.Expected(), literal.Outcome(test.Func, test.Signature, row.Args, &got), holds, same)
			}
		}
	}
	if !caught {
		t.Errorf("%s has no rival", test.Name)
	}
}

// checkFrozen reads a file as an earlier release wrote it. Never update one.
func checkFrozen(t *testing.T, path string, tests map[string]*Test) {
	file, err := Read(path)
	must(t, err)
	if file == nil || len(file.Tests) == 0 {
		t.Fatalf("%s has no tests", path)
	}
	for _, s := range file.Tests {
		checkRows(t, &s, tests[s.Name], nil)
	}
}

// checkWitnesses compiles a call for every row.
func checkWitnesses(t *testing.T, pkg *load.Package, tests map[string]*Test) {
	var imports []string
	var body strings.Builder
	for _, test := range tests {
		for _, row := range test.Rows {
			w := literal.Call(test.Func, test.Signature, row.Args)
			imports = append(imports, w.Imports...)
			body.WriteString("{\n" + strings.Join(append(w.Setup, w.Call), "\n") + "\n}\n")
		}
	}
	slices.Sort(imports)
	source := "package kinds\nimport (\"" + strings.Join(slices.Compact(imports), `"; "`) + "\")\nfunc _() {\n" + body.String() + "}\n"
	t.Log(source)
	must(t, os.WriteFile(filepath.Join(pkg.Dir, "witnesses.go"), []byte(source), 0o600))
	run(t, pkg.Dir, "go", "build", ".")
}
