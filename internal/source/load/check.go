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
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// pending is a package on its way to having types.
type pending struct {
	meta       *packages.Package
	root       bool
	fromSource bool
	// after are the packages to finish first: all that export data may mention.
	after []*pending
	done  chan struct{}

	files   []*ast.File
	content [][]byte
	types   *types.Package
	info    *types.Info
	data    map[types.Object]Data
	// A root keeps its checker and that one's config, to take in its harnesses.
	checker   *types.Checker
	config    *types.Config
	harnesses []*ast.File
	// helpers are those of the harnesses that the user wrote.
	helpers []*ast.File
}

// checker gives types to packages, in parallel and in dependency order.
type checker struct {
	fset     *token.FileSet
	pending  map[*packages.Package]*pending
	order    []*pending
	standard map[string]bool
	cores    chan struct{}

	// mu guards known, and the packages in it that export data is filling in.
	mu    sync.Mutex
	known map[string]*types.Package

	// list asks the go command for more packages, under the same tags.
	list   func(paths []string) ([]*packages.Package, error)
	tags   string
	env    *goenv.Env
	sizes  types.Sizes
	byPath map[string]*pending

	comparison *Comparison
	asked      *regexp.Regexp
	asUsed     bool
	overlay    Overlay
	// declarations is filled by find, a package at a time.
	declarations   map[*types.Package]map[token.Pos]ast.Node
	outside, setUp map[types.Object]bool
}

func newChecker(roots, streams []*packages.Package) *checker {
	c := &checker{
		fset: token.NewFileSet(), pending: map[*packages.Package]*pending{}, standard: map[string]bool{},
		cores: make(chan struct{}, runtime.GOMAXPROCS(0)), known: map[string]*types.Package{},
		byPath: map[string]*pending{}, declarations: map[*types.Package]map[token.Pos]ast.Node{}, outside: map[types.Object]bool{}, setUp: map[types.Object]bool{},
	}
	for _, root := range roots {
		c.need(root).root = true
		c.needImports(root)
	}
	if slices.ContainsFunc(slices.Collect(maps.Keys(c.pending)), func(meta *packages.Package) bool { return meta.PkgPath == "io" }) {
		for _, meta := range streams {
			c.need(meta)
		}
	}
	// nearest holds those that a package is, or is the first to import.
	nearest := map[*packages.Package][]*pending{}
	for meta := range packages.Postorder(slices.Concat(roots, streams)) {
		c.standard[meta.PkgPath] = isJudged(meta)
		below := map[*pending]bool{}
		for _, imported := range meta.Imports {
			for _, u := range nearest[imported] {
				below[u] = true
			}
		}
		nearest[meta] = slices.Collect(maps.Keys(below))
		if u := c.pending[meta]; u != nil {
			u.after, nearest[meta] = nearest[meta], []*pending{u}
			c.order = append(c.order, u)
		}
	}
	return c
}

// isJudged reports whether a package is known by its entry in the library table, and not read
// like the user's own code.
func isJudged(meta *packages.Package) bool {
	return meta.Module == nil || !meta.Module.Main && library.Judges(meta.PkgPath)
}

func (c *checker) need(meta *packages.Package) *pending {
	if u := c.pending[meta]; u != nil {
		return u
	}
	usesCgo := !slices.Equal(meta.GoFiles, meta.CompiledGoFiles)
	u := &pending{meta: meta, done: make(chan struct{})}
	u.fromSource = !usesCgo && (!isJudged(meta) || library.Interpreted(meta.PkgPath))
	c.pending[meta] = u
	if u.fromSource {
		c.needImports(meta)
	}
	return u
}

func (c *checker) needImports(meta *packages.Package) {
	for _, imported := range meta.Imports {
		c.need(imported)
	}
}

func (c *checker) checkAll(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, u := range c.order {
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

func (c *checker) parse(u *pending) error {
	if !u.fromSource && !u.root {
		return nil
	}
	mode := parser.SkipObjectResolution
	if u.root {
		mode |= parser.ParseComments
	}
	for _, path := range u.meta.GoFiles {
		content, err := c.overlay.ReadFile(path)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(c.fset, path, content, mode)
		if err != nil {
			return err
		}
		u.files = append(u.files, file)
		if u.root {
			u.content = append(u.content, content)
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
		u.info, u.config, u.types = newInfo(), c.config(u), types.NewPackage(u.meta.PkgPath, "")
		checker := types.NewChecker(u.config, c.fset, u.types, u.info)
		if err = checker.Files(u.files); u.root {
			u.checker = checker
		} else if err == nil && (u.meta.Module == nil || !u.meta.Module.Main) {
			u.extractData()
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.known[u.meta.PkgPath] = u.types
	return err
}

func (c *checker) config(u *pending) *types.Config {
	config := &types.Config{Sizes: c.sizes, Importer: importer(func(path string) (*types.Package, error) {
		if imported := c.pending[u.meta.Imports[path]]; imported != nil {
			return imported.types, nil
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
	u := &pending{files: []*ast.File{file}, info: newInfo()}
	u.types, err = (&types.Config{Importer: imports}).Check(path, c.fset, u.files, u.info)
	c.standard[path] = true
	return u, err
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }
