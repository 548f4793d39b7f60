package runner

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/monitor"
	"github.com/fencepost-go/fencepost/internal/inject/protocol"
	"github.com/fencepost-go/fencepost/internal/native/sandbox"
	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
)

// connection is a running agent, and the pipes to it.
type connection struct {
	process  *process
	to, from *os.File
	requests *gob.Encoder
	replies  *gob.Decoder
	stderr   tail
	// refused is a call that got past the floor, and that the sandbox stopped.
	refused atomic.Pointer[sandbox.Refusal]
}

func (conn *connection) noteRefusal(r sandbox.Refusal) { conn.refused.Store(&r) }

// crash is the death of an agent, which the user's code is taken to have caused.
type crash struct {
	reason string
	// refused says that it was ended for what the sandbox refused it.
	refused bool
}

func (c *crash) Error() string { return "the native run stopped: " + c.reason }

var (
	crashLine = regexp.MustCompile(`(?m)(?:fatal error|panic): [^\r\n]*`)
	exhausted = regexp.MustCompile(`^fatal error: .*(stack overflow|out of memory|cannot allocate memory)|^panic: ` + monitor.OutOfFuel)
)

// hung reports whether the run died for want of stack, memory or fuel. Only a
// goroutine of the user's own can die of the last.
func (c *crash) hung() bool { return exhausted.MatchString(c.reason) }

// connect starts an agent.
func connect(ctx context.Context, p *program) (*connection, error) {
	in, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(in)
	from, out, err := os.Pipe()
	if err != nil {
		closeAll(to)
		return nil, err
	}
	defer closeAll(out)
	conn := &connection{to: to, from: from, requests: gob.NewEncoder(to), replies: gob.NewDecoder(from)}
	cmd := p.command("-test.run=^Test" + entryStem + "X*$")
	cmd.Env = append(cmd.Env, fmt.Sprintf("%s=%d %d", protocol.PipesVariable, inherit(cmd, in), inherit(cmd, out)))
	cmd.Env = append(cmd.Env, "GODEBUG="+strings.Join(slices.Insert(facilities.All.Debug(), 0, os.Getenv("GODEBUG")), ","))
	cmd.Stderr = &conn.stderr
	if conn.process, err = p.startConfined(ctx, cmd, conn.noteRefusal); err != nil {
		closeAll(to, from)
		return nil, err
	}
	return conn, nil
}

// exchange sends an protocol.Hello or protocol.Request. After an error, which is a
// *crash unless ctx has ended, the agent is gone.
func (conn *connection) exchange(ctx context.Context, message any, limit time.Duration) (protocol.Reply, error) {
	limited, cancel := context.WithTimeoutCause(ctx, limit, errTimeLimit)
	defer cancel()
	spare := context.AfterFunc(limited, conn.process.kill)
	conn.refused.Store(nil)
	var reply protocol.Reply
	err := conn.requests.Encode(message)
	if err == nil {
		err = conn.replies.Decode(&reply)
	}
	if reply.Stuck {
		transient.Note(ctx)
	}
	if spare() && err == nil {
		return reply, nil
	}
	ended := conn.process.wait(limited)
	if ctx.Err() != nil {
		return protocol.Reply{}, ctx.Err()
	}
	// A process that says nothing as it dies was killed from outside.
	if errors.Is(ended, errTimeLimit) || !crashLine.Match(conn.stderr.text) {
		transient.Note(ctx)
	}
	return protocol.Reply{}, &crash{reason: whyEnded(ended, conn.stderr.text)}
}

// whyEnded gives the reason for a process's early end, on one line.
func whyEnded(err error, stderr []byte) string {
	lines := crashLine.FindAll(stderr, -1)
	switch {
	case err == nil:
		return "exit status 0"
	case len(lines) == 0 || errors.Is(err, errTimeLimit):
		return err.Error()
	default:
		return string(lines[len(lines)-1])
	}
}

func (conn *connection) close() {
	conn.process.kill()
	<-conn.process.done
	closeAll(conn.to, conn.from)
}

func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close()
	}
}
