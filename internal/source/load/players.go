package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// StoryFile is the name of the file that holds a package's players.
const StoryFile = "fencepost_players_test.go"

// MaxCalls bounds the calls that all of a package's stories can choose from. The compiler needs
// about 0.3 MB for each.
const MaxCalls = 2500

// admit returns the stories that get a player: all, or past the limit those of the files that
// were named, or those that were asked for by name, or else none.
func (c *checker) admit(stories []*Story) []*Story {
	chosen := slices.DeleteFunc(slices.Clone(stories), func(s *Story) bool { return !s.IsType() && !s.File.Chosen })
	asked := slices.DeleteFunc(slices.Clone(chosen), func(s *Story) bool {
		return c.asked == nil || !c.asked.MatchString(s.Name) &&
			!slices.ContainsFunc(s.Members, func(fn *Func) bool { return c.asked.MatchString(fn.Name) })
	})
	for _, some := range [][]*Story{stories, chosen, asked} {
		calls := 0
		for _, s := range some {
			calls += s.Operations.Size()
		}
		if calls <= MaxCalls {
			return some
		}
	}
	return nil
}

// playerFile is the source of a package's StoryFile, in parts.
type playerFile struct {
	name string
	// aliases holds the name of each import, by its path.
	aliases map[string]string
	// common is what any player may use.
	common string
	played []*Story
}

// player is a function of StoryFile. Together they can be many times the size of their package,
// and most never run. So only its signature is checked until it is asked for, and it has a
// package of its own in the SSA, to be built apart.
type player struct {
	name string
	// types is the source of those in its signature, which a story's players share.
	types, source string
	decl          *ast.FuncDecl
	info          *types.Info
	// build is set once there is SSA.
	build func() (*ssa.Function, error)
}

// viewing ends the name of the player that also returns the state that it reached.
const viewing = "Viewing"

// writePlayers writes the functions that play a package's stories.
func (c *checker) writePlayers(pkg *Package) {
	file := &playerFile{name: pkg.Name, aliases: map[string]string{}, played: c.admit(pkg.Stories)}
	if len(file.played) == 0 {
		return
	}
	writer := story.Player{Common: pkg.Hooks, Imports: func(path, _ string) string {
		if file.aliases[path] == "" {
			file.aliases[path] = pkg.Hooks + "Import" + strconv.Itoa(len(file.aliases))
		}
		return file.aliases[path]
	}}
	var operationSets []*story.Operations
	for _, s := range file.played {
		operationSets = append(operationSets, s.Operations)
	}
	parts := []string{story.Helpers(pkg.Hooks, writer.Imports, operationSets)}
	pkg.Stubs = slices.DeleteFunc(pkg.Stubs, func(stub *story.Stub) bool {
		return !slices.ContainsFunc(operationSets, func(operations *story.Operations) bool { return operations.Uses(stub) })
	})
	for _, stub := range pkg.Stubs {
		parts = append(parts, stub.Source(writer.Imports, pkg.Hooks, story.Whole))
	}
	for i, s := range file.played {
		s.harness, s.players = pkg.Hooks+"Story"+strconv.Itoa(i), map[string]*player{}
		writer.Prefix = s.harness
		declared, endings := s.Operations.Types(writer), slices.Compact([]string{assuming, pkg.variant(true)})
		if s.IsType() {
			endings = append(endings, viewing)
		}
		for _, ending := range endings {
			writer.Via, writer.Invariant = pkg.directivesIn(strings.Replace(ending, viewing, assuming, 1))
			writer.Shows = ending == viewing
			s.players[ending] = &player{name: s.harness + ending, types: declared, source: s.Operations.Play(writer, s.harness+ending)}
		}
	}
	file.common, pkg.players = strings.Join(parts, "\n"), file
}

func (f *playerFile) imports() []string {
	if f == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(f.aliases))
}

func (f *playerFile) head(imports []string) string {
	var head strings.Builder
	fmt.Fprintf(&head, "package %s\n", f.name)
	for _, path := range imports {
		fmt.Fprintf(&head, "import %s %q\n", f.aliases[path], path)
	}
	return head.String()
}

// with returns a file that has some declarations, and imports what they use.
func (f *playerFile) with(parts ...string) string {
	body := strings.Join(parts, "\n")
	return f.head(slices.DeleteFunc(f.imports(), func(path string) bool { return !strings.Contains(body, f.aliases[path]+".") })) + body
}

// addPlayers declares a package's players. If they do not compile, as where it hides a
// predeclared name, it has no stories.
func (c *checker) addPlayers(ctx context.Context, u *pending, pkg *Package) {
	if pkg.players == nil {
		return
	}
	if err := c.declarePlayers(ctx, u, pkg); err != nil {
		pkg.Stories, pkg.players, pkg.NoStories, u.players = nil, nil, withoutPosition(err), nil
		return
	}
	for _, s := range pkg.players.played {
		s.Origin = pkg.Types.Scope().Lookup(s.harness + assuming).(*types.Func)
		s.Object = s.Origin
	}
}

// withoutPosition is for an error in StoryFile, since the user has no such file to look in.
func withoutPosition(err error) error {
	if problem, ok := errors.AsType[types.Error](err); ok {
		return errors.New(problem.Msg)
	}
	return err
}

