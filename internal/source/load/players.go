package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/story"
)

// StoryFile is the name of the file that holds a package's Players.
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

// addPlayers writes and type-checks the functions that play a package's stories. If
// they do not compile, as where it hides a predeclared name, it has no stories.
func (c *checker) addPlayers(u *pending, pkg *Package, prefix string) {
	played := c.admit(pkg.Stories)
	if len(played) == 0 {
		return
	}
	names := map[string]string{}
	player := story.Player{Common: prefix, Imports: func(path, _ string) string {
		if names[path] == "" {
			names[path] = prefix + "Import" + strconv.Itoa(len(names))
		}
		return names[path]
	}}
	var operationSets []*story.Operations
	for _, s := range played {
		operationSets = append(operationSets, s.Operations)
	}
	parts := []string{story.Helpers(prefix, player.Imports, operationSets)}
	pkg.Stubs = slices.DeleteFunc(pkg.Stubs, func(stub *story.Stub) bool {
		return !slices.ContainsFunc(operationSets, func(operations *story.Operations) bool { return operations.Uses(stub) })
	})
	for _, stub := range pkg.Stubs {
		parts = append(parts, stub.Source(player.Imports, prefix))
	}
	for i, s := range played {
		s.harness = prefix + "Story" + strconv.Itoa(i)
		player.Prefix = s.harness
		parts = append(parts, s.Operations.Types(player))
		for _, variant := range slices.Compact([]string{assuming, pkg.variant(true)}) {
			player.Via, player.Invariant = pkg.directivesIn(variant)
			parts = append(parts, s.Operations.Play(player, s.harness+variant))
		}
		if viewer := player; s.IsType() {
			viewer.Via, viewer.Invariant = pkg.directivesIn(assuming)
			viewer.Shows = true
			parts = append(parts, s.Operations.Play(viewer, s.harness+viewing))
		}
	}
	head := []string{"package " + pkg.Name}
	for _, path := range slices.Sorted(maps.Keys(names)) {
		head = append(head, fmt.Sprintf("import %s %q", names[path], path))
	}
	source := strings.Join(slices.Concat(head, parts), "\n")
	syntax, err := parser.ParseFile(c.fset, StoryFile, source, parser.SkipObjectResolution)
	if err == nil {
		err = c.checkMore(u, []*ast.File{syntax})
	}
	if err != nil {
		// The user has no such file to look in.
		if problem, ok := errors.AsType[types.Error](err); ok {
			err = errors.New(problem.Msg)
		}
		pkg.Stories, pkg.NoStories = nil, err
		return
	}
	pkg.Players = source
	for _, s := range played {
		s.Origin = pkg.Types.Scope().Lookup(s.harness + assuming).(*types.Func)
		s.Object = s.Origin
	}
}

// viewing ends the name of the player that also returns the state that it reached.
const viewing = "Viewing"

// Player is Callable, for a story that has an Object.
func (pkg *Package) Player(s *Story, ensure bool) Callable {
	pkg.SSA.Build()
	player := pkg.SSA.Func(s.harness + pkg.variant(ensure))
	return Callable{player, player, player.Object().(*types.Func)}
}

// Viewer returns a type's player with a further result: the value that it leaves.
func (pkg *Package) Viewer(s *Story) *ssa.Function { return pkg.SSA.Func(s.harness + viewing) }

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
