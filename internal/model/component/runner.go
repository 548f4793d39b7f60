package component

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
)

// journalVersion is that of a journal's format.
const journalVersion = 1

// Call is one run to make.
type Call struct {
	Inputs []float64 `json:"inputs"`
	State  State     `json:"state,omitempty"`
	// Repeat tells apart runs that are made again on purpose.
	Repeat int `json:"repeat,omitempty"`
}

func (c Call) key() string { return fmt.Sprintf("%v %d %s", c.Inputs, c.Repeat, c.State) }

// Runner makes each distinct call once, a few at a time.
//
// With a journal it also remembers calls across processes. A fit chooses its calls by
// seeded numbers and earlier results alone, so to resume one is just to start it again.
type Runner struct {
	component Component
	slots     chan struct{}
	onRun     func()

	mu      sync.Mutex
	calls   map[string]func() (Result, error)
	earlier map[string]Result
	resumed int
	outputs atomic.Int64
	journal *os.File
}

// NewRunner returns a runner that calls onRun after each run, from any goroutine.
func NewRunner(c Component, jobs int, onRun func()) *Runner {
	return &Runner{component: c, slots: make(chan struct{}, jobs), onRun: onRun, calls: map[string]func() (Result, error){}, earlier: map[string]Result{}}
}

// Run returns the result of a call.
func (r *Runner) Run(ctx context.Context, call Call) (Result, error) {
	key := call.key()
	r.mu.Lock()
	once := r.calls[key]
	if once == nil {
		result, known := r.earlier[key]
		if known {
			r.resumed++
		}
		once = sync.OnceValues(func() (Result, error) {
			defer r.onRun()
			if known {
				return result, nil
			}
			return r.run(ctx, call)
		})
		r.calls[key] = once
	}
	r.mu.Unlock()
	return once()
}

func (r *Runner) run(ctx context.Context, call Call) (Result, error) {
	r.slots <- struct{}{}
	defer func() { <-r.slots }()
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	result, err := r.component.Run(ctx, call.Inputs, call.State)
	if err == nil && result.Fault == "" {
		r.outputs.Add(1)
	}
	if err == nil && r.journal != nil {
		err = json.NewEncoder(r.journal).Encode(entry{call, result})
	}
	return result, err
}

// Runs returns the number of distinct calls, and how many of them came from the journal.
func (r *Runner) Runs() (all, resumed int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.calls), r.resumed
}

// Outputs returns how many runs gave an output, here or in the journal.
func (r *Runner) Outputs() int { return int(r.outputs.Load()) }

// A journal is a line with its heading, and then a line for each entry.
type heading struct {
	Version   int    `json:"fencepost_runs"`
	Component string `json:"component"`
}

type entry struct {
	Call   Call   `json:"call"`
	Result Result `json:"result"`
}

// Resume takes the runs in a journal, and from then on adds each new run to it. Identity
// names the component's code: a journal of other code is stale, and is begun afresh.
func (r *Runner) Resume(path, identity string, afresh bool) (stale bool, err error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	first, rest, _ := bytes.Cut(content, []byte("\n"))
	var found heading
	if len(content) > 0 && (json.Unmarshal(first, &found) != nil || found.Version == 0) {
		return false, fmt.Errorf("%s is in the way of the record of runs: move it, or choose another --out", path)
	}
	wanted := heading{journalVersion, identity}
	if found != wanted || afresh {
		if r.journal, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666); err != nil {
			return false, err
		}
		return len(rest) > 0 && !afresh, json.NewEncoder(r.journal).Encode(wanted)
	}
	for line := range bytes.Lines(rest) {
		// A line that a kill cut short is run again.
		if e := (entry{}); json.Unmarshal(line, &e) == nil {
			if r.earlier[e.Call.key()] = e.Result; e.Result.Fault == "" {
				r.outputs.Add(1)
			}
		}
	}
	if r.journal, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err == nil && !bytes.HasSuffix(content, []byte("\n")) {
		_, err = r.journal.WriteString("\n")
	}
	return false, err
}

// Close closes the journal, and removes it unless it is to be kept.
func (r *Runner) Close(keep bool) error {
	if r.journal == nil {
		return nil
	}
	if err := r.journal.Close(); err != nil || keep {
		return err
	}
	return os.Remove(r.journal.Name())
}
