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
		"os Exit": reason.Exit, "os IsExist": reason.None, "os File.Write": reason.Files, "os Stdin": reason.Files,
		"net IP.To4": reason.None, "net IPConn.Write": reason.Network, "net/http Get": reason.Requests, "net/http Transport.RoundTrip": reason.Network,
		"encoding/json Marshal": reason.None, "encoding/gob Register": reason.UnknownPackage.Of("encoding/gob"),
		"math/rand/v2 IntN": reason.Random, "sync Map.Load": reason.None, "sync WaitGroup.Wait": reason.Concurrency,
	} {
		path, name, _ := strings.Cut(call, " ")
		if got := Effect(path, name); got != want {
			t.Errorf("%s: got %v, want %v", call, got, want)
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
