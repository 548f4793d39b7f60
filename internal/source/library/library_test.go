package library

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/reason"
)

func TestTellsNamesThatStartAlike(t *testing.T) {
	for call, want := range map[string]reason.Reason{
		"time Now": reason.Clock, "time Time.After": reason.None, "time ParseDuration": reason.None, "time Timer.Reset": reason.Clock,
		"fmt Scanln": reason.Files, "fmt Sscanf": reason.None, "fmt ScanState.Token": reason.None,
		"log Println": reason.None, "log Logger.Fatalf": reason.Exit, "log SetOutput": reason.UnknownPackage.Of("log"),
		"os Exit": reason.Exit, "os IsExist": reason.None, "os File.Write": reason.Folder, "os Symlink": reason.Files, "os Stdin": reason.Files,
		"net IP.To4": reason.None, "net IPConn.Write": reason.Network, "net/http Get": reason.Requests, "net/http Server.Serve": reason.Network,
		"encoding/json Marshal": reason.None, "encoding/gob Register": reason.UnknownPackage.Of("encoding/gob"),
		"math/rand/v2 IntN": reason.Random, "sync Map.Load": reason.None, "sync WaitGroup.Wait": reason.Concurrency,
	} {
		path, name, _ := strings.Cut(call, " ")
		if got := Effect(path, name); got != want {
			t.Errorf("%s: got %v, want %v", call, got, want)
		}
	}
}

func TestFindsTheNearestEntry(t *testing.T) {
	for call, want := range map[string]reason.Reason{
		"os/exec Command": reason.Files, "net/http/pprof Index": reason.Network, "net/url Parse": reason.None, "database/sql Open": reason.Connection,
		"compress/gzip NewWriter": reason.None, "later Call": reason.UnknownPackage.Of("later"), "encoding/later Marshal": reason.UnknownPackage.Of("encoding/later"),
	} {
		path, name, _ := strings.Cut(call, " ")
		if got := Effect(path, name); got != want {
			t.Errorf("%s: got %q, want %q", call, got.Text(), want.Text())
		}
	}
	for _, path := range []string{"github.com/spf13/pflag", "example.com/fork/pflag"} {
		if got, _ := LookupOf(path, "FlagSet.IntVarP"); got != (Lookup{Key: Flag, Arg: 1}) || Judges(path) {
			t.Errorf("%s has the lookup %v, and Judges is %t", path, got, Judges(path))
		}
	}
	if Judges("net/mine") {
		t.Error("a module is judged by the entry of a standard folder")
	}
}

func TestTakesWhatIsNotInterpretedToReadTheZone(t *testing.T) {
	for call, want := range map[string]bool{"time Time.Hour": true, "encoding/json Marshal": true, "later Call": true, "fmt Sprint": false, "strings Repeat": false} {
		if path, name, _ := strings.Cut(call, " "); Zoned.Covers(path, name) != want {
			t.Errorf("%s: got %t, want %t", call, !want, want)
		}
	}
}

// names returns all that an entry lists.
func (e *entry) names() string {
	lists := slices.Concat([]string{e.harmless}, slices.Collect(maps.Values(e.traits)), slices.Collect(maps.Keys(e.samples)), slices.Collect(maps.Keys(e.sentinels)))
	for _, r := range slices.Concat(e.effects, e.risks) {
		lists = append(lists, r.names)
	}
	for _, l := range e.lookups {
		lists = append(lists, l.names)
	}
	return strings.Join(lists, " ")
}

// A misspelt name, or an effectful package with no effect, would let an effect through.
func TestEntriesNameWhatExists(t *testing.T) {
	var paths []string
	for path, e := range table {
		if (e.class == effectful) != (e.effect != reason.None) {
			t.Errorf("%s must have an effect if it is effectful, and only then", path)
		}
		if !strings.ContainsAny(path, ".*") && e.names() != "" {
			paths = append(paths, path)
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	for _, pkg := range loaded {
		// Export data leaves out what is not exported.
		declared := append(pkg.Types.Scope().Names(), "initLocal")
		for _, name := range pkg.Types.Scope().Names() {
			if named, ok := pkg.Types.Scope().Lookup(name).Type().(*types.Named); ok {
				for method := range named.Methods() {
					declared = append(declared, name+"."+method.Name())
				}
				for method := range types.NewMethodSet(named).Methods() {
					declared = append(declared, name+"."+method.Obj().Name())
				}
			}
		}
		for one := range strings.FieldsSeq(table[pkg.PkgPath].names()) {
			if !slices.ContainsFunc(declared, func(name string) bool { return listed(one, name) }) {
				t.Errorf("package %s has no %s", pkg.PkgPath, one)
			}
		}
	}
}
