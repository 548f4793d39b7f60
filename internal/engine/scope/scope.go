// Package scope is what every command that analyses packages starts from: the
// loaded program, the user's choice of files and functions in it, a scratch folder,
// and a share of the processor.
package scope

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/engine/config"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Options are those that the commands share.
type Options struct {
	// Dir is the absolute folder in which patterns, and positions, are taken.
	Dir      string
	Patterns []string
	Tags     string
	// Func, where set, picks the functions.
	Func *regexp.Regexp
	// Works, where set, picks by import path those of the packages that are to be worked on.
	Works func(path string) bool
	// Compiles says that the packages are known to, so that loading need not show it.
	Compiles bool
	// Uses stands in for the importers that the patterns leave out, as in load.Config.
	Uses map[string][]load.Use
	// Shard is the one of so many Shards, from 1, whose packages are done.
	Shard, Shards int

	// Base, where set, is a git revision. Only the functions that a change since can reach are done.
	Base   string
	Config config.Config

	// AsUsed prefers the type arguments of callers to those of generated tests.
	AsUsed bool
	// Blind sets the fields of a type with state directly, in place of calling it.
	Blind bool
	// Pictures adds to results what a page needs: maps and rows.
	Pictures bool
	// Comparison, where set, loads the packages to be compared with another version.
	Comparison *load.Comparison

	Solver solve.Options
	// Timeout bounds the time for one function.
	Timeout time.Duration
	Jobs    int
	// Hurried says that time may run out, so the most promising packages go first, a few at a time.
	Hurried bool

	Progress Progress
	// Omit hears of the packages that are not done, from any goroutine.
	Omit func([]report.NotDone)
}

// InShard reports whether a package is this shard's. That depends on its import path alone,
// so it stays there as others come and go, and in later releases.
func (o *Options) InShard(path string) bool {
	sum := sha256.Sum256([]byte(path))
	return o.Shards <= 1 || binary.BigEndian.Uint64(sum[:])%uint64(o.Shards) == uint64(o.Shard-1)
}

// Progress hears of the work, from any goroutine.
type Progress interface {
	// Expect says how often Start will be called, if that is not once.
	Expect(packages int)
	// Start adds to the number of functions, and Done follows each.
	Start(functions int)
	Done()
	Warn(message string)
}

// Scope is one run of a command.
type Scope struct {
	Options
	Prog *load.Program
	// Packages are those of Prog's that are to be worked on.
	Packages []*load.Package
	Scratch  string
	// Cores has a slot for each job.
	Cores chan struct{}

	mine    map[*load.File]bool
	ignored map[named]bool
	// unchanged holds the functions that no change since Base can reach, by folder and name.
	unchanged map[[2]string]bool
	// selection is what those changes reach, and is nil without Base.
	selection *impact.Selection
}

type named struct {
	file *load.File
	name string
}

