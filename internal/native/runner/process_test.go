//go:build linux || darwin

package runner

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

func TestCancellingLeavesNoProcess(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "lock"))
	must(t, err)
	defer closeAll(file)
	s := subject(t, "Linger")
	t.Setenv("LOCK", file.Name())
	verdict, err := s.Judge(t.Context(), []value.Value{{}}, nil, 0)
	must(t, err)
	equal(t, []value.Value{{Nil: true}}, verdict.Outcome.Results)
	fd := int(file.Fd())
	if syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB) == nil {
		t.Fatal("the subject does not hold the lock")
	}

	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(10*time.Millisecond, cancel)
	if _, err := s.Judge(ctx, []value.Value{number(1)}, nil, 0); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want it cancelled", err)
	}
	released := make(chan error, 1)
	go func() { released <- syscall.Flock(fd, syscall.LOCK_EX) }()
	select {
	case err := <-released:
		must(t, err)
	case <-time.After(time.Minute):
		t.Error("a process still holds the lock")
	}
}
