package runner

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/fencepost-go/fencepost/internal/native/reads"
	"github.com/fencepost-go/fencepost/internal/native/sandbox"
)

// errTimeLimit says that a safety net fired.
var errTimeLimit = errors.New("it passed the time limit")

// process is a child which, with all that it starts, cannot outlive this one.
type process struct {
	kill context.CancelFunc
	done chan struct{}
	// err is how it ended, once done is closed.
	err error
}

// start runs a command by means of launch.
func start(cmd *exec.Cmd, launch func(*exec.Cmd) error) (*process, error) {
	// What the child started may hold its output open after it has gone.
	cmd.WaitDelay = time.Second
	killGroup, err := launchGroup(cmd, launch)
	if err != nil {
		return nil, err
	}
	alive, kill := context.WithCancel(context.Background())
	p := &process{kill: kill, done: make(chan struct{})}
	exited := make(chan error, 1)
	go func() {
		exited <- cmd.Wait()
		kill()
	}()
	go func() {
		<-alive.Done()
		killGroup()
		if err := <-exited; !errors.Is(err, exec.ErrWaitDelay) {
			p.err = err
		}
		close(p.done)
	}()
	return p, nil
}

// wait returns how the process ended, or kills it and returns why ctx did.
func (p *process) wait(ctx context.Context) error {
	defer context.AfterFunc(ctx, p.kill)()
	<-p.done
	if p.err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return p.err
}

// program is a test binary of the user's package.
type program struct {
	path string
	// dir is the package's folder, and scratch the one that holds the binary.
	dir, scratch string
	// env picks the package, in a binary that has several.
	env []string
}

// command returns a run of the program in the package's folder, as under go test.
func (p *program) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.path, args...)
	cmd.Dir = p.dir
	cmd.Env = append(cmd.Environ(), p.env...)
	return cmd
}

// startConfined starts one of the program's commands, with a temporary folder
// of its own.
func (p *program) startConfined(ctx context.Context, cmd *exec.Cmd, refused func(sandbox.Refusal)) (*process, error) {
	temp, err := os.MkdirTemp(p.scratch, "tmp")
	if err != nil {
		return nil, err
	}
	useTemp(cmd, temp)
	// Few threads keep the address space the same on any machine, and a crash
	// must be told on standard error, not dumped.
	cmd.Env = append(cmd.Env, "GOMAXPROCS=2", "GOTRACEBACK=single")
	return start(cmd, func(cmd *exec.Cmd) error {
		return launchCapped(cmd, func(cmd *exec.Cmd) error {
			return sandbox.Start(cmd, sandbox.Policy{Writable: []string{temp}, Refused: refused, Observed: reads.Observer(ctx, reads.Copy{})})
		})
	})
}

func useTemp(cmd *exec.Cmd, temp string) {
	for _, name := range []string{"TMPDIR", "GOTMPDIR", "TMP", "TEMP"} {
		cmd.Env = append(cmd.Env, name+"="+temp)
	}
}

// tail is a writer that keeps the end of what it is given.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	// That is room for the trace which follows the reason for a crash.
	const keep = 128 << 10
	if t.text = append(t.text, p...); len(t.text) > 2*keep {
		t.text = append(t.text[:0], t.text[len(t.text)-keep:]...)
	}
	return len(p), nil
}
