package sweep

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

	"github.com/fencepost-go/fencepost/bench/harness"
)

const maxMiB = 2_000_000_000 >> 20

// A result is one run of gen.
type result struct {
	Package string
	Gen     harness.Report
	harness.Cost
	// Faults are those of the run as a whole.
	Faults []string
}

func (w *workspace) results() string { return filepath.Join(w.dir(), "results") }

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
	temp, err := os.MkdirTemp(w.dir(), "tmp")
	if err != nil {
		return nil, err
	}
	if err := errors.Join(w.generate(ctx, opts, temp, r), w.restore(before, r), os.RemoveAll(temp), ctx.Err()); err != nil {
		return nil, err
	}
	content, err := json.Marshal(r)
	return r, errors.Join(err, harness.WriteFile(path, content))
}

func (w *workspace) generate(ctx context.Context, opts options, temp string, r *result) error {
	ctx, cancel := context.WithTimeout(ctx, opts.limit)
	defer cancel()
	cmd := harness.Command(ctx, w.module(), w.Fencepost, append([]string{"gen", "--json"}, w.patterns(r.Package)...)...)
	cmd.Env = append(cmd.Env, "TMPDIR="+temp, "TMP="+temp)
	run, err := harness.Measure(cmd)
	if cmd.ProcessState == nil {
		return err
	}
	r.Cost = run.Cost
	if ctx.Err() != nil {
		r.Faults = append(r.Faults, fmt.Sprintf("hung: it had not ended after %v", opts.limit))
		return nil
	}
	if json.Unmarshal(run.Stdout, &r.Gen) != nil {
		r.Faults = append(r.Faults, fmt.Sprintf("crashed: %v: %.300s", cmd.ProcessState, bytes.TrimSpace(run.Stderr)))
	}
	if r.Peak >= maxMiB {
		r.Faults = append(r.Faults, fmt.Sprintf("took %d MiB of memory", r.Peak))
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
		if !slices.ContainsFunc(r.Gen.Files, func(f harness.File) bool { return filepath.ToSlash(f.Path) == path }) {
			r.Faults = append(r.Faults, "left a stray file: "+path)
		}
		err = errors.Join(err, os.RemoveAll(filepath.Join(w.module(), path)))
	}
	return err
}
