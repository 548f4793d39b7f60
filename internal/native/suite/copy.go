package suite

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// folderCopy is a copy of a package's folder, in its place in its module. The rest of
// the module, and what the package names beyond it, is links where nothing can be
// written through them, and otherwise is copied too.
type folderCopy struct {
	// root holds the whole copy, and dir stands for the package's folder.
	root, dir string
	// origin is the folder that root stands for.
	origin string
	// fresh is the listing that it was made with.
	fresh string
}

func (s *suite) borrowCopy() (*folderCopy, error) {
	s.mu.Lock()
	if last := len(s.copies) - 1; last >= 0 {
		defer s.mu.Unlock()
		m := s.copies[last]
		s.copies = s.copies[:last]
		return m, nil
	}
	s.mu.Unlock()
	parent, err := os.MkdirTemp(s.scratch, "copy")
	if err != nil {
		return nil, err
	}
	top := filepath.Dir(s.Package.ModuleDir)
	for _, path := range s.beyond {
		for !isWithin(path, top) {
			top = filepath.Dir(top)
		}
	}
	inCopy := func(path string) string { return filepath.Join(parent, strings.TrimPrefix(path, top)) }
	m := &folderCopy{root: parent, dir: inCopy(s.Package.Dir), origin: top}
	for _, path := range append([]string{s.Package.ModuleDir}, s.beyond...) {
		if err := os.MkdirAll(filepath.Dir(inCopy(path)), 0o700); err != nil {
			return nil, err
		}
		if err := s.copyEntry(path, inCopy(path), !s.confined); err != nil {
			return nil, err
		}
	}
	// A file's time moves in steps, so a write soon after the copy might not show.
	err = filepath.WalkDir(m.root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink != 0 {
			return err
		}
		return os.Chtimes(name, time.Time{}, time.Now().Add(-time.Minute))
	})
	m.fresh = m.listing()
	return m, err
}

// returnCopy keeps a copy for another run, unless this one changed it.
func (s *suite) returnCopy(m *folderCopy) (changed bool) {
	if m.listing() != m.fresh {
		_ = os.RemoveAll(m.root)
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.copies = append(s.copies, m)
	return false
}

func isWithin(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// upward matches a relative path that goes up, as one string or as the arguments of a Join.
var upward = regexp.MustCompile(`(?:\.\.(?:/|",\s*"))+\w[\w.-]*`)

// mentionedBeyond returns what a package's source and tests name outside its module.
func mentionedBeyond(pkg *load.Package) (paths []string) {
	files := slices.Clone(pkg.TestFiles)
	for _, file := range pkg.Files {
		files = append(files, file.Path)
	}
	for _, file := range files {
		source, _ := os.ReadFile(file)
		for _, match := range upward.FindAll(source, -1) {
			parts := strings.FieldsFunc(string(match), func(r rune) bool { return strings.ContainsRune("/\", \t\r\n", r) })
			path := filepath.Join(pkg.Dir, filepath.Join(parts...))
			// A path that climbs to the root is no fixture, but a test of such paths.
			atRoot := filepath.Dir(filepath.Dir(path)) == filepath.Dir(path)
			if _, err := os.Stat(path); err == nil && !atRoot && !isWithin(path, pkg.ModuleDir) && !isWithin(pkg.ModuleDir, path) {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// copyEntry copies a file or folder whole, or only the way to the package's own.
func (s *suite) copyEntry(from, to string, whole bool) error {
	info, err := os.Lstat(from)
	switch {
	case err != nil || from == s.scratch:
		return err
	case isWithin(s.Package.Dir, from):
		return s.copyFolder(from, to, whole || from == s.Package.Dir)
	case !whole:
		return os.Symlink(from, to)
	case info.Name() == ".git":
		return nil
	case info.IsDir() && info.Name() == "node_modules":
		// It is too large to copy for each run. Windows may allow no link, and few tests need it.
		_ = os.Symlink(from, to)
		return nil
	case info.IsDir():
		return s.copyFolder(from, to, true)
	case info.Mode().IsRegular():
		return copyFile(from, to)
	case info.Mode()&fs.ModeSymlink != 0:
		return copyLink(from, to)
	}
	return nil
}

func (s *suite) copyFolder(from, to string, whole bool) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := s.copyEntry(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()), whole); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, info.Mode().Perm())
}

// copyLink keeps a link's text, so that a relative one stays within the copy.
func copyLink(from, to string) error {
	text, err := os.Readlink(from)
	if err != nil {
		return err
	}
	return os.Symlink(text, to)
}

// listing changes with any write, even of a file that is then removed.
func (m *folderCopy) listing() string {
	var listing strings.Builder
	_ = filepath.Walk(m.root, func(name string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&listing, name, info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
		return nil
	})
	return listing.String()
}
