package testfile

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// storyColumn is a value in which some stories differ.
type storyColumn struct {
	name  string
	typ   types.Type
	cells []string
	// uses are its places in the first story, and check is the statement that expects it, if one does.
	uses  []ast.Node
	check *ast.IfStmt
}

// addColumn makes one of the values that the stories have in one place, and reports whether it can.
func (g *folding) addColumn(nodes, stack []ast.Node) bool {
	c := &storyColumn{uses: nodes[:1:1], typ: g.commonType(nodes, stack), check: expecting(nodes[0], stack)}
	for _, node := range nodes {
		c.cells = append(c.cells, g.file.text(ast.Unparen(node.(ast.Expr))))
	}
	isBasic := c.typ != nil && kindOf(c.typ) != 0
	for _, known := range g.columns {
		// Two uses of one cell would share whatever it points to.
		if slices.Equal(known.cells, c.cells) && known.check == c.check && (c.check != nil || isBasic && types.Identical(known.typ, c.typ)) {
			known.uses = append(known.uses, nodes[0])
			return true
		}
	}
	isRepeated := slices.ContainsFunc(stack, func(outer ast.Node) bool { return is[*ast.ForStmt](outer) })
	if c.typ == nil || !input.Nameable(c.typ, g.pkg) || hasLock(c.typ) || isRepeated && !isBasic || c.check != nil && nodes[0].Pos() > c.check.Body.Pos() {
		return false
	}
	if c.check != nil {
		c.name = "want"
		if part := g.checkedPart(c.check, nodes[0]); part != "" {
			c.name += literal.Capital(part)
		}
	} else if c.name = cmp.Or(g.inputName(append(slices.Clip(stack), nodes[0])), "arg"); reserved.MatchString(c.name) || token.IsKeyword(c.name) {
		c.name += "Arg"
	}
	g.columns = append(g.columns, c)
	return true
}

// expecting returns the check that has a node as what it wants, or nil.
func expecting(node ast.Node, stack []ast.Node) *ast.IfStmt {
	for _, outer := range slices.Backward(stack) {
		if check, ok := outer.(*ast.IfStmt); ok {
			init, _ := check.Init.(*ast.AssignStmt)
			if node.Pos() >= check.Cond.Pos() || init != nil && len(init.Rhs) == 2 && node.Pos() >= init.Rhs[1].Pos() {
				return check
			}
			break
		}
	}
	return nil
}

// commonType returns a type that some values have in their place, or nil if none is known.
func (g *folding) commonType(nodes, stack []ast.Node) (common types.Type) {
	place, hasNil := g.placeType(nodes[0], stack[len(stack)-1]), false
	for _, node := range nodes {
		t := g.typeOf(node.(ast.Expr))
		switch basic, _ := t.(*types.Basic); {
		case g.file.text(node) == "nil":
			hasNil = true
		case basic != nil && basic.Info()&types.IsUntyped != 0 && place != nil && !types.IsInterface(place):
			return place
		case t == nil, basic != nil && basic.Info()&types.IsUntyped != 0 && kindOf(t) == types.IsNumeric:
			// What the package does not import is not known, and may take a number of any type.
			return place
		case common != nil && !types.Identical(common, types.Default(t)):
			return place
		default:
			common = types.Default(t)
		}
	}
	if hasNil && (common == nil || !types.IsInterface(common)) {
		return place
	}
	return common
}

// placeType returns the type of the parameter or field that a node is given for, or nil.
func (g *folding) placeType(node, parent ast.Node) types.Type {
	if v := g.variableFor(node, parent); v != nil && !isGeneric(v.Type()) {
		if call, ok := parent.(*ast.CallExpr); ok && !call.Ellipsis.IsValid() && g.isVariadic(call, v) {
			return literal.PartType(v.Type(), 0)
		}
		return v.Type()
	}
	return nil
}

func (g *folding) isVariadic(call *ast.CallExpr, v *types.Var) bool {
	signature := g.TypeOf(call.Fun).Underlying().(*types.Signature)
	return signature.Variadic() && v == signature.Params().At(signature.Params().Len()-1)
}

// variableFor returns that parameter or field.
func (g *folding) variableFor(node, parent ast.Node) (v *types.Var) {
	switch parent := parent.(type) {
	case *ast.KeyValueExpr:
		if key, ok := parent.Key.(*ast.Ident); ok {
			v, _ = g.Uses[key].(*types.Var)
		}
	case *ast.CallExpr:
		at := slices.IndexFunc(parent.Args, func(arg ast.Expr) bool { return arg == node })
		if t := g.TypeOf(parent.Fun); t != nil && at >= 0 && !g.Types[parent.Fun].IsType() {
			if signature, ok := t.Underlying().(*types.Signature); ok && signature.Params().Len() > 0 {
				v = signature.Params().At(min(at, signature.Params().Len()-1))
			}
		}
	}
	return v
}

