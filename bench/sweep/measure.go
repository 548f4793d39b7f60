package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/bench/native"
	"github.com/fencepost-go/fencepost/internal/report"
)

const maxKiB = 2_000_000_000 / 1024

// A result is one run of gen.
type result struct {
	Package   string
	Gen       report.Gen
	Wall, CPU time.Duration
	PeakKiB   int64
	// Faults are those of the run as a whole.
	Faults []string
}

func (w *workspace) results() string { return filepath.Join(w.dir, "results") }

// measure returns a package's result, and keeps it in the work folder.
func (w *workspace) measure(ctx context.Context, opts options, name string) (*result, error) {
	r, path := &result{Package: name}, filepath.Join(w.results(), url.PathEscape(name)+".json")
	if kept, err := os.ReadFile(path); err == nil && opts.resume {
		return r, json.Unmarshal(kept, r)
	}
	before, err := snapshot(w.module())
	if err != nil {
		return nil, err
	}
	temp, err := os.MkdirTemp(w.dir, "tmp")
	if err != nil {
		return nil, err
	}
	if err := errors.Join(w.generate(ctx, opts, temp, r), w.restore(before, r), os.RemoveAll(temp), ctx.Err()); err != nil {
		return nil, err
	}
	content, err := json.Marshal(r)
	return r, errors.Join(err, writeFile(path, content))
}

func (w *workspace) generate(ctx context.Context, opts options, temp string, r *result) error {
	ctx, cancel := context.WithTimeout(ctx, opts.limit)
	defer cancel()
	cmd := native.Command(ctx, w.module(), opts.binary, append([]string{"gen", "--json"}, w.patterns(r.Package)...)...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, 10*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it stops its own children
	cmd.Env = append(cmd.Env, "TMPDIR="+temp, "TMP="+temp)
	start := time.Now()
	err := cmd.Run()
	state := cmd.ProcessState
	if state == nil {
		return err
	}
	r.Wall, r.CPU, r.PeakKiB = time.Since(start), state.UserTime()+state.SystemTime(), native.PeakKiB(state)
	if ctx.Err() != nil {
		r.Faults = append(r.Faults, fmt.Sprintf("hung: it had not ended after %v", opts.limit))
		return nil
	}
	if json.Unmarshal(stdout.Bytes(), &r.Gen) != nil {
		r.Faults = append(r.Faults, fmt.Sprintf("crashed: %v: %.300s", state, strings.TrimSpace(stderr.String())))
	}
	if r.PeakKiB >= maxKiB {
		r.Faults = append(r.Faults, fmt.Sprintf("took %d MiB of memory", r.PeakKiB>>10))
	}
	left, err := os.ReadDir(temp)
	for _, entry := range left {
		r.Faults = append(r.Faults, "left a temporary file: "+entry.Name())
	}
	return err
}

// A fileVersion tells a file from what it was before a write. That of a folder is zero.
type fileVersion struct{ size, modified int64 }

func snapshot(dir string) (map[string]fileVersion, error) {
	files := map[string]fileVersion{}
	return files, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if files[path] = (fileVersion{}); err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files[path] = fileVersion{info.Size(), info.ModTime().UnixNano()}
		}
		return err
	})
}

// restore removes what a run added to the module. Any change that gen did not
// report is a fault.
func (w *workspace) restore(before map[string]fileVersion, r *result) error {
	after, err := snapshot(w.module())
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if now, ok := after[path]; !ok || now != before[path] {
			r.Faults = append(r.Faults, "changed or removed "+path)
		}
		delete(after, path)
	}
	for _, path := range slices.Sorted(maps.Keys(after)) {
		if !slices.ContainsFunc(r.Gen.Files, func(f report.File) bool { return filepath.ToSlash(f.Path) == path }) {
			r.Faults = append(r.Faults, "left a stray file: "+path)
		}
		err = errors.Join(err, os.RemoveAll(filepath.Join(w.module(), path)))
	}
	return err
}
