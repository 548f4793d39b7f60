package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The modes that git gives to what is not a plain file.
const absentMode, linkMode, submoduleMode = "000000", "120000", "160000"

// object is what a revision has at a path. The zero one is nothing.
type object struct {
	in repository
	id string
}

// tree is a revision, by how it differs from the files on disk. Its paths are absolute.
type tree struct {
	// changed holds the files that are not as they were.
	changed map[string]object
	// targets holds where the changed symbolic links pointed, and links has those of either version.
	targets    map[string]string
	links      []string
	submodules []Submodule
}

// Submodule is one that was at another commit.
type Submodule struct {
	// Old and New are commits, and empty where a version lacks it.
	Dir, Old, New string
	// Lost says that the old files are not at hand, so that the overlay leaves today's in place.
	Lost bool
}

// compare adds how the work tree of a repository differs from a commit.
func (t *tree) compare(ctx context.Context, r repository, commit string) error {
	listed, err := r.git(ctx, "ls-files", "--stage", "--others", "--exclude-standard", "-v", "-z")
	if err != nil {
		return err
	}
	for line := range strings.SplitSeq(listed, "\x00") {
		if name, untracked := strings.CutPrefix(line, "? "); untracked {
			t.remove(filepath.Join(r.dir, name))
		} else if about, name, ok := strings.Cut(line, "\t"); ok {
			t.noteIndexed(r, filepath.Join(r.dir, name), strings.Fields(about))
		}
	}
	raw, err := r.git(ctx, "diff-index", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none", "-z", commit, "--")
	for fields := strings.Split(raw, "\x00"); len(fields) >= 2 && err == nil; fields = fields[2:] {
		// A line holds the two modes, the two objects and a status.
		line, path := strings.Fields(fields[0][1:]), filepath.Join(r.dir, fields[1])
		switch {
		case line[0] == submoduleMode:
			err = t.compareSubmodule(ctx, r, fields[1], line[2], line[1] == submoduleMode)
		case line[1] == submoduleMode:
			t.remove(path)
			t.submodules = append(t.submodules, Submodule{Dir: path, New: line[3]})
		case line[0] == absentMode:
			delete(t.changed, path)
			t.remove(path)
		default:
			err = t.restore(ctx, path, line[0], object{r, line[2]})
		}
	}
	return err
}

// noteIndexed takes an entry of the index: a tag, a mode, an object and a stage. Git does not look
// at a file that is marked assume-unchanged or skip-worktree, though the compiler does.
func (t *tree) noteIndexed(r repository, path string, entry []string) {
	switch tag, mode := entry[0], entry[1]; {
	case mode == linkMode:
		t.links = append(t.links, path)
	case mode == submoduleMode:
	case tag == "h":
		t.changed[path] = object{r, entry[2]}
	case tag == "S", tag == "s":
		// A sparse checkout lacks most of these.
		if _, err := os.Lstat(path); err == nil {
			t.changed[path] = object{r, entry[2]}
		}
	}
}

// remove notes that the revision has nothing at or below a path, but for what is restored.
func (t *tree) remove(root string) {
	// What cannot be read cannot be built either.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch _, known := t.changed[path]; {
		case err != nil || known:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			t.changed[path], t.links = object{}, append(t.links, path)
		case !entry.IsDir():
			t.changed[path] = object{}
		}
		return nil
	})
}

func (t *tree) restore(ctx context.Context, path, mode string, old object) (err error) {
	if t.changed[path] = old; mode == linkMode {
		t.links = append(t.links, path)
		t.targets[path], err = old.in.git(ctx, "cat-file", "blob", old.id)
	}
	return err
}

// compareSubmodule adds a submodule that was at a commit. Kept says that it still is one.
func (t *tree) compareSubmodule(ctx context.Context, outer repository, name, commit string, kept bool) (err error) {
	sub := Submodule{Dir: filepath.Join(outer.dir, name), Old: commit}
	r := repository{dir: sub.Dir, gitDir: filepath.Join(sub.Dir, ".git")}
	if kept {
		sub.New, _ = r.git(ctx, "rev-parse", "HEAD") // One that is not checked out is lost.
	} else if modules, err := outer.git(ctx, "rev-parse", "--path-format=absolute", "--git-path", "modules"); err == nil {
		r = repository{dir: outer.dir, gitDir: filepath.Join(modules, name)}
	}
	_, missing := r.resolve(ctx, commit)
	switch sub.Lost = missing != nil; {
	case sub.Lost:
	case kept:
		err = t.compare(ctx, r, commit)
	default:
		err = t.restoreAll(ctx, r, commit, sub.Dir)
	}
	if sub.Old != sub.New {
		t.submodules = append(t.submodules, sub)
	}
	return err
}

// restoreAll puts the files of a commit in a folder.
func (t *tree) restoreAll(ctx context.Context, r repository, commit, dir string) error {
	listed, err := r.git(ctx, "ls-tree", "-r", "--full-tree", "-z", commit)
	for line := range strings.SplitSeq(listed, "\x00") {
		// A line holds a mode, a type and an object.
		if about, name, ok := strings.Cut(line, "\t"); ok && err == nil && !strings.HasPrefix(about, submoduleMode) {
			err = t.restore(ctx, filepath.Join(dir, name), strings.Fields(about)[0], object{r, strings.Fields(about)[2]})
		}
	}
	return err
}
