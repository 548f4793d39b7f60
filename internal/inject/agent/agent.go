// Package agent is the half of package runner that runs inside the user's
// rewritten package.
//
// It serves one function to one parent, over two pipes of their own, so the
// user's code may print and read as it likes. The parent sends a [Hello] and
// then any number of [Request], and each gets a [Reply]. The function is called
// by reflection, as a fuzz.Subject. Through the [Floor], the agent refuses its
// system calls and notices what it does to package variables.
//
// The package is compiled into users' packages, so it imports only what is
// compiled with it and the standard library, and keeps to the language of Go 1.22.
package agent

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/protocol"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/monitor"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Package is what the generated test hands over from the package under test.
type Package struct {
	Funcs        Funcs
	Sentinels    Sentinels
	Types        Types
	Constructors Constructors
	Floor        Floor
	// Subtest runs a story in a test of its own, which supplies those parts of the world.
	Subtest func(world value.World, run func())
	// Scheduler is set if some story may start goroutines.
	Scheduler Scheduler
}

// World is value.World, for the generated test.
type World = value.World

type (
	// Funcs holds functions and method expressions.
	Funcs []any
	// Sentinels holds error variables, by their value.Symbol's name.
	Sentinels map[string]error
	// Types holds an empty slice of each error type, and of each type that an
	// interface may hold, by the same names.
	Types map[string]any
	// Constructors holds the functions and variables that give values, by the same names.
	Constructors map[string]any
)

// Serve answers the parent until it hangs up, and then ends the process.
func Serve(pkg Package) {
	// With one thread, the probes need no locks even if the user starts goroutines.
	runtime.GOMAXPROCS(1)
	setZone(homeZone)
	unwatched = strings.Fields(pkg.Floor.Unwatched)
	debug.SetMaxStack(256 << 20)
	// A search makes much garbage and keeps little.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(384 << 20)

	var in, out uintptr
	_, err := fmt.Sscan(os.Getenv(protocol.PipesVariable), &in, &out)
	if err == nil {
		err = serve(pkg, in, out)
	}
	if !errors.Is(err, io.EOF) {
		panic(err)
	}
	os.Exit(0)
}

func serve(pkg Package, in, out uintptr) error {
	requests, replies := gob.NewDecoder(os.NewFile(in, "requests")), gob.NewEncoder(os.NewFile(out, "replies"))
	var hello protocol.Hello
	if err := requests.Decode(&hello); err != nil {
		return err
	}
	monitor.Watch(hello.Numbering)
	subject := newSubject(pkg, &hello)
	target := &fuzz.Target{Subject: subject, Signature: &hello.Signature, Sites: hello.Sites}
	watcher := newWatcher(pkg.Floor, in, out)
	var reply protocol.Reply
	for {
		if err := replies.Encode(&reply); err != nil {
			return err
		}
		var request protocol.Request
		if err := requests.Decode(&request); err != nil {
			return err
		}
		monitor.Open(uint16(request.Open))
		watcher.reset()
		subject.memos.restore()
		subject.schedules = schedulesFor(&request)
		// A goroutine for every call is slow, so it waits for the first Goexit.
		for !finishes(func() { reply = answer(target, watcher, &request) }) {
			subject.exits = true
		}
	}
}

// finishes runs f on a goroutine of its own, and reports whether it returned
// rather than calling runtime.Goexit.
func finishes(f func()) (returned bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		growStack(0)
		f()
		returned = true
	}()
	<-done
	return returned
}

// growStack makes room while the stack is cheap to move. A story starts goroutines for each
// run, and would otherwise move every one several times.
//
//go:noinline
func growStack(at int) byte {
	var frame [10 << 10]byte
	return frame[at]
}

func answer(target *fuzz.Target, watcher *watcher, request *protocol.Request) protocol.Reply {
	switch {
	case request.Fuzz != nil:
		began, goroutines := time.Now(), runtime.NumGoroutine()
		target.Subject.(*subject).outside = ""
		reply := fuzzUntilStuck(target, request)
		if reply.Effect = watcher.fuzzed(); reply.Effect.Call == "" {
			reply.Effect.Leaks, reply.Effect.Outside = target.Subject.(*subject).alwaysLeaks(), target.Subject.(*subject).outside
		}
		// The search's own goroutines may need a turn to end.
		runtime.Gosched()
		reply.Spoiled = reply.Stuck || runtime.NumGoroutine() > goroutines || watcher.effect(began) != protocol.Effect{}
		return reply
	case request.Shrink != nil:
		began := time.Now()
		return protocol.Reply{Shrunk: target.Holding(request.Held).Shrink(*request.Shrink), Spoiled: watcher.effect(began) != protocol.Effect{}}
	default:
		reply := watcher.judge(*target, request.Judge)
		if s := target.Subject.(*subject); !request.Judge.Screen && !reply.Spoiled && reply.Verdict.Outcome.Assertable() {
			reply.Effect.Variable = s.memos.stateful(s, request.Judge.Args)
			reply.Spoiled = reply.Effect.Variable != ""
		}
		return reply
	}
}

// stuckAfter is how long one run of the fuzzer may take. Nothing ticks in another package's
// loop, so only the clock can end that. It is far beyond what any run with fuel needs.
const stuckAfter, stuckLooks = 2 * time.Second, 8

// fuzzUntilStuck returns what has been found when the search ends or gets stuck.
func fuzzUntilStuck(target *fuzz.Target, request *protocol.Request) protocol.Reply {
	run, findings := target.Holding(request.Held).PrepareFuzz(*request.Fuzz)
	ended, runs := make(chan bool, 1), &target.Subject.(*subject).runs
	go func() { ended <- finishes(run) }()
	for before, still := int64(-1), 0; still < stuckLooks; still++ {
		if now := runs.Load(); now != before {
			before, still = now, 0
		}
		select {
		case returned := <-ended:
			if !returned {
				runtime.Goexit()
			}
			return protocol.Reply{Found: findings()}
		case <-time.After(stuckAfter / stuckLooks):
		}
	}
	return protocol.Reply{Found: findings(), Stuck: true}
}

func judge(target *fuzz.Target, request *protocol.JudgeRequest) fuzz.Verdict {
	if request.Screen {
		return onDisk(target, target.Screen(request.Args, request.Mutants), false)
	}
	verdict := target.Judge(request.Args, request.Mutants)
	for i := 0; i < request.Repeats && verdict.Outcome.End != value.Stopped; i++ {
		if !reflect.DeepEqual(target.Judge(request.Args, nil).Outcome, verdict.Outcome) {
			verdict.Outcome, verdict.Caught = value.Outcome{End: value.Stopped}, nil
			break
		}
	}
	if target.Signature.Zoned && request.Repeats > 0 && verdict.Outcome.Assertable() {
		verdict.Elsewhere = inOtherZones(target, &verdict)
	}
	return onDisk(target, verdict, request.Repeats > 0)
}
