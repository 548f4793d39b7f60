package partition

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Computation is what a path does with its inputs.
type Computation struct {
	// Text is the results as Go, and then the changes to arguments. A part that has no
	// expression is written as "like" its value for the example.
	Text string

	// leaves are its numbers, and frame is all else. A vague one has a part that is only "like" something.
	leaves []*term.Term
	frame  string
	vague  bool
}

// Same reports whether two computations are known to agree on every input.
func (c Computation) Same(other Computation) bool {
	return c.Text == other.Text && !c.vague && !other.vague
}

// differs returns the condition under which two computations give different outcomes,
// which is true where that is not known.
func (c Computation) differs(b *term.Builder, other Computation) *term.Term {
	if c.vague || other.vague || c.frame != other.frame {
		return b.Bool(true)
	}
	differs := b.Bool(false)
	for i, leaf := range c.leaves {
		differs = b.Or(differs, b.Not(b.Eq(leaf, other.leaves[i])))
	}
	return differs
}

// describer writes one computation.
type describer struct {
	*Partition
	Computation
	targets, values []string
}

func (p *Partition) describe(path *Path) Computation {
	shown := path
	if !slices.Equal(p.space.Complete(path.Example), p.space.Complete(path.ran)) {
		// The example has been shrunk since the path was run.
		if again := p.run(path.Example); again.Folded || !path.Folded {
			shown = again
		}
	}
	d, args, told := describer{Partition: p}, p.Args(shown.Example), shown.trace.Explanation
	outcome := shown.trace.Outcome
	if outcome.End != value.Returned || told == nil {
		text := literal.Outcome(p.Object, p.Signature, args, &outcome)
		if shown.trace.Stop != reason.None {
			text = "unknown: " + shown.trace.Stop.Text()
		}
		// Only numbers vary in the message of a run-time panic.
		varies := told != nil && told.Panic.Varies && (outcome.End != value.Faulted || strings.ContainsAny(outcome.Message, "0123456789"))
		if varies {
			text = strings.Replace(text, "panics:", "panics like:", 1)
		}
		return Computation{Text: text, frame: text, vague: told == nil || varies}
	}
	// Only a native run knows which sentinel an error matches.
	if slices.ContainsFunc(p.Signature.Results, func(s value.Shape) bool { return s.Kind == value.Error }) {
		if native := p.Native(args); native.End == value.Returned && p.Signature.Compare(&outcome, &native) == value.Same {
			outcome = native
		}
	}
	var results, changes []string
	for i, result := range outcome.Results {
		results = append(results, d.value(input.ResultType(p.Object.Signature(), p.Signature, i), &p.Signature.Results[i], result, told.Results[i]))
	}
	for i, param := range input.Params(p.Object) {
		if p.Signature.Params[i].Mutable() {
			changes = append(changes, d.changes(param.Type(), p.space.Params[i], args[i], outcome.Args[i], told.Args[i])...)
		}
	}
	if len(d.targets) > 0 {
		// One assignment, since each value is of the inputs as they were.
		changes = append([]string{strings.Join(d.targets, ", ") + " = " + strings.Join(d.values, ", ")}, changes...)
	}
	d.Text = literal.Return(results, changes)
	return d.Computation
}

func (d *describer) value(t types.Type, shape *value.Shape, v value.Value, s interp.Dependence) (text string) {
	pkg := d.Object.Pkg()
	if shape.Kind <= value.Float {
		leaf := d.space.Terms.Const(input.SortOf(shape), v.Bits)
		if text = literal.Describe(pkg, t, shape, v); s.Term != nil && !s.Term.IsConst() {
			leaf, text = s.Term, d.printer.ExprOf(t, s.Term)
		}
		d.leaves, d.frame, d.vague = append(d.leaves, leaf), d.frame+leaf.Sort.String(), d.vague || s.Varies
		return text
	}
	switch {
	case s.Input != nil:
		text = d.printer.Input(s.Input)
	case shape.Kind == value.Error:
		text = d.failure(v, s.Varies)
	case s.IsConstant() && (shape.Kind != value.Struct || literal.IsZero(shape, v)):
		text = literal.Describe(pkg, t, shape, v)
		d.frame += value.Key(v)
	case shape.Kind == value.String && !s.Varies && d.spell(v, s) != "":
		text = d.spell(v, s)
	case !s.Varies && s.Term == nil && len(s.Elems) == len(v.Elems) && shape.Kind != value.String && !shape.Described():
		return d.composite(t, shape, v, s)
	default:
		text, d.vague = "like "+literal.Describe(pkg, t, shape, v), true
	}
	d.frame += text
	return text
}