func (c *checker) declarePlayers(ctx context.Context, u *pending, pkg *Package) error {
	file := pkg.players
	var parts []string
	for _, s := range file.played {
		parts = append(parts, s.players[assuming].types)
		for _, ending := range slices.Sorted(maps.Keys(s.players)) {
			signature, _, _ := strings.Cut(s.players[ending].source, "\n")
			parts, u.players = append(parts, signature+"select {}}"), append(u.players, s.players[ending])
		}
	}
	// All the imports come now, so that the package's list of them never changes.
	u.config.DisableUnusedImportCheck = true
	common, commonErr := parser.ParseFile(c.fset, StoryFile, file.head(file.imports())+file.common, parser.SkipObjectResolution)
	signatures, err := parser.ParseFile(c.fset, StoryFile, file.with(parts...), parser.SkipObjectResolution)
	if err := cmp.Or(commonErr, err); err != nil {
		return err
	}
	if err := c.checkMore(ctx, u, []*ast.File{common}); err != nil {
		return err
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	if err := types.NewChecker(u.config, c.fset, u.types, info).Files([]*ast.File{signatures}); err != nil {
		return err
	}
	waiting := u.players
	for _, decl := range signatures.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			emptyFunc(fn)
			waiting[0].decl, waiting[0].info, waiting = fn, &types.Info{Defs: map[*ast.Ident]types.Object{fn.Name: info.Defs[fn.Name]}}, waiting[1:]
		}
	}
	// One shows what is wrong with all, and tables can stand in for those that have borders to pin.
	for i, s := range file.played {
		if i == 0 || pkg.hasBorder(s) {
			if _, _, err := s.players[pkg.variant(true)].check(c, u, file); err != nil {
				return err
			}
		}
	}
	return nil
}

func (pkg *Package) hasBorder(s *Story) bool {
	return slices.ContainsFunc(pkg.Sites.Sites, func(site border.Site) bool {
		return site.IsBorder() && !site.Routine && slices.ContainsFunc(s.Members, func(fn *Func) bool { return fn.Name == site.Func })
	})
}

// check returns the whole of a player's declaration.
func (pl *player) check(c *checker, u *pending, file *playerFile) (*ast.FuncDecl, *types.Info, error) {
	syntax, err := parser.ParseFile(c.fset, StoryFile, file.with(pl.source), parser.SkipObjectResolution)
	if err != nil {
		return nil, nil, err
	}
	info := infoFor(syntax)
	err = c.checkAgain(u.config, u.types, syntax, []types.Object{pl.info.Defs[pl.decl.Name]}, info)
	return syntax.Decls[len(syntax.Decls)-1].(*ast.FuncDecl), info, err
}

func (pl *player) create(p *Program, u *pending) {
	syntax := &ast.File{Decls: []ast.Decl{pl.decl}}
	pl.info.FileVersions = map[*ast.File]string{syntax: u.config.GoVersion}
	own := p.SSA.CreatePackage(u.types, []*ast.File{syntax}, pl.info, false)
	pl.build = sync.OnceValues(func() (*ssa.Function, error) {
		p.Build(u.types)
		whole, info, err := pl.check(p.checker, u, u.described.players)
		if err != nil {
			return nil, withoutPosition(err)
		}
		pl.decl.Type, pl.decl.Body, *pl.info = whole.Type, whole.Body, *info
		p.build(own)
		emptyFunc(pl.decl)
		*pl.info = types.Info{}
		return own.Func(pl.name), nil
	})
}

// Player is Callable, for a story that has an Object. It fails if the player does not compile.
func (pkg *Package) Player(s *Story, ensure bool) (Callable, error) {
	fn, err := s.players[pkg.variant(ensure)].build()
	if err != nil {
		return Callable{}, err
	}
	return Callable{fn, fn, fn.Object().(*types.Func)}, nil
}

// Viewer returns a type's player with a further result: the value that it leaves.
func (pkg *Package) Viewer(s *Story) (*ssa.Function, error) { return s.players[viewing].build() }

// PlayersAmong returns the source of a StoryFile that has those of some functions that are
// players, or "" if none is.
func (pkg *Package) PlayersAmong(funcs []*types.Func) string {
	var parts []string
	for _, s := range pkg.Stories {
		for _, ending := range slices.Sorted(maps.Keys(s.players)) {
			pl := s.players[ending]
			if !slices.ContainsFunc(funcs, func(fn *types.Func) bool { return fn.Name() == pl.name }) {
				continue
			}
			if !slices.Contains(parts, pl.types) {
				parts = append(parts, pl.types)
			}
			parts = append(parts, pl.source)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return pkg.players.with(slices.Insert(parts, 0, pkg.players.common)...)
}

// directivesIn says which harnesses one variant of a player goes through.
func (pkg *Package) directivesIn(variant string) (via func(*types.Func) string, invariant func(*types.Named) string) {
	via = func(called *types.Func) string {
		fn := pkg.funcOf(called)
		if fn == nil || len(fn.Assumes)+len(fn.Ensures) == 0 || fn.Object == nil || !types.Identical(fn.Object.Signature().Params(), called.Signature().Params()) {
			return ""
		}
		if recv := called.Signature().Recv(); recv != nil && !types.Identical(recv.Type(), fn.Object.Signature().Recv().Type()) {
			return ""
		}
		return fn.harness + variant
	}
	invariant = func(t *types.Named) string {
		if decl := pkg.declOf(t); decl != nil && variant == ensuring && decl.instance != nil && types.Identical(decl.instance, t) {
			return decl.checker
		}
		return ""
	}
	return via, invariant
}

// variant returns the ending of a player's name. With no ensure, one player serves both.
func (pkg *Package) variant(ensure bool) string {
	if ensure && len(pkg.Ensures) > 0 {
		return ensuring
	}
	return assuming
}
