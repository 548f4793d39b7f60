package measure

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/replay"
)

// mirror is a copy of a package's folder, in its place in its module. The rest of
// the module is links where nothing can be written through them, and otherwise is
// copied too.
type mirror struct {
	// root stands for the module's folder, and dir for the package's.
	root, dir string
	// fresh is the listing that it was made with.
	fresh string
}

func (s *suite) borrowCopy() (*mirror, error) {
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
	within, err := filepath.Rel(s.Package.ModuleDir, s.Package.Dir)
	if err != nil {
		return nil, err
	}
	m := &mirror{root: filepath.Join(parent, filepath.Base(s.Package.ModuleDir))}
	m.dir = filepath.Join(m.root, within)
	if err := s.copyFolder(s.Package.ModuleDir, m.root, !replay.ConfinesWrites()); err != nil {
		return nil, err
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
func (s *suite) returnCopy(m *mirror) (changed bool) {
	if m.listing() != m.fresh {
		_ = os.RemoveAll(filepath.Dir(m.root))
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.copies = append(s.copies, m)
	return false
}

// copyFolder copies a folder whole, or only the way to the package's own.
func (s *suite) copyFolder(from, to string, whole bool) error {
	whole = whole || from == s.Package.Dir
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		leadsThere := strings.HasPrefix(s.Package.Dir+string(filepath.Separator), source+string(filepath.Separator))
		switch {
		case source == s.scratch:
		case leadsThere || whole && entry.IsDir() && entry.Name() != ".git":
			err = s.copyFolder(source, target, whole)
		case !whole:
			err = os.Symlink(source, target)
		case entry.Type().IsRegular():
			err = copyFile(source, target)
		case entry.Type()&fs.ModeSymlink != 0:
			err = copyLink(source, target)
		}
		if err != nil {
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
func (m *mirror) listing() string {
	var listing strings.Builder
	_ = filepath.Walk(m.root, func(name string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&listing, name, info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
		return nil
	})
	return listing.String()
}
