package testfile

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

const plain = "package p\nfunc F(n int) []int { return nil }\n"

func plainTest(spec Spec) *Test {
	return returning(testOf(spec.Package.Types, "F"), []value.Value{number(1)}, value.Value{Nil: true})
}

func TestReadAndWrite(t *testing.T) {
	spec := specOf(t, "p.go", plain)
	content := rendered(t, spec, plainTest(spec))
	contentOf := func(path string) string {
		saved, err := os.ReadFile(path)
		must(t, err)
		return string(saved)
	}

	path := filepath.Join(t.TempDir(), "p"+suffix)
	if file, err := Read(path); file != nil || err != nil {
		t.Errorf("a missing file gives %v, %v", file, err)
	}
	for _, next := range []string{content, rendered(t, spec)} {
		must(t, Write(path, []byte(next)))
		if entries, _ := os.ReadDir(filepath.Dir(path)); contentOf(path) != next || len(entries) != 1 {
			t.Errorf("writing left %v, and the content %s", entries, contentOf(path))
		}
	}

	windows := "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n")
	if got := rendered(t, spec, &stored(t, windows)[0]); got != content {
		t.Errorf("a file saved on Windows is kept as:\n%q", got)
	}
	path = save(t, windows)
	if must(t, Write(path, []byte(content))); contentOf(path) != windows {
		t.Error("a file that differs only in its line ends was rewritten")
	}

	for old, want := range map[string]string{
		"":            ErrForeign.Error(),
		"package p\n": ErrForeign.Error(),
		strings.Replace(content, "Format 1", "Format 2", 1): "use a newer release",
	} {
		path := save(t, old)
		_, err := Read(path)
		wantError(t, err, want)
		wantError(t, Write(path, []byte(content)), want)
		if errors.Is(err, ErrForeign) != (want == ErrForeign.Error()) || contentOf(path) != old {
			t.Errorf("%q gave %v, and became %q", old, err, contentOf(path))
		}
	}
	for addition, isGarbled := range map[string]bool{"<<<<<<< HEAD\n": true, "func mine() {}\n": false} {
		if file, err := Read(save(t, content+addition)); err != nil || file.Garbled != isGarbled || file.HasAdditions() == isGarbled || len(file.Tests) != strings.Count(content, "\nfunc Test") {
			t.Errorf("with %q added, Read gave %+v, %v", addition, file, err)
		}
	}
	if _, err := Read(save(t, strings.Replace(content, "\ttests :=", "<<<<<<< HEAD\n\ttests :=", 1))); !errors.Is(err, ErrDamaged) {
		t.Errorf("a conflict inside a test gave %v", err)
	}
}

func TestConstraints(t *testing.T) {
	for _, tt := range []struct{ name, head, goVersion, want string }{
		{"linux.go", "", "1.22", ""},
		{"a_linux_b.go", "", "1.22", ""},
		{"a_unix.go", "", "1.22", ""},
		{"a_linux.go", "", "1.22", "//go:build linux"},
		{"linux_arm64.go", "", "1.22", "//go:build arm64"},
		{"a_b_windows_386.pb.go", "", "1.22", "//go:build windows && 386"},
		{"a_linux_android.go", "", "1.22", "//go:build android"},
		{"a_android_linux.go", "", "1.22", "//go:build linux"},
		{"a_linux.go", "//go:build linux\n\n", "1.22", "//go:build linux"},
		{"a_amd64.go", "// Licence.\n\n//go:build a || b\n// +build c\n\n", "1.22", "//go:build (a || b) && amd64"},
		{"a.go", "// +build a b\n// +build !c\n\n", "1.16", "//go:build (a || b) && !c\n// +build a b\n// +build !c"},
		{"a.go", "// +build a\n", "1.22", ""},
	} {
		spec := specOf(t, tt.name, tt.head+plain)
		spec.Package.GoVersion = tt.goVersion
		content := rendered(t, spec, plainTest(spec))
		_, rest, _ := strings.Cut(content, "\n\n")
		if got, _, _ := strings.Cut(rest, "package p"); strings.TrimSpace(got) != tt.want {
			t.Errorf("%s with %q: got %q, want %q", tt.name, tt.head, got, tt.want)
		}
	}
}

func TestNames(t *testing.T) {
	spec := specOf(t, "p.go", "package p\nfunc TestFencepostC() {}")
	spec.Taken = map[string]bool{"TestFencepostD": true}
	want := map[string]string{
		"Foo": "Foo", "foo": "_foo", "t.m": "_t_m", "A.B": "A_B", "A_B": "A_B_4", "A_B_2": "A_B_2", "C": "C_2", "D": "D_2",
	}
	for name := range want {
		spec.Package.Funcs = append(spec.Package.Funcs, &load.Func{Name: name})
	}
	for name, ending := range want {
		spec.Tests = []Entry{&Test{Name: name}}
		if got := spec.TestNames()[0]; got != "TestFencepost"+ending {
			t.Errorf("the test of %s is %s, want TestFencepost%s", name, got, ending)
		}
	}
}

func TestRowNames(t *testing.T) {
	spec := specOf(t, "p.go", plain)
	test, odd := plainTest(spec), "`\"}, */ %d\n\xff"
	row := test.Rows[0]
	test.Rows = nil
	for _, row.Name = range []string{"a", "a", "a (2)", odd, `s == "a"`} {
		test.Rows = append(test.Rows, row)
	}
	rows, err := stored(t, rendered(t, spec, test))[0].Rows(test.Func, test.Signature)
	must(t, err)
	for i, want := range []string{"a", "a (3)", "a (2)", odd, `s == "a"`} {
		if rows[i].Name != want {
			t.Errorf("row %d is named %q, want %q", i, rows[i].Name, want)
		}
	}
}

func TestDeclaredNames(t *testing.T) {
	got := slices.Sorted(maps.Keys(load.DeclaredNames([]string{
		save(t, "package p\nvar a, b int\ntype c int\nfunc (c) m() {}\nfunc d() { if"),
		save(t, "package p_test\nconst e = 1\nfunc TestF() {}"),
		save(t, "not Go"),
		filepath.Join(t.TempDir(), "missing_test.go"),
	})))
	if want := []string{"TestF", "a", "b", "c", "d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKeptTestGivesWay(t *testing.T) {
	spec := specOf(t, "p.go", plain)
	kept := &stored(t, rendered(t, spec, plainTest(spec)))[0]
	spec.Taken = map[string]bool{"reflect": true, "TestFencepostF": true}
	got, fresh := rendered(t, spec, kept), rendered(t, spec, plainTest(spec))
	if got != fresh || !strings.Contains(got, "reflectpkg.DeepEqual") || !strings.Contains(got, "func TestFencepostF_2(") {
		t.Errorf("got:\n%s\nwant:\n%s", got, fresh)
	}
}

func TestUnwritable(t *testing.T) {
	for source, want := range map[string]string{
		"func F[T any](int) []int { return nil }":           "needs type arguments",
		"var nil []int\nfunc F(n int) []int { return nil }": "declares its own nil",
	} {
		spec := specOf(t, "p.go", "package p\n"+source)
		spec.Tests = []Entry{plainTest(spec)}
		_, err := Render(spec)
		wantError(t, err, want)
		if failed, ok := errors.AsType[*TestError](err); !ok || failed.Name != "F" {
			t.Errorf("%v does not name the function", err)
		}
	}
}
