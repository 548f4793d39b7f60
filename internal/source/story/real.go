package story

import (
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/seeds"
)

// passageCalls bounds the real calls in one story, so that it is quick to play and to shrink.
const passageCalls = 6

// Real returns stories that use the code as its callers do: the tours, and passages from the
// package's tests, examples and own code. Only the calls that are operations are kept, and
// whatever cannot be lifted, such as a handler, is made as in any seed.
func (c *Operations) Real(sig *value.Signature, corpus *seeds.Corpus) [][]value.Value {
	var passages [][]realCall
	for _, sequence := range corpus.Sequences() {
		passages = slices.AppendSeq(passages, slices.Chunk(c.realCalls(sequence), passageCalls))
	}
	return append(append(c.tours(sig), c.usualOpenings(sig)...), seeds.Choose(passages, func(passage []realCall) ([]value.Value, bool) {
		l := &lifter{seeder: c.newSeeder(sig, small, 0), corpus: corpus, lifted: map[*realCall]int{}}
		for i := range passage {
			l.lift(&passage[i])
		}
		l.observe()
		args, ok := l.Args()
		return args, ok && l.known
	})...)
}

// realCall is one that an operation can make.
type realCall struct {
	op   int
	args []ast.Expr
	// from has, for each argument, the calls that it came from.
	from [][]*realCall
}

// realCalls goes by names, since tests have no types. So a type also learns from the tests of
// another with the same methods.
func (c *Operations) realCalls(sequence []seeds.Step) []realCall {
	// The calls point to each other, so they must not move.
	var calls []realCall
	var results map[ast.Expr]*realCall
	for _, step := range sequence {
		for at, o := range c.ops {
			if o.form != calling || o.needs == nil {
				continue
			}
			args, ok := step.Arguments(o.fn)
			if !ok || len(args) != len(o.params) {
				continue
			}
			if calls == nil {
				calls, results = make([]realCall, 0, len(sequence)), map[ast.Expr]*realCall{}
			}
			calls = append(calls, realCall{at, args, sources(o, args, results)})
			results[step.Result] = &calls[len(calls)-1]
			break
		}
	}
	return calls
}

func sources(o *op, args []ast.Expr, results map[ast.Expr]*realCall) [][]*realCall {
	from := make([][]*realCall, len(args))
	for i, p := range o.params {
		given := args[i : i+1]
		if list, ok := args[i].(*ast.CompositeLit); ok && p.role == handles {
			given = list.Elts
		}
		for _, arg := range given {
			if source := results[arg]; source != nil && (p.role == handle || p.role == handles) {
				from[i] = append(from[i], source)
			}
		}
	}
	return from
}

// lifter writes one story from real calls.
type lifter struct {
	*seeder
	corpus *seeds.Corpus
	// lifted gives the action of each call so far, or -1.
	lifted map[*realCall]int
	// known says that some argument was constant, without which the seeds tell as much.
	known bool
}

// lift adds a call after those that its arguments came from, and returns its action or -1.
func (l *lifter) lift(call *realCall) int {
	if action, ok := l.lifted[call]; ok {
		return action
	}
	if l.lifted[call] = -1; len(l.lifted) > 3*passageCalls {
		return -1
	}
	o, from := l.operations.ops[call.op], make([][]int, len(call.from))
	for i, p := range o.params {
		for _, source := range call.from[i] {
			if made := l.lift(source); made >= 0 && l.operations.ops[source.op].link().Makes&(1<<p.kind) != 0 {
				from[i], l.made[p.kind] = append(from[i], made), made
			}
		}
	}
	if !l.add(call.op) {
		return -1
	}
	l.lifted[call] = len(l.actions) - 1
	added := &l.actions[len(l.actions)-1]
	for i, p := range o.params {
		if from[i] != nil {
			added.from[i] = from[i]
		} else if v, ok := l.argument(p, call.args[i]); ok {
			added.args[i], l.known = v, true
		}
	}
	l.hold()
	return l.lifted[call]
}

func (l *lifter) argument(p param, arg ast.Expr) (v value.Value, ok bool) {
	switch p.role {
	case plain:
		return l.corpus.Value(arg, p.typ, l.shapeOf(p))
	case derived:
		l.corpus.Built(arg, func(parser *literal.Parser, made *ast.CallExpr, uses []*ast.CallExpr) {
			const name = "arg"
			written := facility.Written{Parser: parser, Values: map[string]ast.Expr{name: made}, Calls: map[string][]*ast.CallExpr{name: uses}}
			var err error
			v, err = p.input.Read(written, l.shapeOf(p), []ast.Expr{ast.NewIdent(name)})
			ok = err == nil
		})
	}
	return v, ok
}
