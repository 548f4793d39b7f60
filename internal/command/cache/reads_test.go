package cache

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/fencepost-go/fencepost/internal/native/reads"
)

func TestReadsFollowAllThatMatters(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, content string) func() error {
		return func() error { return os.WriteFile(name, []byte(content), 0o600) }
	}
	setenv := func(name, value string) func() error {
		return func() error { t.Setenv(name, value); return nil }
	}
	touch := func(second int64) func() error {
		return func() error { return os.Chtimes("opened", time.Time{}, time.Unix(second, 0)) }
	}
	if err := errors.Join(write("opened", "1")(), write("statted", "1")(), os.Mkdir("folder", 0o700)); err != nil {
		t.Fatal(err)
	}
	set := reads.Set{Opened: []string{"opened", "folder", "missing"}, Statted: []string{"statted"}, Variables: []string{"ASKED"}}
	key := func() Key { return NewSources(Environment{}).Reads(set) }
	for _, step := range []struct {
		name               string
		change             func() error
		times, environment bool
		matters            bool
	}{
		{name: "content", change: write("opened", "2"), matters: true},
		{name: "content that was not read", change: write("statted", "2")},
		{name: "a size", change: write("statted", "22"), matters: true},
		{name: "a missing file", change: write("missing", ""), matters: true},
		{name: "a folder's list", change: write("folder/new", ""), matters: true},
		{name: "a file that was only listed", change: write("folder/new", "1")},
		{name: "a time", change: touch(1)},
		{name: "a time that was read", change: touch(2), times: true, matters: true},
		{name: "a variable, from unset to empty", change: setenv("ASKED", ""), matters: true},
		{name: "another variable", change: setenv("OTHER", "1")},
		{name: "any variable, where all were read", change: setenv("OTHER", "2"), environment: true, matters: true},
		{name: "the shell's last folder", change: setenv("OLDPWD", "/elsewhere"), environment: true},
		{name: "a variable of the runtime", change: setenv("GOMEMLIMIT", "77GiB"), matters: true},
	} {
		set.Times, set.Environment = step.times, step.environment
		before := key()
		if err := step.change(); err != nil {
			t.Fatal(err)
		}
		if after := key(); after.IsZero() || (after != before) != step.matters {
			t.Errorf("after a change of %s, the key went from %x to %x", step.name, before[:4], after[:4])
		}
	}
}
