package gen

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/successor"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// place is a test in a generated file, by its function. With no name it is the rest of the file.
type place struct{ path, name string }

// movedTest is a test whose function has moved to another package.
type movedTest struct {
	*oldTest
	successor.Orphan
}

// FileStates is what the packages of one run know of each other's files. Its zero value is ready.
type FileStates struct {
	Orphans successor.Index

	mu sync.Mutex
	// held are the files to leave as they are, and copied says why some are to be backed up.
	held   map[string]bool
	copied map[string]string
	// met holds the tests that some package took for its own. It is true for those of which
	// everything that the user added has a place in the new files.
	met map[place]bool
}

func set[K comparable, V any](l *FileStates, m *map[K]V, key K, value V) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func get[K comparable, V any](l *FileStates, m *map[K]V, key K) (V, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	value, ok := (*m)[key]
	return value, ok
}

func (l *FileStates) hold(path string)            { set(l, &l.held, path, true) }
func (l *FileStates) backUp(path, why string)     { set(l, &l.copied, path, why) }
func (l *FileStates) meet(at place, isWhole bool) { set(l, &l.met, at, isWhole) }

func (l *FileStates) isHeld(path string) bool {
	held, _ := get(l, &l.held, path)
	return held
}

// whyCopied says why a file must be backed up before it changes, or returns "". Whatever of the
// user's is not known to have been carried over counts as lost.
func (l *FileStates) whyCopied(path string, file *testfile.File) string {
	if why, _ := get(l, &l.copied, path); why != "" || file == nil {
		return why
	}
	if file.Garbled {
		return "ends in something that does not parse"
	}
	if isWhole, _ := get(l, &l.met, place{path, ""}); !isWhole && file.HasAdditions() {
		return "has code or comments of yours that could not be carried over"
	}
	for i, test := range file.Tests {
		if isWhole, _ := get(l, &l.met, place{path, test.Name}); !isWhole && file.Tests[i].Edited() {
			return "has additions to the test of " + test.Name + " that could not be carried over"
		}
	}
	return ""
}

// IsLinked reports whether a test moves to or from the package in a folder. Such packages must
// be worked on together, and what is cached of them does not hold.
func (l *FileStates) IsLinked(dir string) bool {
	return slices.ContainsFunc(l.Orphans.Around(dir), func(o successor.Orphan) bool { return o.Dir == dir || filepath.Dir(o.File) == dir })
}

// note records what became of an old test.
func (p *plan) note(old *oldTest, fate report.OldTest) {
	fate.Package, fate.Position, fate.Name = p.pkg.Path, p.Short(old.original.Position()), old.original.Name
	p.fates = append(p.fates, fate)
}

// lose reports rows that cannot be carried over, which are all of the test's if none is named.
func (p *plan) lose(old *oldTest, why reason.Reason, rows ...string) {
	if len(rows) == 0 {
		rows = rowNames(old.original)
	}
	if why.Is(reason.RowUnread, reason.NoLongerCompiles) {
		why = why.Of(p.Short(why.Subject()))
	}
	p.note(old, report.OldTest{Fate: report.Lost, Reason: why, Rows: rows})
}

func rowNames(test *testfile.Stored) (names []string) {
	for _, label := range test.Labels() {
		names = append(names, label.Name)
	}
	return names
}

// whyOutOfReach is the reason for a test whose function has gone where this run does not look.
func whyOutOfReach(o successor.Orphan, short func(string) string) reason.Reason {
	return reason.MovedAway.Of(o.To, filepath.Clean(short(o.Dir+string(filepath.Separator))))
}

// holdFiles keeps any test from being half moved. A file that is left as it is keeps those that
// it exchanges tests with as they are too.
func holdFiles(plans []*plan) {
	for _, p := range plans {
		for _, d := range p.moved {
			if _, isMet := get(p.FileStates, &p.met, d.place()); !isMet {
				if p.lose(d.oldTest, whyOutOfReach(d.Orphan, p.Short)); !p.Accept {
					p.hold(d.path)
				}
			}
		}
	}
	for isDone := false; !isDone; {
		isDone = true
		for _, p := range plans {
			for name, old := range p.stored {
				if home := p.homeOf(name); home != "" && p.isHeld(old.path) != p.isHeld(home) {
					p.hold(old.path)
					p.hold(home)
					isDone = false
				}
			}
		}
	}
}
