package load

import (
	"bufio"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// pending is a package on its way to having types, and then to having SSA.
type pending struct {
	meta       *packages.Package
	root       bool
	fromSource bool
	// after are the packages to finish first: all that export data may mention.
	after []*pending
	done  chan struct{}

	files []*sourceFile
	types *types.Package
	// info is what package ssa is given.
	info  *types.Info
	built sync.Once
	// initialised holds the variables that have initialisers.
	initialised map[types.Object]bool
	wordPairs   func() map[wordPair]bool
	mayStart    func() bool

	// Of an outline's variables, literals may be Data and tables are. Data holds the rest once it is built.
	literals map[types.Object]bool
	tables   map[types.Object]func() Data
	data     map[types.Object]Data

	// A root keeps its checker and that one's config, to take in its harnesses.
	checker   *types.Checker
	config    *types.Config
	harnesses []*ast.File
	// helpers are those of the harnesses that the user wrote.
	helpers   []*ast.File
	players   []*player
	described *Package
}

func (u *pending) isOutline() bool { return u.fromSource && !u.root }

func (u *pending) isOwn() bool { return u.meta.Module != nil && u.meta.Module.Main }

func (u *pending) syntax() (all []*ast.File) {
	for _, f := range u.files {
		all = append(all, f.syntax)
	}
	return all
}

func (u *pending) source(fset *token.FileSet, pkg *types.Package, info *types.Info) instrument.Source {
	source := instrument.Source{Fset: fset, Files: u.syntax(), Pkg: pkg, Info: info}
	for _, f := range u.files {
		source.Content = append(source.Content, f.content)
	}
	return source
}

// checker gives types to packages, in parallel and in dependency order.
type checker struct {
	fset *token.FileSet
	// pending and standard go by import path.
	pending  map[string]*pending
	order    []*pending
	standard map[string]bool
	cores    chan struct{}

	// mu guards known, and the packages in it that export data is filling in.
	mu    sync.Mutex
	known map[string]*types.Package
	// again is held to check a file again, which writes to its package.
	again sync.Mutex

	// list asks the go command for more packages, under the same tags. Listed holds those that it
	// gave at first.
	list   func(paths []string) ([]*packages.Package, error)
	listed map[string]*packages.Package
	tags   string
	env    *goenv.Env
	sizes  types.Sizes

	// named are the packages that the patterns name, by import path.
	named      []*packages.Package
	comparison *Comparison
	asked      *regexp.Regexp
	uses       map[string][]Use
	asUsed     bool
	overlay    Overlay
	memo       *needs.Memo
	// kept holds the files that planning has looked into last.
	kept []*sourceFile
}

func newChecker(listed []*packages.Package) *checker {
	c := &checker{
		listed: map[string]*packages.Package{},
		fset:   token.NewFileSet(), pending: map[string]*pending{}, standard: map[string]bool{},
		cores: make(chan struct{}, runtime.GOMAXPROCS(0)), known: map[string]*types.Package{}, memo: needs.NewMemo(),
	}
	for meta := range packages.Postorder(listed) {
		c.listed[meta.PkgPath] = meta
	}
	return c
}

// plan returns the packages to check for some that have been listed, in dependency order. Whether
// one has source must not depend on who else imports it, so all below them that can have it do.
func (c *checker) plan(listed, roots []*packages.Package) (added []*pending) {
	isNeeded, isRoot := map[*packages.Package]bool{}, map[*packages.Package]bool{}
	for _, meta := range listed {
		isNeeded[meta] = true
	}
	for _, meta := range roots {
		isRoot[meta] = true
	}
	for meta := range packages.Postorder(listed) {
		if c.standard[meta.PkgPath] = isJudged(meta); hasUsableSource(meta) || isRoot[meta] {
			isNeeded[meta] = true
			for _, imported := range meta.Imports {
				isNeeded[imported] = true
			}
		}
	}
	// nearest holds those that a package is, or is the first to import.
	nearest := map[*packages.Package][]*pending{}
	for meta := range packages.Postorder(listed) {
		below := map[*pending]bool{}
		for _, imported := range meta.Imports {
			for _, u := range nearest[imported] {
				below[u] = true
			}
		}
		if nearest[meta] = slices.Collect(maps.Keys(below)); isNeeded[meta] && c.pending[meta.PkgPath] == nil {
			u := &pending{meta: meta, root: isRoot[meta], fromSource: hasUsableSource(meta), done: make(chan struct{})}
			u.wordPairs, u.mayStart = sync.OnceValue(u.findWordPairs), sync.OnceValue(u.spellsStart)
			c.pending[meta.PkgPath], added = u, append(added, u)
			u.after = nearest[meta]
		}
		if u := c.pending[meta.PkgPath]; u != nil {
			nearest[meta] = []*pending{u}
		}
	}
	c.order = append(c.order, added...)
	return added
}

func hasUsableSource(meta *packages.Package) bool {
	usesCgo := !slices.Equal(meta.GoFiles, meta.CompiledGoFiles)
	return !usesCgo && meta.PkgPath != "unsafe" && (!isJudged(meta) || library.Interpreted(meta.PkgPath))
}

// isJudged reports whether a package is known by its entry in the library table, and not read
// like the user's own code.
func isJudged(meta *packages.Package) bool {
	return meta.Module == nil || !meta.Module.Main && library.Judges(meta.PkgPath)
}

func (c *checker) checkAll(ctx context.Context, all []*pending) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, u := range all {
		group.Go(func() error {
			if err := c.onCore(u, c.parse); err != nil {
				return err
			}
			for _, earlier := range u.after {
				select {
				case <-earlier.done:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			if err := c.onCore(u, c.check); err != nil {
				return fmt.Errorf("reading package %s: %w\nIf Go is newer than the %s that built fencepost, reinstall fencepost",
					u.meta.PkgPath, err, runtime.Version())
			}
			close(u.done)
			return nil
		})
	}
	return group.Wait()
}

func (c *checker) onCore(u *pending, work func(*pending) error) error {
	c.cores <- struct{}{}
	defer func() { <-c.cores }()
	return work(u)
}

func (c *checker) parse(u *pending) (err error) {
	if !u.fromSource && !u.root {
		return nil
	}
	for _, path := range u.meta.GoFiles {
		f := &sourceFile{}
		if f.content, err = c.overlay.ReadFile(path); err != nil {
			return err
		}
		if u.root {
			f.syntax, err = parser.ParseFile(c.fset, path, f.content, parser.SkipObjectResolution|parser.ParseComments)
		} else {
			f.syntax, f.tables, err = parseOutline(c.fset, path, f.content)
		}
		if err != nil {
			return err
		}
		f.token, u.files = c.fset.File(f.syntax.FileStart), append(u.files, f)
		if !u.root && (u.meta.Module == nil || c.env.IsInModCache(path)) && c.overlay[path] == nil {
			f.content = nil
		}
	}
	return nil
}

func (c *checker) check(u *pending) (err error) {
	switch {
	case u.meta.PkgPath == "unsafe":
		u.types = types.Unsafe
	case !u.fromSource:
		return c.readExportData(u)
	default:
		err = c.checkSource(u)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.known[u.meta.PkgPath] = u.types
	return err
}

func (c *checker) checkSource(u *pending) error {
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, FileVersions: map[*ast.File]string{}}
	if u.root || slices.ContainsFunc(u.syntax(), hasGeneric) {
		info = infoFor(u.syntax()...)
	}
	if u.root {
		info.Scopes = map[ast.Node]*types.Scope{}
	}
	u.info, u.config, u.types = info, c.config(u), types.NewPackage(u.meta.PkgPath, "")
	u.checker = types.NewChecker(u.config, c.fset, u.types, info)
	if err := u.checker.Files(u.syntax()); err != nil {
		return err
	}
	u.noteInitialised()
	for _, f := range u.files {
		for _, name := range namesOf(f.syntax) {
			f.objects = append(f.objects, info.Defs[name])
		}
	}
	if !u.root {
		c.findData(u, info.InitOrder)
		u.info, u.checker = newInfo(), nil
		for _, f := range u.files {
			trimOutline(f.syntax, info, u.info)
		}
	}
	return nil
}

func (u *pending) noteInitialised() {
	u.initialised = map[types.Object]bool{}
	for _, initializer := range u.info.InitOrder {
		for _, v := range initializer.Lhs {
			u.initialised[v] = true
		}
	}
}

func (c *checker) config(u *pending) *types.Config {
	config := &types.Config{Sizes: c.sizes, DisableUnusedImportCheck: !u.root, Importer: importer(func(path string) (*types.Package, error) {
		if imported := u.meta.Imports[path]; imported != nil && c.pending[imported.PkgPath] != nil {
			return c.pending[imported.PkgPath].types, nil
		}
		return nil, fmt.Errorf("the go command did not list %s", path)
	})}
	if module := u.meta.Module; module != nil && module.GoVersion != "" {
		config.GoVersion = "go" + module.GoVersion
	}
	return config
}

func (c *checker) readExportData(u *pending) error {
	file, err := os.Open(u.meta.ExportFile)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	//nolint:staticcheck // Before Go 1.28, the go command lists archives, which need it.
	data, err := gcexportdata.NewReader(bufio.NewReader(file))
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	u.types, err = gcexportdata.Read(data, c.fset, c.known, u.meta.PkgPath)
	return err
}

// checkBuiltIn checks one of the interpreter's own packages, which count as standard.
func (c *checker) checkBuiltIn(path, source string, imports importer) (*pending, error) {
	file, err := parser.ParseFile(c.fset, filepath.Base(path)+".go", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	u := &pending{files: []*sourceFile{{syntax: file}}, info: newInfo()}
	u.types, err = (&types.Config{Importer: imports}).Check(path, c.fset, u.syntax(), u.info)
	c.standard[path] = true
	return u, err
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }
