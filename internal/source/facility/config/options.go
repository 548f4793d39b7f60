package config

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

const (
	// maxOptions bounds the steps for one variable. Those nearest to the function come first.
	maxOptions = 8
	// maxGetter is the most statements that a getter has.
	maxGetter = 4
)

var optionName = regexp.MustCompile(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$|^[A-Z]{4,}$`)

// sense notes the names by which getters look options up, and the texts that their results are compared with.
func sense(s needs.Scan, node ast.Node) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		if node.Recv == nil || len(node.Recv.List) == 0 || node.Body == nil || node.Type.Params.NumFields() > 0 || len(node.Body.List) > maxGetter {
			return
		}
		for part := range ast.Preorder(node.Body) {
			if e, ok := part.(ast.Expr); ok && optionName.MatchString(s.Text(e)) {
				s.Key(library.Option, keyOf(s.Info.TypeOf(node.Recv.List[0].Type), node.Name.Name, s.Text(e)))
			}
		}
	case *ast.BinaryExpr:
		if node.Op == token.EQL || node.Op == token.NEQ {
			noteValue(s, node.X, node.Y)
		}
	case *ast.SwitchStmt:
		for _, clause := range node.Body.List {
			for _, e := range clause.(*ast.CaseClause).List {
				noteValue(s, node.Tag, e)
			}
		}
	}
}

func noteValue(s needs.Scan, got, other ast.Expr) {
	if call, ok := got.(*ast.CallExpr); ok && len(call.Args) == 0 && s.Text(other) != "" {
		if getter := typeutil.StaticCallee(s.Info, call); getter != nil && getter.Signature().Recv() != nil && !s.IsStandard(getter.Pkg()) {
			s.Key(library.OptionValue, keyOf(getter.Signature().Recv().Type(), getter.Name(), s.Text(other)))
		}
	}
}

func keyOf(receiver types.Type, getter, text string) string {
	return types.TypeString(receiver, nil) + " " + getter + " " + text
}

// option is a variable of the environment that could bear on the code, with texts to try.
type option struct {
	name    string
	samples []string
}

func optionsOf(n *needs.Needs, c *needs.Configuration) (options []option) {
	add := func(name string, samples []string) {
		if len(samples) == 0 {
			samples = []string{"true", "1"}
		}
		if len(options) < maxOptions && !slices.ContainsFunc(options, func(o option) bool { return o.name == name }) {
			options = append(options, option{name, samples})
		}
	}
	for _, key := range after(n.Names(library.Option), c.Variable.Type().String()+" ") {
		getter, name, _ := strings.Cut(key, " ")
		add(name, after(n.Names(library.OptionValue), keyOf(c.Variable.Type(), getter, "")))
	}
	if len(options) == 0 {
		for _, name := range c.Loaded {
			add(name, nil)
		}
	}
	return options
}

// after returns the rest of each text that has a prefix.
func after(texts []string, prefix string) (rests []string) {
	for _, text := range texts {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			rests = append(rests, rest)
		}
	}
	return rests
}
