package goenv

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestFlagsThatOnlyReportAreDropped(t *testing.T) {
	t.Setenv("GOFLAGS", `-cover --json '-ldflags=-X "m.v=a b"' -coverpkg=./... -short`)
	env, err := Read(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	want := []Flag{{"cover", "true"}, {"json", "true"}, {"ldflags", `-X "m.v=a b"`}, {"coverpkg", "./..."}, {"short", "true"}}
	if got := env.Flags(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := env.Environ("s"), `GOFLAGS= '-ldflags=-X "m.v=a b"' -short`; got[len(got)-2] != want {
		t.Errorf("got %q, want %q", got[len(got)-2], want)
	}
}

func TestScratchIsInGOTMPDIR(t *testing.T) {
	want := t.TempDir()
	t.Setenv("GOTMPDIR", want)
	if got, err := MakeScratch(t.Context(), ""); err != nil || filepath.Dir(got) != want {
		t.Errorf("got %q, %v, want a folder in %s", got, err, want)
	}
}