var (
	// placeholder matches the names of parameters that say nothing.
	placeholder = regexp.MustCompile(`^(_?|(r|arg)\d+)$`)
	verbPrefix  = regexp.MustCompile(`^(on|With|Set|New)(\p{Lu})`)
	word        = regexp.MustCompile(`\p{Lu}+\d*\b|\p{Lu}?[\p{Ll}\d]+|\p{Lu}`)
	// member matches a variable with the fields that are taken of it, and then any call of a method.
	member = regexp.MustCompile(`([\pL\pN_.]+?)(\.[\pL\pN_]+\(|[^\pL\pN_.])`)
)

// inputName names the last node of a stack after what it is given for.
func (g *folding) inputName(stack []ast.Node) string {
	for at := len(stack) - 2; at >= 0; at-- {
		switch node := stack[at+1]; parent := stack[at].(type) {
		case *ast.KeyValueExpr:
			return camel(g.file.text(parent.Key))
		case *ast.CallExpr:
			v, place := g.variableFor(node, parent), slices.IndexFunc(parent.Args, func(arg ast.Expr) bool { return arg == node })
			switch isValueOfKey := v == nil || v.Name() == "value" && v.Pkg() != g.pkg || v.Name() == "header"; {
			case place > 0 && isValueOfKey && textIn(parent.Args[place-1]) != "":
				return camel(textIn(parent.Args[place-1]))
			case g.isValue(parent), place < 0:
				// It only wraps the value.
			case v != nil && !placeholder.MatchString(v.Name()) && (len(v.Name()) > 1 || v.Pkg() == g.pkg):
				return v.Name()
			default:
				return camel(verbPrefix.ReplaceAllString(calleeName(parent), "$2"))
			}
		case *ast.AssignStmt:
			target := g.file.text(parent.Lhs[0])
			return camel(target[strings.LastIndex(target, ".")+1:])
		case *ast.ReturnStmt:
			return "result"
		case *ast.ForStmt:
			return "times"
		}
	}
	return ""
}

// checkedPart names what a check compares with a node, or is "" for the result itself.
func (g *folding) checkedPart(check *ast.IfStmt, want ast.Node) string {
	if call := message(check, storyMessage); want.Pos() < check.Cond.Pos() && call != nil {
		label, _, _ := strings.Cut(textIn(call.Args[0]), " = ")
		if _, part, isCall := strings.Cut(label, ")"); isCall {
			label = part
		}
		label, _, _ = strings.Cut(strings.TrimSpace(label), " ")
		return camel(label)
	}
	condition := check.Cond
	for either, ok := condition.(*ast.BinaryExpr); ok && either.Op == token.LOR; either, ok = condition.(*ast.BinaryExpr) {
		if condition = either.X; want.Pos() >= either.Y.Pos() {
			condition = either.Y
		}
	}
	text, name := g.file.between(condition.Pos(), want.Pos()), ""
	for _, match := range slices.Backward(member.FindAllStringSubmatch(text, -1)) {
		if path := strings.Split(match[1], "."); slices.Contains(g.locals, path[0]) {
			name = strings.TrimPrefix(path[len(path)-1], "got")
		}
	}
	switch {
	case strings.Contains(text, "== nil"):
		name += "Nil"
	case strings.HasPrefix(text, "len("):
		name += "Len"
	case name == "ok":
		name = "OK"
	}
	return name
}

// textIn returns the text of a string literal, and "" for anything else.
func textIn(expr ast.Expr) (text string) {
	if basic, ok := expr.(*ast.BasicLit); ok && basic.Kind == token.STRING {
		text, _ = strconv.Unquote(basic.Value) // It has parsed.
	}
	return text
}

// camel makes the name of a column from a key, such as X-Forwarded-For or PAGE_SIZE, or from an exported name.
func camel(key string) (name string) {
	words := word.FindAllString(strings.ReplaceAll(key, "_", " "), -1)
	for i, w := range words {
		if i == 0 {
			w = strings.ToLower(w)
		} else if key == strings.ToUpper(key) || w == strings.ToLower(w) {
			w = literal.Capital(strings.ToLower(w))
		}
		name += w
	}
	if !token.IsIdentifier(name + "_") {
		return ""
	}
	return name
}