// Open loads the packages, and leaves out those that are broken. The scope must be closed.
func Open(ctx context.Context, opts Options) (*Scope, error) {
	defer debuglog.Phase(ctx, "load")()
	if slices.ContainsFunc(debuglog.Topics, func(topic debuglog.Topic) bool { return debuglog.Wants(ctx, topic) }) {
		opts.Solver.Observer = logQuery
	}
	scratch, err := goenv.MakeScratch(ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	s := &Scope{Options: opts, Scratch: scratch, Cores: make(chan struct{}, opts.Jobs), mine: map[*load.File]bool{}, ignored: map[named]bool{}}
	s.Prog, err = load.Sound(ctx, load.Config{
		Dir: opts.Dir, Patterns: opts.Patterns, Tags: opts.Tags, StandIns: interp.StandIns, Scratch: scratch,
		Works: opts.Works, Compiles: opts.Compiles, Uses: opts.Uses, Asked: opts.Func, AsUsed: opts.AsUsed, Comparison: opts.Comparison,
	}, s.LeaveOut)
	if err == nil && opts.Base != "" && len(s.Prog.Packages) > 0 {
		err = s.findUnchanged(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	for _, pkg := range s.Prog.Packages {
		if opts.InShard(pkg.Path) {
			s.Packages = append(s.Packages, pkg)
		}
		for _, file := range pkg.Files {
			s.mine[file] = file.Chosen && (opts.Func != nil || file.Named || opts.Config.Includes(file.Path))
		}
		for _, fn := range pkg.Funcs {
			s.ignored[named{fn.File, fn.Name}] = fn.Ignored
		}
	}
	return s, nil
}

// Since returns what the changes since a git revision reach.
func (s *Scope) Since(ctx context.Context, revision string) (*impact.Selection, error) {
	return impact.Since(ctx, load.Config{Dir: s.Dir, Patterns: s.Patterns, Tags: s.Tags, StandIns: interp.StandIns, Scratch: s.Scratch}, s.Prog, revision)
}

func (s *Scope) findUnchanged(ctx context.Context) error {
	selection, err := s.Since(ctx, s.Base)
	if err != nil {
		return err
	}
	s.selection, s.unchanged = selection, map[[2]string]bool{}
	for _, pkg := range s.Prog.Packages {
		for _, u := range unit.All(s.Prog, pkg) {
			s.unchanged[[2]string{pkg.Dir, u.Func().Name}] = !slices.ContainsFunc(u.Members(), func(fn *load.Func) bool {
				return selection.Covers(impact.Key{Dir: pkg.Dir, Name: fn.Name})
			})
		}
	}
	return nil
}

// UsedAtBase returns the names in a package that one of its functions or types used at Base, if that
// has changed since or is gone.
func (s *Scope) UsedAtBase(pkg *load.Package, name string) []string {
	if s.selection == nil || s.unchanged[[2]string{pkg.Dir, name}] {
		return nil
	}
	return s.selection.Used(impact.Key{Dir: pkg.Dir, Name: name})
}

func (s *Scope) isUnchanged(name string, file *load.File) bool {
	return s.unchanged[[2]string{filepath.Dir(file.Path), name}]
}

// Close removes the scratch folder.
func (s *Scope) Close() {
	if err := os.RemoveAll(s.Scratch); err != nil {
		s.Progress.Warn(err.Error())
	}
}

// Owns reports whether a source file is this run's to work on.
func (s *Scope) Owns(file *load.File) bool { return s.mine[file] }

// Names reports whether --func lets a function through.
func (s *Scope) Names(name string) bool { return s.Func == nil || s.Func.MatchString(name) }

// Covers reports whether a function is this run's. One in a generated source has to
// be asked for by name, and one with the directive ignore never is.
func (s *Scope) Covers(name string, file *load.File) bool {
	return s.Owns(file) && s.Names(name) && !s.isUnchanged(name, file) && (s.Func != nil || !ast.IsGenerated(file.Syntax)) && !s.ignored[named{file, name}]
}

// Units returns what a package is tested by, given which stories are wanted.
func (s *Scope) Units(pkg *load.Package, wanted func(*load.Story) bool) []unit.Unit {
	if pkg.NoStories != nil && !s.Blind {
		s.Progress.Warn(fmt.Sprintf("%s: fields are set directly, since its calls cannot be put in sequence: %v", pkg.Path, pkg.NoStories))
	}
	return unit.Select(s.Prog, pkg, wanted)
}

// NamesUnit reports whether --func and --base let any part of a unit through.
func (s *Scope) NamesUnit(u unit.Unit) bool {
	return !s.isUnchanged(u.Func().Name, u.Func().File) && s.NamesPart(u)
}

// NamesPart reports whether --func lets a unit through, or one of its members.
func (s *Scope) NamesPart(u unit.Unit) bool {
	return s.Names(u.Func().Name) || slices.ContainsFunc(u.Members(), func(fn *load.Func) bool { return s.Names(fn.Name) })
}

// NamesAny reports whether --func and --base let anything in a package through.
func (s *Scope) NamesAny(pkg *load.Package) bool {
	return slices.ContainsFunc(unit.All(s.Prog, pkg), s.NamesUnit)
}

// Short returns a path, or a position, relative to Dir if it lies within.
func (s *Scope) Short(path string) string {
	return strings.TrimPrefix(path, s.Dir+string(filepath.Separator))
}

// Position returns a position for people.
func (s *Scope) Position(pos token.Pos) string { return s.Short(s.Prog.Position(pos)) }

// SitePosition returns the position of a site for people.
func (s *Scope) SitePosition(site *border.Site) string {
	return fmt.Sprintf("%s:%d:%d", s.Short(site.File), site.Line, site.Column)
}

// Entry returns the start of a function's result.
func (s *Scope) Entry(pkg *load.Package, fn *load.Func) report.Entry {
	return report.Entry{Package: pkg.Path, Name: fn.Name, Position: s.Position(fn.Decl.Name.Pos())}
}
