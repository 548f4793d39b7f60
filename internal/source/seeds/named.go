package seeds

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// maxNamed bounds the texts that are kept for one name, and maxNamedLength their length.
	maxNamed, maxNamedLength = 6, 60
)

// kinds are the texts that can be told by their look, with the words that end their names.
var kinds = []struct {
	words []string
	look  *regexp.Regexp
	// examples stand in where the package has none. They are those that are reserved for documentation.
	examples []string
}{
	{[]string{"url", "uri", "link", "href", "endpoint"}, regexp.MustCompile(`^https?://[a-z][a-z.-]+\.[a-z]+(/[\w./-]*)?$`), []string{"https://example.com", "https://example.org/a"}},
	{[]string{"host", "hostname", "domain"}, regexp.MustCompile(`^[a-z][a-z.-]+\.(com|org|net)$`), []string{"example.com", "example.org"}},
	{[]string{"email", "mail"}, regexp.MustCompile(`^[a-z][\w.]*@[a-z.-]+\.[a-z]+$`), []string{"a@example.com", "b@example.com"}},
	{[]string{"path", "dir", "route"}, regexp.MustCompile(`^(/[a-z][\w.-]+)+$`), nil},
	{[]string{"file", "filename"}, regexp.MustCompile(`^[a-z][\w-]+\.(txt|json|xml|html|png|jpg|pdf|yaml)$`), nil},
	{[]string{"ip"}, regexp.MustCompile(`^\d+\.\d+\.\d+\.\d+$`), []string{"203.0.113.7", "203.0.113.8"}},
}

// indexes end the names of places in a list.
var indexes = []string{"i", "j", "idx", "index", "pos", "position", "start"}

// counts end the names of numbers that are never negative.
var counts = []string{"id", "ids", "count", "total", "size", "len", "length", "page", "quantity"}

// usualNumber returns a sample for the names that a small number would not suit, and else none.
func usualNumber(name string) []value.Value {
	word := LastWord(strings.TrimSuffix(name, "Code"))
	if n, ok := map[string]uint64{"status": 200, "port": 8080, "year": 2024}[word]; ok {
		return []value.Value{{Bits: n}}
	}
	return nil
}

// ends pairs the words for the two ends of a range.
var ends = map[string]string{"min": "max", "lo": "hi", "low": "high", "lower": "upper", "start": "end"}

// ordered returns the pairs of variables whose names differ only as the ends of a range do.
func ordered(vars []*types.Var, shapes []value.Shape) (pairs [][2]int) {
	for i, low := range vars {
		for j, high := range vars {
			if kind := shapes[i].Kind; value.Int <= kind && kind <= value.Float && kind == shapes[j].Kind && areEnds(low.Name(), high.Name()) {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	return pairs
}

func areEnds(low, high string) bool {
	for from, to := range ends {
		if before, after, found := strings.Cut(strings.ToLower(low), from); found && strings.EqualFold(high, before+to+after) {
			return true
		}
	}
	return false
}

// vague names say nothing of what a text is, so that of one function would not suit another.
var vague = []string{"input", "output", "value", "val", "text", "str", "string", "data", "content", "src", "raw", "line", "key", "arg", "expr", "want", "expected"}

// labels name what a table says about a row, and not what it passes.
var labels = []string{"name", "desc", "description", "title", "msg", "message"}

// named holds a package's texts by the name of the field or variable that its tests give them to,
// in lower case, and by their kind.
type named struct {
	byName map[string][]string
	byKind [][]string
}

func findNamed(source Source) named {
	n := named{byName: map[string][]string{}, byKind: make([][]string, len(kinds))}
	for _, file := range source.Tests {
		n.add(file, true)
	}
	for _, file := range source.Files {
		n.add(file, false)
	}
	return n
}

func (n named) add(file *ast.File, isTest bool) {
	give := func(target, expr ast.Expr, mayLabel bool) {
		if name, ok := target.(*ast.Ident); ok && isTest {
			if key := strings.ToLower(name.Name); len(key) > 2 && !slices.Contains(vague, LastWord(name.Name)) && (!mayLabel || !slices.Contains(labels, key)) {
				n.byName[key] = keep(n.byName[key], textOf(expr))
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.FuncDecl:
			return !isGenerated(node)
		case *ast.AssignStmt:
			give(node.Lhs[0], node.Rhs[0], false)
		case *ast.CompositeLit:
			for _, elt := range node.Elts {
				if pair, ok := elt.(*ast.KeyValueExpr); ok {
					give(pair.Key, pair.Value, node.Type == nil)
				}
			}
		case *ast.BasicLit:
			text := textOf(node)
			for i, kind := range kinds {
				if len(n.byKind[i]) < maxNamed && strings.ContainsAny(text, "./") && kind.look.MatchString(text) {
					n.byKind[i] = keep(n.byKind[i], text)
				}
			}
		}
		return true
	})
}

// textOf returns "" for anything but a short string literal.
func textOf(expr ast.Expr) (text string) {
	if lit, ok := expr.(*ast.BasicLit); ok && lit.Kind == token.STRING && len(lit.Value) <= maxNamedLength {
		text, _ = strconv.Unquote(lit.Value) // It has been parsed.
	}
	return text
}

func keep(texts []string, text string) []string {
	if text == "" || len(texts) >= maxNamed || slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}

// texts returns those of the kind that a name suggests, and those that go by that very name.
func (n named) texts(name string) (texts []string) {
	for i, kind := range kinds {
		if slices.Contains(kind.words, LastWord(name)) {
			if texts = n.byKind[i]; len(texts) == 0 {
				texts = kind.examples
			}
		}
	}
	return slices.Concat(texts, n.byName[strings.ToLower(name)])
}

var finalWord = regexp.MustCompile(`([A-Z]?[a-z]+|[A-Z]+)[\d_]*$`)

// LastWord returns that of a name in camel case, in lower case.
func LastWord(name string) string {
	if found := finalWord.FindStringSubmatch(name); found != nil {
		return strings.ToLower(found[1])
	}
	return ""
}
