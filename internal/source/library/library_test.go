package library

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestTellsNamesThatStartAlike(t *testing.T) {
	for call, want := range map[string]string{
		"time Now": Clock, "time Time.After": "", "time ParseDuration": "", "time Timer.Reset": Clock,
		"fmt Scanln": Files, "fmt Sscanf": "", "fmt ScanState.Token": "",
		"log Println": "", "log Logger.Fatalf": Exit, "log SetOutput": "calls into package log",
		"os Exit": Exit, "os IsExist": "", "os File.Write": Files, "os Stdin": Files,
		"net IP.To4": "", "net IPConn.Write": Network, "net/http Get": Requests, "net/http Transport.RoundTrip": Network,
		"encoding/json Marshal": "", "encoding/gob Register": "calls into package encoding/gob",
		"math/rand/v2 IntN": Random, "sync Map.Load": "", "sync WaitGroup.Wait": Concurrency,
	} {
		path, name, _ := strings.Cut(call, " ")
		if got := Effect(path, name); got != want {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
}

// A misspelt exception would let an effect through.
func TestListsNameWhatExists(t *testing.T) {
	lists := map[string]string{}
	for _, r := range slices.Concat(exceptions, risks) {
		lists[r.pkg] += " " + r.names
	}
	for _, byPackage := range []map[string]string{logging, harmless} {
		for path, names := range byPackage {
			lists[path] += " " + names
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, slices.Collect(maps.Keys(lists))...)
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
			}
		}
		for entry := range strings.FieldsSeq(lists[pkg.PkgPath]) {
			if !slices.ContainsFunc(declared, func(name string) bool { return listed(entry, name) }) {
				t.Errorf("package %s has no %s", pkg.PkgPath, entry)
			}
		}
	}
}
