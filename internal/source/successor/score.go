package successor

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// The evidence for a successor is weighed and added up. Within a package, the same signature
// with one border on the same side of the same variable is just enough. Another package has far
// more candidates, so there the name or the limits must agree too.
const (
	borderWeight, nameWeight, literalWeight = 2, 1.5, 0.5
	enoughAtHome, enoughElsewhere           = 1.7, 2.5
	// Borders that are less alike than faint say nothing. Under another name in another package,
	// both the borders and the signature must be more alike than strong.
	faint, strong = 0.25, 0.6
)

// score is 0 for a declaration that is no successor.
func (old *lostTest) score(d *declaration) float64 {
	if len(d.funcs) == 0 || d.isType && (!old.isStory || receiverOf(old.Name) != "") || d.name == "init" || d.name == "main" || slices.Contains(old.Helpers, d.name) {
		return 0
	}
	isAtHome := d.folder == old.home
	name, borders := testfile.Likeness(lastOf(old.Name), lastOf(d.name)), max(old.borderLikeness(d), old.helperLikeness(d))
	// An editor that renames a function also renames its calls, but not the test's comment.
	if isAtHome && !old.isStory && slices.Contains(old.Calls, lastOf(d.name)) && lastOf(d.name) != lastOf(old.Name) {
		name, borders = 1, 1
	}
	was, is := receiverOf(old.Name), receiverOf(d.name)
	isOtherType := was != "" && is != "" && was != is
	if isOtherType {
		// Many types have a method of one name.
		if name *= 0.5; !old.home.declares(was, true) {
			name *= 1 + max(0.5, testfile.Likeness(was, is))
		}
	}
	isInPlace := testfile.PathFor(d.file) == old.File && !isOtherType
	if borders < faint && (name == 0 || !isInPlace && (name < 1 || !isAtHome && len(old.Texts) > 0)) {
		return 0
	}
	shape := old.shapeLikeness(d)
	score := borderWeight*borders + nameWeight*name + shape + literalWeight*old.literalLikeness(d)
	isSameName := lastOf(old.Name) == lastOf(d.name)
	if score < enoughAtHome || !isAtHome && (score < enoughElsewhere || !isSameName && min(shape, borders) < strong) {
		return 0
	}
	// Code that is plainly still here outweighs a namesake elsewhere.
	if isAtHome && min(shape, borders) >= strong {
		score += nameWeight + enoughElsewhere - enoughAtHome
	} else if isAtHome {
		score += enoughElsewhere - enoughAtHome
	}
	return score
}

// borderLikeness is between the mean and the best, since a test also has the borders of helpers.
func (old *lostTest) borderLikeness(d *declaration) float64 {
	var sum, best float64
	for _, border := range old.borders {
		nearest := 0.0
		for _, other := range d.parts() {
			nearest = max(nearest, likeness(border, other))
		}
		sum, best = sum+nearest, max(best, nearest)
	}
	return (sum/float64(max(len(old.borders), 1)) + best) / 2
}

// helperLikeness is for a function that leads to a helper whose borders the test has, and is less
// the more calls lie between them.
func (old *lostTest) helperLikeness(d *declaration) float64 {
	if len(old.Helpers) == 0 || !token.IsExported(lastOf(d.name)) {
		return 0
	}
	seen, level := map[*declaration]bool{d: true}, []*declaration{d}
	for likeness := 0.8; likeness >= faint && len(level) > 0; likeness -= 0.1 {
		named := map[string]bool{}
		for _, caller := range level {
			for _, fn := range caller.funcs {
				for node := range ast.Preorder(fn) {
					if name, ok := node.(*ast.Ident); ok {
						named[name.Name] = true
					}
				}
			}
		}
		if slices.ContainsFunc(old.Helpers, func(helper string) bool { return named[lastOf(helper)] }) {
			return likeness
		}
		level = nil
		for _, next := range d.folder.declarations() {
			if !next.isType && !seen[next] && named[lastOf(next.name)] {
				seen[next], level = true, append(level, next)
			}
		}
	}
	return 0
}

// likeness goes most by the limit, since a rename often takes the parameters along.
func likeness(a, b part) float64 {
	switch {
	case a.op != b.op && (!isComparison(a.op) || !isComparison(b.op)):
		return 0
	case a.op == token.LPAREN && a.text == b.text:
		return 0.9
	case a.op == token.LPAREN && a.x == b.x:
		return 0.4
	case a.y == "":
		return 0
	}
	score, mirrored := operandLikeness(a, b.x, b.y), operandLikeness(a, b.y, b.x)
	// A limit is often renamed with its function.
	if a.y != b.y && a.limit != "" && b.limit != "" {
		score += 0.5 * testfile.Likeness(a.limit, b.limit)
	}
	switch {
	case a.op == b.op:
		score += 0.1
	case direction(a.op) == direction(b.op):
		score += 0.08
	default:
		mirrored += 0.08
	}
	return max(score, mirrored)
}

func operandLikeness(a part, x, y string) (score float64) {
	if a.x == x {
		score += 0.3
	}
	switch isCommon := slices.Contains([]string{"0", "1", "nil", `""`}, a.y); {
	case a.y == y && isCommon:
		score += 0.3
	case a.y == y:
		score += 0.6
	case !isCommon && areNeighbours(a.y, y):
		score += 0.5
	}
	return score
}

func areNeighbours(a, b string) bool {
	m, err := strconv.Atoi(a)
	return err == nil && (b == strconv.Itoa(m-1) || b == strconv.Itoa(m+1))
}

func isComparison(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }

func direction(op token.Token) byte { return op.String()[0] }

// shapeLikeness compares the signature with a table's, or the methods with those that stories call.
func (old *lostTest) shapeLikeness(d *declaration) float64 {
	switch fn := d.funcs[0]; {
	case d.isType && slices.ContainsFunc(d.funcs, func(fn *ast.FuncDecl) bool { return slices.Contains(old.Calls, fn.Name.Name) }):
		return 1
	case d.isType:
		return 0.3
	case old.isStory && slices.Contains(old.Calls, lastOf(old.Name)):
		return 0.7
	case old.isStory:
		return 0
	default:
		names, typs := fields(fn.Recv, fn.Type.Params)
		_, results := fields(fn.Type.Results)
		score := 0.35*overlap(old.Params, names) + 0.35*overlap(old.Types, typs)
		if len(old.Results) == 0 || slices.Contains(results, old.Results[0]) {
			score += 0.3
		}
		return score
	}
}

// overlap is the share of two lists that they have in common.
func overlap(a, b []string) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	shared, left := 0, slices.Clone(b)
	for _, item := range a {
		if at := slices.Index(left, item); at >= 0 {
			shared, left = shared+1, slices.Delete(left, at, at+1)
		}
	}
	return float64(2*shared) / float64(len(a)+len(b))
}

func (old *lostTest) literalLikeness(d *declaration) float64 {
	found := 0
	for _, literal := range old.Literals {
		if slices.ContainsFunc(d.parts(), func(p part) bool { return p.text == literal }) {
			found++
		}
	}
	return float64(found) / float64(max(1, len(old.Literals)))
}
