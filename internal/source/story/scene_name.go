package story

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// thingName is a text that names a thing in the scene: a plain parameter, or a field of one.
type thingName struct {
	facility.Name
	// noun is the parameter's or the field's own name. Path leads to the text, through the Elems of the argument.
	noun string
	path []int
}

func isText(t types.Type) bool { return types.Identical(t, types.Typ[types.String]) }

// textsOf returns the texts of a parameter that could be names.
func (c collector) textsOf(o *op, p param) (texts []thingName) {
	switch {
	case p.role != plain:
	case isText(p.typ) && o.form == configuring:
		return []thingName{{noun: o.setting.Text[strings.LastIndex(o.setting.Text, ".")+1:]}}
	case isText(p.typ) && o.form == assigning:
		return []thingName{{noun: o.field.Name()}}
	case isText(p.typ):
		return []thingName{{noun: p.name}}
	case NamedOf(p.typ) != nil:
		shape, path := c.shapeOf(p.typ), []int(nil)
		if shape.Kind == value.Pointer && shape.Form == value.AsItself {
			shape, path = shape.At(0), []int{0}
		}
		for i, field := range fieldsOf(NamedOf(p.typ)) {
			if shape.Kind == value.Struct && shape.Form == value.AsItself && isText(field.Type()) && shape.At(i).Kind == value.String {
				texts = append(texts, thingName{noun: field.Name(), path: append(slices.Clip(path), i)})
			}
		}
	}
	return texts
}

func (c collector) findNames(o *op) {
	if c.stubOf(o) != nil || o.form == supplying || o.trusted {
		return
	}
	n := &needs.Needs{}
	if o.form == calling && o.fn.Pos().IsValid() {
		n = c.Needs.Of(o.fn)
	}
	var nouns []string
	for i, p := range o.params {
		o.params[i].names = c.textsOf(o, p)
		for _, text := range o.params[i].names {
			nouns = append(nouns, text.noun)
		}
	}
	found := c.scene.Names(n, nouns)
	for i := range o.params {
		p := &o.params[i]
		for at := range p.names {
			p.names[at].Name, found = found[0], found[1:]
		}
		p.names = slices.DeleteFunc(p.names, func(name thingName) bool { return name.Samples == nil })
	}
}

// in returns the text in an argument, unless that is nil.
func (n thingName) in(arg value.Value) (text string, ok bool) {
	for _, i := range n.path {
		if arg.Nil {
			return "", false
		}
		arg = arg.Elems[i]
	}
	return arg.Text, true
}

func withText(arg value.Value, path []int, text string) value.Value {
	if len(path) == 0 {
		return value.Value{Text: text}
	} else if !arg.Nil {
		arg.Elems = slices.Clone(arg.Elems)
		arg.Elems[path[0]] = withText(arg.Elems[path[0]], path[1:], text)
	}
	return arg
}

// named returns a seed's argument with a sample of each name.
func (s *seeder) named(p param, arg value.Value) value.Value {
	for _, name := range p.names {
		arg = withText(arg, name.path, name.Samples[s.Choose(len(name.Samples))])
	}
	return arg
}

// withNames returns the norm of a parameter with those samples.
func (p param) withNames(whole fuzz.Norm) fuzz.Norm {
	for _, name := range p.names {
		n := &whole
		for _, i := range name.path {
			n.Parts = append(slices.Clone(n.Parts), make([]fuzz.Norm, max(i+1-len(n.Parts), 0))...)
			n = &n.Parts[i]
		}
		*n = fuzz.Norm{Filled: true}
		for _, sample := range name.Samples {
			n.Samples = append(n.Samples, value.Value{Text: sample})
		}
	}
	return whole
}

func (p param) located() []thingName {
	return slices.DeleteFunc(slices.Clone(p.names), func(name thingName) bool { return !name.IsLocated })
}

func (w *playerWriter) locate(p param, arg string) {
	for _, name := range p.located() {
		switch len(name.path) {
		case 0:
			w.line("%s", w.scene.Locate(w.names(), arg))
		case 1:
			w.line("%s", w.scene.Locate(w.names(), arg+"."+name.noun))
		default:
			w.line("if %s != nil {\n%s\n}", arg, w.scene.Locate(w.names(), arg+"."+name.noun))
		}
	}
}

// passedNames returns those of a facility.Plot.
func (w *sequenceWriter) passedNames() (passed [][2]string) {
	for _, s := range w.actions {
		for i, p := range w.operations.ops[s.op].params {
			for _, name := range p.located() {
				if text, ok := name.in(s.args[i]); ok {
					passed = append(passed, [2]string{text, w.firstFree(strings.ToLower(name.noun[:1])+name.noun[1:], "path")})
				}
			}
		}
	}
	return passed
}

// plainArgument writes one, with each name as the teller has it.
func (w *sequenceWriter) plainArgument(p param, arg value.Value) string {
	var replacements []string
	for at, name := range p.located() {
		if text, _ := name.in(arg); text != "" {
			mark := "\x00name " + strconv.Itoa(at)
			arg, replacements = withText(arg, name.path, mark), append(replacements, literal.Quote(mark), w.teller.Name(text))
		}
	}
	return strings.NewReplacer(replacements...).Replace(w.scope.Value(p.typ, w.shapeOf(p), arg))
}

// withoutTeller returns an argument with a literal for each name that a teller wrote.
func (r *reader) withoutTeller(arg ast.Expr) ast.Expr {
	if r.operations.scene == nil {
		return arg
	} else if name, ok := r.operations.scene.ReadName(r.Written, arg); ok {
		return &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(name)}
	}
	switch e := arg.(type) {
	case *ast.UnaryExpr:
		return &ast.UnaryExpr{OpPos: e.OpPos, Op: e.Op, X: r.withoutTeller(e.X)}
	case *ast.KeyValueExpr:
		return &ast.KeyValueExpr{Key: e.Key, Value: r.withoutTeller(e.Value)}
	case *ast.CompositeLit:
		copied := *e
		copied.Elts = nil
		for _, element := range e.Elts {
			copied.Elts = append(copied.Elts, r.withoutTeller(element))
		}
		return &copied
	}
	return arg
}
