package load

import (
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const builds = `
-- go.mod --
module m
go 1.24
-- m.go --
package m

import ("math/bits"; "runtime"; "unsafe")

const (
	windows = runtime.GOOS == "windows"
	first   = bits.UintSize + iota
	second
)

var (
	version, title = "dev", name()
	commit         string
	isDev          = version == "dev"
	retries, level = pick(), 0
	tracing, quiet bool
	table          struct{ rows [limit]int }
)

func name() string { return "m" }
func pick() int    { if windows { return 1 }; return 2 }

func Plain() bool    { return title == "" && quiet && ^1 < alone }
func System() bool   { return windows }
func Caller() bool   { return System() }
func Repeated() int  { return second }
func Ones() uint     { return ^uint(0) }
func Size() uintptr  { return unsafe.Sizeof(0) }
func Linked() bool   { return isDev && commit == "" }
func Computed() int  { return retries }
func Tagged() int    { return limit }
func Typed(n count)  {}
func Sized() int     { return len(table.rows) }
func Hooked()        { hook() }
func SetHere() int   { return level }
func SetThere() bool { return tracing }
-- small.go --
//go:build !big

package m

const limit, alone = 1, 1

type count int8

func hook() {}
func init() { level++ }
-- big.go --
//go:build big

package m

const limit = 2

type count int64

func hook() { println(quiet) }
func init() { tracing = true }
`

func TestBuildBounds(t *testing.T) {
	dir := t.TempDir()
	for _, file := range txtar.Parse([]byte(builds)).Files {
		if err := os.WriteFile(filepath.Join(dir, file.Name), file.Data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GOFLAGS", "'-ldflags=-s -X m.commit=abc'")
	p, err := Packages(t.Context(), Config{Dir: dir, Patterns: []string{"."}, StandIns: "package standin", Scratch: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	system, arch, tags := "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "build tags that satisfy !big"
	scope := p.Packages[0].Types.Scope()
	for name, want := range map[string]string{
		"Plain": "", "Caller": "", "System": system, "Computed": system, "Repeated": arch, "Ones": arch, "Size": arch,
		"Tagged": tags, "Typed": tags, "Hooked": tags, "SetHere": tags, "SetThere": "a build without big.go",
		"Linked": "m.commit not set by -ldflags -X, m.version not set by -ldflags -X",
	} {
		if got := strings.Join(p.BuildBounds(scope.Lookup(name)), ", "); got != want {
			t.Errorf("%s has the bounds %q, want %q", name, got, want)
		}
	}
	if got := strings.Join(p.BoundsOfForm(scope.Lookup("Sized").(*types.Func)), ", "); got != tags {
		t.Errorf("the form of Sized has the bounds %q, want %q", got, tags)
	}
	for name, want := range map[string]bool{"commit": true, "version": false} {
		if got := p.IsLinked(scope.Lookup(name).(*types.Var)); got != want {
			t.Errorf("IsLinked(%s) = %v", name, got)
		}
	}
}
