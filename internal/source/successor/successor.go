// Package successor finds what has become of the functions and types that generated tests
// name, and that their packages no longer declare.
//
// It goes by syntax, over the whole module, so that its answer does not depend on which
// packages are loaded. The one sure record of the old code is its test, which shows the text of
// its borders, its parameters and some of its results. The candidates are the declarations that
// have no test, and git, where there is any, only rules some out. The rows are replayed on a
// successor, so a wrong one costs the user a look, where a missed one would approve a change unseen.
package successor

import (
	"bytes"
	"cmp"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// Orphan is a generated test of something that its package no longer declares.
type Orphan struct {
	// File is the absolute name of the generated file, and Name is Func, Type or Type.Method.
	File, Name string
	// Dir and To are the folder and the name of the successor. They are empty if the code is gone.
	Dir, To string
	// IsDeserted says that the file's folder has no source left.
	IsDeserted bool
	// Unparsed is a file in which code that seems gone may be, since it has the name and does not parse.
	Unparsed string
}

// IsUnder reports whether a go pattern, given in a folder, reaches down to the orphan's.
func (o Orphan) IsUnder(dir, pattern string) bool {
	top, isTree := strings.CutSuffix(pattern, "...")
	if !filepath.IsAbs(top) {
		root := rootOf(dir)
		content, _ := os.ReadFile(filepath.Join(root, "go.mod")) // Loading reports one that cannot be read.
		if below, isImportPath := strings.CutPrefix(top, modfile.ModulePath(content)+"/"); isImportPath {
			dir, top = root, below
		}
		top = filepath.Join(dir, top)
	}
	below, err := filepath.Rel(top, filepath.Dir(o.File))
	return err == nil && (below == "." || isTree && filepath.IsLocal(below))
}

// Leaves reports whether the successor is in another package.
func (o Orphan) Leaves() bool { return o.To != "" && o.Dir != filepath.Dir(o.File) }

// Index holds the orphans of the modules that it has been asked about. Its zero value is ready.
type Index struct {
	mu      sync.Mutex
	modules map[string][]Orphan
}

// Around returns the orphans of the module that holds a folder, as they were when first asked for.
func (x *Index) Around(dir string) []Orphan {
	if dir = rootOf(dir); dir == "" {
		return nil
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if _, known := x.modules[dir]; !known {
		if x.modules == nil {
			x.modules = map[string][]Orphan{}
		}
		x.modules[dir] = find(dir)
	}
	return x.modules[dir]
}

// lostTest is an orphan, with what is known of its code.
type lostTest struct {
	Orphan
	testfile.Traits
	borders []part
	isStory bool
	home    *folder
}

func (f *folder) orphans() (lost []*lostTest) {
	for _, path := range f.generated {
		file, _ := testfile.Read(path) // Gen reports one that it cannot read.
		for i := 0; file != nil && i < len(file.Tests); i++ {
			if test := &file.Tests[i]; f.declares(test.Name, test.IsStory()) {
				f.tested[test.Name] = true
			} else {
				enabled, _ := test.Enabled()
				traits := enabled.Traits()
				orphan := Orphan{File: path, Name: test.Name, IsDeserted: len(f.sources) == 0}
				lost = append(lost, &lostTest{orphan, traits, bordersIn(traits.Texts), enabled.IsStory(), f})
			}
		}
	}
	return lost
}

// find pairs the likeliest first, and gives each successor to one orphan.
func find(root string) (orphans []Orphan) {
	all := folders(root)
	var lost []*lostTest
	for _, f := range all {
		lost = append(lost, f.orphans()...)
	}
	type pair struct {
		*lostTest
		candidate *declaration
		score     float64
	}
	var pairs []pair
	for _, old := range lost {
		for _, f := range all {
			for _, d := range f.declarations() {
				if f.tested[d.name] {
					continue
				}
				if score := old.score(d); score > 0 {
					pairs = append(pairs, pair{old, d, score})
				}
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score, a.score) })
	for _, p := range pairs {
		if p.To == "" && !p.candidate.folder.tested[p.candidate.name] && !p.coexistedWith(p.candidate) {
			p.Dir, p.To, p.candidate.folder.tested[p.candidate.name] = p.candidate.folder.dir, p.candidate.name, true
		}
	}
	for _, old := range lost {
		if old.To == "" {
			old.Unparsed = unparsedWith(all, old.Name)
		}
		orphans = append(orphans, old.Orphan)
	}
	return orphans
}

func unparsedWith(all []*folder, name string) string {
	last := []byte(name[strings.LastIndex(name, ".")+1:])
	for _, f := range all {
		for _, path := range f.sources {
			if content, _ := os.ReadFile(path); bytes.Contains(content, last) { // Loading reports one that cannot be read.
				if _, err := parser.ParseFile(token.NewFileSet(), path, content, parser.SkipObjectResolution); err != nil {
					return path
				}
			}
		}
	}
	return ""
}
