package module

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// A commit is compared with its first parent.
type commit struct {
	// Name is as the user gave it.
	Name    string `json:"name"`
	Hash    string `json:"hash"`
	Subject string `json:"subject"`
	Diff    timing `json:"diff"`
	// Verdicts counts functions, and Entries also has constants, types and the like.
	Verdicts counts  `json:"verdicts"`
	Entries  []entry `json:"entries"`
	// Revert is set for a fix, and CaughtBy lists the generated tests that fail on its parent.
	Revert   revert   `json:"revert,omitempty"`
	CaughtBy []string `json:"caught_by,omitempty"`

	isFix bool
}

// An entry is diff's word on one thing, with its first difference.
type entry struct {
	Name    string `json:"name"`
	Verdict string `json:"verdict"`
	Reason  string `json:"reason,omitempty"`
	Witness string `json:"witness,omitempty"`
	Old     string `json:"old,omitempty"`
	New     string `json:"new,omitempty"`
}

// A revert is what the tests made at a fix say of its parent.
type revert string

const (
	caught     revert = "caught"
	missed     revert = "missed"
	unbuilt    revert = "does not compile" // which is no catch
	unmeasured revert = "not measured"
)

func (m *module) git(ctx context.Context, args ...string) (string, error) {
	out, err := harness.Git(ctx, m.source, args...)
	return strings.TrimSpace(string(out)), err
}

// findCommits keeps those of the named commits that the folder's repository has, if it has one.
func (m *module) findCommits(ctx context.Context) {
	m.repository, _ = m.git(ctx, "rev-parse", "--show-toplevel")
	m.prefix, _ = m.git(ctx, "rev-parse", "--show-prefix")
	for _, name := range slices.Concat(m.opts.fixes, without(m.opts.commits, m.opts.fixes)) {
		line, err := m.git(ctx, "log", "-1", "--no-show-signature", "--format=%H%x00%P%x00%s", "--end-of-options", name+"^{commit}", "--")
		if fields := strings.Split(line, "\x00"); err == nil && len(fields) == 3 && fields[1] != "" {
			m.Commits = append(m.Commits, &commit{Name: name, Hash: fields[0], Subject: fields[2], isFix: slices.Contains(m.opts.fixes, name)})
		}
	}
}

// history is the layOut of a new repository whose commits are copies of some revisions, each with
// a go.mod. Those are a commit or its parent.
func (m *module) history(c *commit, revisions ...string) layOut {
	return func(ctx context.Context, to string) (string, error) {
		dir := filepath.Join(to, m.prefix)
		format, err := m.git(ctx, "rev-parse", "--show-object-format")
		if err == nil {
			_, err = harness.Git(ctx, m.work, "init", "--quiet", "--object-format="+format, to)
		}
		if err == nil {
			// A clone would share the user's objects, and git touches those that it writes again.
			_, err = harness.Git(ctx, to, "fetch", "--quiet", "--depth=2", "--no-tags", m.repository, c.Hash)
		}
		for _, revision := range revisions {
			if err == nil {
				_, err = harness.Git(ctx, to, "read-tree", "--reset", "-u", revision)
			}
			if err == nil {
				err = m.supplyGoMod(ctx, revision, dir)
			}
			if err == nil {
				err = harness.Commit(ctx, to)
			}
		}
		return dir, err
	}
}

// supplyGoMod gives a revision from before modules the first go.mod that came after it. Today's
// may have another module path, or lack what the old code imports.
func (m *module) supplyGoMod(ctx context.Context, revision, dir string) error {
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
		return nil
	}
	added, err := m.git(ctx, "log", "--reverse", "--no-show-signature", "--diff-filter=A", "--format=%H", revision+"..HEAD", "--", "go.mod")
	if err != nil {
		return err
	}
	first, _, _ := strings.Cut(added, "\n")
	for _, name := range []string{"go.mod", "go.sum"} {
		content, absent := os.ReadFile(filepath.Join(m.source, name))
		if first != "" {
			content, absent = harness.Git(ctx, m.source, "show", first+":"+path.Join(m.prefix, name))
		}
		if absent == nil {
			err = errors.Join(err, harness.WriteFile(filepath.Join(dir, name), content))
		}
	}
	return err
}

func (m *module) diff(ctx context.Context, c *commit) error {
	_, a, err := m.askCold(ctx, "diff-"+c.Hash[:12], m.history(c, c.Hash+"^", c.Hash), wholeModule("diff", "--base", "HEAD^"))
	c.Diff, c.Verdicts = a.timing, counts{}
	for _, fn := range a.Functions {
		if fn.Kind == "" {
			c.Verdicts[fn.Verdict]++
		}
		e := entry{Name: fn.Package + "." + fn.Name, Verdict: fn.Verdict, Reason: fn.Reason}
		if len(fn.Differences) > 0 {
			d := fn.Differences[0]
			e.Witness, e.Old, e.New = d.Witness.String(), d.Old, d.New
		}
		c.Entries = append(c.Entries, e)
	}
	return err
}

// revert makes tests at a fix, and runs on its parent those that pass there. The module's own
// tests are not run, since a fix often brings the test that catches it.
func (m *module) revert(ctx context.Context, c *commit) error {
	c.Revert = unmeasured
	fixed, err := m.newFolder(ctx, "fix-"+c.Hash[:12], m.history(c, c.Hash))
	if err != nil {
		return err
	}
	parent, err := m.newFolder(ctx, "revert-"+c.Hash[:12], m.history(c, c.Hash+"^"))
	if err != nil {
		return err
	}
	a, failure := fixed.ask(ctx, wholeModule("gen"))
	if failure != nil && (a.Unfinished || len(a.Functions) == 0) {
		return failure
	}
	files, err := generatedFiles(fixed.dir)
	if err != nil {
		return err
	}
	outdated, err := generatedFiles(parent.dir)
	for name := range outdated {
		err = errors.Join(err, os.Remove(filepath.Join(parent.dir, name)))
	}
	for name, content := range files {
		err = errors.Join(err, harness.WriteFile(filepath.Join(parent.dir, name), content))
	}
	if err != nil {
		return err
	}
	verdict, tests := missed, testsByFolder(files)
	for _, dir := range slices.Sorted(maps.Keys(tests)) {
		before, beforeErr := parent.runTests(ctx, dir, tests[dir])
		after, afterErr := fixed.runTests(ctx, dir, tests[dir])
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return err
		}
		if len(before) == 0 {
			verdict = unbuilt
		}
		for _, name := range slices.Sorted(slices.Values(tests[dir])) {
			if passed, ran := before[name]; !after[name] {
				failure = errors.Join(failure, fmt.Errorf("%s in %s does not pass at the fix", name, dir))
			} else if ran && !passed {
				c.CaughtBy = append(c.CaughtBy, path.Join(filepath.ToSlash(dir), name))
			}
		}
	}
	if c.Revert = verdict; len(c.CaughtBy) > 0 {
		c.Revert = caught
	}
	return failure
}
