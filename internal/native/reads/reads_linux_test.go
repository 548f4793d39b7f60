package reads_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/native/reads"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/native/sandbox"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// furnish gives a folder the file data/file.
func furnish(t *testing.T, dir string) {
	t.Helper()
	must(t, errors.Join(os.MkdirAll(dir+"/data", 0o700), os.WriteFile(dir+"/data/file", nil, 0o600)))
}

// summary names what was read within a folder, or the error.
func summary(log *reads.Log, dir string) string {
	set := log.Set()
	var words []string
	for kind, paths := range map[string][]string{"open:": set.Opened, "stat:": set.Statted} {
		for _, path := range paths {
			if name, isWithin := strings.CutPrefix(path, dir+"/"); isWithin {
				words = append(words, kind+name)
			}
		}
	}
	for word, holds := range map[string]bool{
		"$ASKED": slices.Contains(set.Variables, "ASKED"), "$*": set.Environment, "times": set.Times,
		"missed $AT_START": !slices.Contains(set.Variables, "AT_START"),
	} {
		if holds {
			words = append(words, word)
		}
	}
	if err := log.Err(); err != nil {
		return strings.ReplaceAll(err.Error(), dir+"/", "")
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func TestLogIsWholeOrSaysWhyNot(t *testing.T) {
	if !sandbox.Notices() {
		t.Skip("nothing can be observed here")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	scratch := dir + "/scratch"
	furnish(t, dir)
	source, err := os.ReadFile("testdata/reader_test.go.txt")
	must(t, errors.Join(err, os.WriteFile(dir+"/go.mod", []byte("module m\ngo 1.25\n"), 0o600), os.Mkdir(scratch, 0o700)))
	watched, _ := reads.Watch(t.Context(), scratch)
	binary, err := runner.Compile(watched, scratch, dir, map[string][]byte{dir + "/reader_test.go": source}, []string{"-vet=off"}, "CGO_ENABLED=0")
	must(t, err)
	server, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { _ = server.Close() }()

	for i, c := range []struct {
		deed, arg, want      string
		inCopy, open, isEdit bool
	}{
		{deed: "nothing"},
		{deed: "read", arg: "data/file", want: "open:data/file"},
		{deed: "read", arg: "missing", want: "open:missing"},
		{deed: "stat", arg: "data/file", want: "stat:data/file"},
		{deed: "raw", arg: "data/file", want: "stat:data/file"},
		{deed: "time", arg: "data/file", want: "stat:data/file times"},
		{deed: "killed", arg: "data/file", want: "open:data/file"},
		{deed: "chdir", arg: "data", want: "open:data/file stat:data"},
		{deed: "root", arg: "data", want: "open:data open:data/file"},
		{deed: "getenv", arg: "ASKED", want: "$ASKED"},
		{deed: "environ", want: "$*"},
		{deed: "own file"},
		{deed: "own link", arg: dir + "/data", want: "open:data/file"},
		{deed: "own server"},
		{deed: "read", arg: "data/file", inCopy: true, want: "open:data/file"},
		{deed: "rename", arg: "data/file", inCopy: true, want: "open:data/file open:renamed"},
		{deed: "rename", arg: "data", inCopy: true, want: "a run moves data"},
		{deed: "start", arg: "/bin/true", want: "a run starts another program"},
		{deed: "dial", arg: server.Addr().String(), want: "a run reaches " + server.Addr().String()},
		{deed: "read", arg: "/proc/uptime", want: "a run reads /proc/uptime, which describes the machine"},
		{deed: "nothing", open: true, want: "what a run reads cannot be seen here"},
		{deed: "read", arg: "data/file", isEdit: true, want: "data/file changed during the run"},
	} {
		ctx, log := reads.Watch(t.Context(), scratch)
		own := fmt.Sprint(scratch, "/", i)
		furnish(t, own)
		cmd, confinement := exec.Command(binary, c.deed, c.arg), runner.Confinement{Temp: own, Open: c.open}
		if cmd.Dir, confinement.Network = dir, sandbox.Loopback; c.inCopy {
			cmd.Dir, confinement.Copy = own, reads.Copy{Root: own, Origin: dir}
		}
		if output, err := runner.Run(ctx, cmd, confinement); (err != nil) != (c.deed == "killed") {
			t.Fatalf("%+v: %v\n%s", c, err, output)
		}
		if c.isEdit {
			must(t, os.WriteFile(dir+"/"+c.arg, []byte("new"), 0o600))
		}
		if got := summary(log, dir); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