func (d *describer) failure(err value.Value, varies bool) string {
	symbol, classified := literal.Classify(d.Signature, err)
	switch d.vague = d.vague || varies; {
	case err.Nil:
		return "nil"
	case classified && !varies && slices.Contains(d.Signature.Sentinels, symbol):
		d.frame += err.Text
		return literal.NewScope(d.Object.Pkg(), nil).Symbol(symbol)
	case !classified && !varies:
		return "errors.New(" + literal.Quote(err.Text) + ")"
	}
	signature := value.Signature{Results: []value.Shape{{Kind: value.Error}}, Sentinels: d.Signature.Sentinels, ErrorTypes: d.Signature.ErrorTypes}
	text := literal.Outcome(d.Object, &signature, nil, &value.Outcome{Results: []value.Value{err}})
	if varies {
		return "like " + text
	}
	return text
}

func (d *describer) composite(t types.Type, shape *value.Shape, v value.Value, s interp.Dependence) string {
	var parts []string
	d.frame += "{"
	for i, elem := range v.Elems {
		part := d.value(literal.PartType(t, i), shape.At(i), elem, s.Elems[i])
		if fields, ok := t.Underlying().(*types.Struct); ok {
			if part = fields.Field(i).Name() + ": " + part; s.Elems[i].IsConstant() && literal.IsZero(shape.At(i), elem) {
				continue
			}
		}
		parts = append(parts, part)
	}
	switch list := strings.Join(parts, ", "); {
	case shape.Kind == value.Complex:
		return "complex(" + list + ")"
	case shape.Kind == value.Pointer && shape.At(0).Kind == value.Struct:
		return "&" + list
	case shape.Kind == value.Pointer:
		return "new(" + list + ")"
	default:
		return d.printer.Type(t) + "{" + list + "}"
	}
}

// spell writes a string as constants and slices of arguments, or returns "".
func (d *describer) spell(v value.Value, s interp.Dependence) string {
	var parts []string
	for from := 0; from < len(s.Elems); {
		first, to := s.Elems[from].Term, from+1
		whole, start := d.printer.Element(first)
		for ; to < len(s.Elems); to++ {
			next, at := d.printer.Element(s.Elems[to].Term)
			if (first == nil) != (s.Elems[to].Term == nil) || first != nil && (whole == "" || next != whole || at != start+to-from) {
				break
			}
		}
		switch b := d.space.Terms; {
		case s.Term != nil && (whole == "" || to-from < len(s.Elems)):
			return ""
		case s.Term != nil:
			end := d.printer.Expr(b.Binary(term.Add, s.Term, b.Int(term.Int64, int64(start))))
			return fmt.Sprintf("%s[%s:%s]", whole, strings.TrimPrefix(fmt.Sprint(start), "0"), strings.TrimSuffix(end, "len("+whole+")"))
		case first == nil:
			parts = append(parts, literal.Quote(v.Text[from:to]))
		case whole == "":
			parts = append(parts, "string([]byte{"+d.printer.Expr(first)+"})")
		default:
			parts = append(parts, fmt.Sprintf("%s[%s:%d]", whole, strings.TrimPrefix(fmt.Sprint(start), "0"), start+to-from))
		}
		from = to
	}
	return strings.Join(parts, " + ")
}

// changes notes an assignment for each part of an argument that is no longer the input itself.
// It returns the changes that no assignment can express.
func (d *describer) changes(t types.Type, n *input.Node, before, after value.Value, s interp.Dependence) (changes []string) {
	shape := n.Shape
	switch {
	case s.Input == n, s.Term != nil && s.Term == n.Var, shape.Blind():
		return nil
	case len(s.Elems) > 0 && shape.Kind != value.String && len(s.Elems) == len(before.Elems) && len(s.Elems) <= len(n.Parts()):
		for i, part := range s.Elems {
			changes = append(changes, d.changes(literal.PartType(t, i), n.Parts()[i], before.Elems[i], after.Elems[i], part)...)
		}
		return changes
	case (shape.Kind > value.String || s.Varies && s.Term == nil) && value.Equal(shape, before, after, 0):
		d.vague = d.vague || s.Varies
		return nil
	}
	name := d.printer.Input(n)
	d.frame += name
	if shape.Described() {
		d.vague = true
		return []string{name + " becomes like " + literal.Describe(d.Object.Pkg(), t, shape, after)}
	}
	if strings.HasPrefix(name, "(*") && strings.HasSuffix(name, ")") {
		name = name[1 : len(name)-1]
	}
	d.targets, d.values = append(d.targets, name), append(d.values, d.value(t, shape, after, s))
	return nil
}

// polynomials returns the variables and the degree of the numbers in a computation, if each
// is a polynomial.
func (c Computation) polynomials() (vars []*term.Term, degree int, ok bool) {
	for _, leaf := range c.leaves {
		if leaf.Sort == term.Bool {
			continue
		}
		polynomial := formula.Expand(leaf)
		if !polynomial.IsPlain() {
			return nil, 0, false
		}
		vars, degree, ok = append(vars, polynomial.Factors()...), max(degree, polynomial.Degree()), true
	}
	return vars, degree, ok
}
