package pin

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// maxCallers bounds the callers that are surveyed for one helper.
const maxCallers = 4

// IsExported reports whether other packages can name some function of a unit.
func IsExported(u unit.Unit) bool {
	return slices.ContainsFunc(u.Members(), func(fn *load.Func) bool {
		receiver, _, _ := strings.Cut(fn.Name, ".")
		return token.IsExported(receiver) && fn.Decl.Name.IsExported()
	})
}

// Callers chooses the exported unit through which to test each helper. Names in the source say
// which are nearest, so that only a few need a survey.
type Callers struct {
	// Open returns the target of a unit, and the same one each time.
	Open func(unit.Unit) *Target
	// Keeps, if set, reports whether a unit's test has rows for a helper already.
	Keeps func(u unit.Unit, helper *load.Func) bool

	units []unit.Unit
	// users gives the functions and variables whose source names each.
	users map[types.Object][]types.Object
}

// NewCallers chooses among the exported ones of some units. Open must be set before For is called.
func NewCallers(pkg *load.Package, units []unit.Unit) *Callers {
	c := &Callers{units: slices.DeleteFunc(slices.Clone(units), func(u unit.Unit) bool { return !IsExported(u) }), users: map[types.Object][]types.Object{}}
	if !pkg.Cgo && len(c.units) > 0 {
		c.link(pkg)
	}
	return c
}

func (c *Callers) link(pkg *load.Package) {
	methods := map[string][]types.Object{}
	for _, fn := range pkg.Funcs {
		if receiver, name, isMethod := strings.Cut(fn.Name, "."); isMethod {
			methods[name] = append(methods[name], fn.Origin)
			// Another package, such as sort, may call it on a value that it is given.
			if fn.Decl.Name.IsExported() && !token.IsExported(receiver) {
				c.users[fn.Origin] = append(c.users[fn.Origin], pkg.Types.Scope().Lookup(receiver))
			}
		}
	}
	named := func(root ast.Node) (objects []types.Object) {
		for node := range ast.Preorder(root) {
			name, _ := node.(*ast.Ident)
			switch used := pkg.Info.Uses[name].(type) {
			case *types.Func:
				if receiver := used.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
					objects = append(objects, methods[used.Name()]...)
				} else if used.Pkg() == pkg.Types {
					objects = append(objects, used.Origin())
				}
			case *types.Var, *types.TypeName:
				if used.Parent() == pkg.Types.Scope() {
					objects = append(objects, used)
				}
			}
		}
		return objects
	}
	add := func(user types.Object, objects []types.Object) {
		for _, used := range objects {
			c.users[used] = append(c.users[used], user)
		}
	}
	for _, fn := range pkg.Funcs {
		add(fn.Origin, named(fn.Decl))
	}
	for _, file := range pkg.Files {
		for node := range ast.Preorder(file.Syntax) {
			// A variable leads to whatever is put in it, as in a table of functions.
			switch node := node.(type) {
			case *ast.ValueSpec:
				if variable := pkg.Info.Defs[node.Names[0]]; variable != nil && variable.Parent() == pkg.Types.Scope() {
					add(variable, named(node))
				}
			case *ast.AssignStmt:
				if targets := named(node.Lhs[0]); len(targets) > 0 {
					add(targets[0], named(node))
				}
			}
		}
	}
}

// For returns the best caller of a helper, or nil if no exported unit that can be run gets to it.
// One whose test has it already stays. Otherwise it is the nearest with the least hindrance.
func (c *Callers) For(helper *load.Func) *Target {
	distances := map[types.Object]int{helper.Origin: 0}
	for queue := []types.Object{helper.Origin}; len(queue) > 0; queue = queue[1:] {
		for _, user := range c.users[queue[0]] {
			if _, known := distances[user]; !known {
				distances[user], queue = distances[queue[0]]+1, append(queue, user)
			}
		}
	}
	type candidate struct {
		unit     unit.Unit
		distance int
	}
	var candidates []candidate
	for _, u := range c.units {
		least := 0
		for _, fn := range u.Members() {
			if distance := distances[fn.Origin]; distance > 0 && (least == 0 || distance < least) {
				least = distance
			}
		}
		if least > 0 && c.Keeps != nil && c.Keeps(u, helper) {
			candidates = append(candidates, candidate{u, 0})
		} else if least > 0 {
			candidates = append(candidates, candidate{u, least})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.distance - b.distance })
	var best *Target
	for _, candidate := range candidates[:min(len(candidates), maxCallers)] {
		t := c.Open(candidate.unit)
		if !t.Runnable() || !slices.Contains(t.summary.Helpers, helper.Name) || t.showsNothing() {
			continue
		}
		if candidate.distance == 0 || t.hindrance() == 0 {
			return t
		} else if best == nil || t.hindrance() < best.hindrance() {
			best = t
		}
	}
	return best
}

// showsNothing reports whether a row could check no more of a call than that its results are not nil.
func (t *Target) showsNothing() bool {
	return t.Unit.Geometric() && len(t.Signature.Results) > 0 &&
		!slices.ContainsFunc(t.Signature.Results, func(s value.Shape) bool { return !s.Blind() }) &&
		!slices.ContainsFunc(t.Signature.Params, func(s value.Shape) bool { return s.Mutable() })
}

// hindrance ranks callers: a side effect may end the run before the helper, and a story is longer than a row.
func (t *Target) hindrance() (rank int) {
	if t.summary.Effect != reason.None {
		rank += 2
	}
	if !t.Unit.Geometric() {
		rank++
	}
	return rank
}

// Adopt gives the borders among a helper's sites to its nearest caller, if it has one.
func Adopt(callers []*Target, helper string, sites []*border.Site) {
	var nearest *Target
	least := 0
	for _, t := range callers {
		if distance := slices.Index(t.summary.Helpers, helper); t.Runnable() && distance > 0 && (nearest == nil || distance < least) {
			nearest, least = t, distance
		}
	}
	if nearest != nil {
		nearest.Take(sites)
	}
}

// Take gives the target the borders among a helper's sites, unless they are too many.
func (t *Target) Take(sites []*border.Site) {
	for _, site := range sites {
		if (site.IsBorder() || instrument.OnCalendar(site)) && len(sites) <= t.limit {
			t.Sites = append(slices.Clip(t.Sites), site)
		}
	}
}

// maxSize bounds how many functions' worth of search a unit gets for the helpers that it has taken.
const maxSize = 8

// size adds those helpers to the size of its own search.
func (t *Target) size(own int) int {
	helpers := map[string]bool{}
	for _, site := range t.Sites {
		if !t.Owns(site) && !site.Routine {
			helpers[site.Func] = true
		}
	}
	return max(own, min(own+len(helpers), maxSize))
}
