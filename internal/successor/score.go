package successor

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/testfile"
)

// The evidence for a successor is weighed and added up. Within a package, the same signature
// with one border on the same side of the same variable is just enough. Another package has far
// more candidates, so there the name or the limits must agree too.
const (
	borderWeight, nameWeight, literalWeight = 2, 1.5, 0.5
	enoughAtHome, enoughElsewhere           = 1.7, 2.5
	// faint is the likeness of borders below which they say nothing.
	faint = 0.25
)

// score is 0 for a declaration that is no successor.
func (old *lostOne) score(d *declaration) float64 {
	if len(d.funcs) == 0 || d.isType && (!old.isStory || receiverOf(old.Name) != "") || d.name == "init" || d.name == "main" {
		return 0
	}
	isAtHome := d.folder == old.home
	name, borders := testfile.Likeness(lastOf(old.Name), lastOf(d.name)), old.borderLikeness(d)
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
	score := borderWeight*borders + nameWeight*name + old.shapeLikeness(d) + literalWeight*old.literalLikeness(d)
	if score < enoughAtHome || !isAtHome && score < enoughElsewhere {
		return 0
	}
	if isAtHome {
		score += enoughElsewhere - enoughAtHome
	}
	return score
}

// borderLikeness is between the mean and the best, since a test also has the borders of helpers.
func (old *lostOne) borderLikeness(d *declaration) float64 {
	var sum, best, count float64
	for _, text := range old.Texts {
		border, err := parser.ParseExpr(strings.NewReplacer(" /= ", " / ", " %= ", " % ").Replace(text))
		if _, isName := border.(*ast.Ident); err != nil || isName || text == "err != nil" {
			continue
		}
		nearest := 0.0
		for _, part := range d.parts() {
			nearest = max(nearest, likeness(border, part))
		}
		sum, best, count = sum+nearest, max(best, nearest), count+1
	}
	return (sum/max(count, 1) + best) / 2
}

// likeness goes most by the limit, since a rename often takes the parameters along.
func likeness(border, part ast.Expr) (score float64) {
	a, isBinary := border.(*ast.BinaryExpr)
	b, isToo := part.(*ast.BinaryExpr)
	if !isBinary || !isToo {
		if call, ok := border.(*ast.CallExpr); ok && spelling(border) == spelling(part) {
			return 0.9
		} else if other, isCall := part.(*ast.CallExpr); ok && isCall && spelling(call.Fun) == spelling(other.Fun) {
			return 0.4
		}
		return 0
	}
	if isComparison(a.Op) != isComparison(b.Op) || !isComparison(a.Op) && a.Op != b.Op {
		return 0
	}
	score = operandLikeness(a.X, a.Y, b.X, b.Y)
	if a.Op == b.Op {
		score += 0.1
	} else if direction(a.Op) == direction(b.Op) {
		score += 0.08
	}
	mirrored := operandLikeness(a.X, a.Y, b.Y, b.X)
	if direction(a.Op) != direction(b.Op) {
		mirrored += 0.08
	}
	return max(score, mirrored)
}

func operandLikeness(x, y, otherX, otherY ast.Expr) (score float64) {
	if spelling(x) == spelling(otherX) {
		score += 0.3
	}
	limit, other := spelling(y), spelling(otherY)
	m, isNumber := strconv.Atoi(limit)
	n, isToo := strconv.Atoi(other)
	switch isCommon := slices.Contains([]string{"0", "1", "nil", `""`}, limit); {
	case limit == other && isCommon:
		score += 0.3
	case limit == other:
		score += 0.6
	case isNumber == nil && isToo == nil && !isCommon && (m == n+1 || m == n-1):
		score += 0.5
	}
	return score
}

func isComparison(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }

func direction(op token.Token) byte { return op.String()[0] }

// spelling leaves out what owns a name, since a parameter may have become a field.
func spelling(expr ast.Expr) string {
	if selector, ok := ast.Unparen(expr).(*ast.SelectorExpr); ok {
		expr = selector.Sel
	}
	return strings.ToLower(types.ExprString(ast.Unparen(expr)))
}

// shapeLikeness compares the signature with a table's, or the methods with those that stories call.
func (old *lostOne) shapeLikeness(d *declaration) float64 {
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

func (old *lostOne) literalLikeness(d *declaration) float64 {
	found := 0
	for _, literal := range old.Literals {
		if slices.ContainsFunc(d.parts(), func(part ast.Expr) bool {
			basic, ok := part.(*ast.BasicLit)
			return ok && basic.Value == literal
		}) {
			found++
		}
	}
	return float64(found) / float64(max(1, len(old.Literals)))
}
