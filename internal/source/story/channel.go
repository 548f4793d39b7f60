package story

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// A story holds the channels that it passes and those that it is given, and works their other ends.

// channelOp says what an operation does to a channel, if anything.
type channelOp uint8

const (
	_ channelOp = iota
	making
	sending
	closing
	counting
	receiving
	draining
)

func (op channelOp) receives() bool { return op >= receiving }

// channelRoom is the buffer of a story's own channel, so that it can be filled before anything receives.
const channelRoom = 100

// channelOf returns a type as a channel whose elements a story can spell, or nil.
func (c collector) channelOf(t types.Type) *types.Chan {
	channel, ok := t.Underlying().(*types.Chan)
	if !ok || !c.schedules() || !input.Spellable(t, c.Home) {
		return nil
	}
	return channel
}

// hasChannel reports whether a function takes or gives one.
func (c collector) hasChannel(sig *types.Signature) bool {
	all := slices.Concat(input.Types(sig.Params()), input.Types(sig.Results()))
	if last := sig.Params().Len() - 1; sig.Variadic() {
		all[last] = literal.PartType(all[last], 0)
	}
	return slices.ContainsFunc(all, func(t types.Type) bool { return c.channelOf(t) != nil })
}

// addPassedChannel returns the kind of channel to pass as a type, or -1.
func (c collector) addPassedChannel(t types.Type, name string) int {
	wanted := c.channelOf(t)
	if wanted == nil {
		return -1
	}
	if name = strings.Trim(name, "_"); name == "" {
		name = "ch"
	}
	// Each way has a kind of its own, so that a story does not hand one channel to both ends.
	at := slices.IndexFunc(c.kinds, func(k kind) bool { return k.passedAs != nil && types.Identical(k.passedAs, wanted) })
	if at >= 0 || len(c.kinds) == maxKinds {
		return at
	}
	at, own := len(c.kinds), types.NewChan(types.SendRecv, wanted.Elem())
	c.kinds = append(c.kinds, kind{typ: own, noun: c.nounFor(name), passedAs: wanted})
	c.addMaking(at)
	if wanted.Dir() != types.SendOnly {
		c.addSending(at)
		c.addChannelOp(at, closing, plainStep("close()", func(args []string) string { return "close(" + args[0] + ")" }), nil, nil, calledAs("close"))
	}
	if wanted.Dir() != types.RecvOnly {
		c.addChannelOp(at, counting, plainStep("values sent", func(args []string) string { return "len(" + args[0] + ")" }), nil, types.Typ[types.Int], calledAs("len"))
		c.addReceiving(at)
	}
	return at
}

// addGivenChannel returns the kind of a result that a story can receive from, or -1.
func (c collector) addGivenChannel(t types.Type) int {
	if given := c.channelOf(t); given == nil || given.Dir() == types.SendOnly || len(c.kinds) == maxKinds {
		return -1
	}
	c.kinds = append(c.kinds, kind{typ: t, noun: c.nounFor("out")})
	c.addReceiving(len(c.kinds) - 1)
	return len(c.kinds) - 1
}

func (c collector) elemOf(kind int) types.Type {
	return c.kinds[kind].typ.Underlying().(*types.Chan).Elem()
}

func (c collector) addMaking(kind int) {
	own, home := c.kinds[kind].typ, c.Home
	spell := func(typ string) string { return fmt.Sprintf("make(%s, %d)", typ, channelRoom) }
	o := &op{form: supplying, channel: making, varied: -1, results: []result{{typ: own, role: handle, kind: kind, slot: -1, isNil: -1, detail: -1}}}
	o.step = &facility.Step{
		Label: "make()",
		Play:  func(p facility.Player, _ []string) string { return spell(types.TypeString(own, p.Qualifier(home))) },
		Write: func(scope *literal.Scope, _ string, _ []string) string { return spell(scope.Type(own)) },
	}
	o.read = func(r *reader, expr ast.Expr) ([]ast.Expr, bool) {
		call, ok := expr.(*ast.CallExpr)
		if !ok || !isNamed(call.Fun, "make") || len(call.Args) != 2 {
			return nil, false
		}
		channel, ok := call.Args[0].(*ast.ChanType)
		if !ok {
			return nil, false
		}
		elem, err := r.Parser.Type(channel.Value)
		return nil, err == nil && types.Identical(elem, own.(*types.Chan).Elem()) && r.isPassedAs(call, kind)
	}
	c.ops = append(c.ops, o)
}

// addChannelOp adds an operation on a channel of a kind, which may take and give one value more. Parts
// returns its operands in an expression, or nil.
func (c collector) addChannelOp(kind int, does channelOp, step *facility.Step, takes, gives types.Type, parts func(ast.Expr) []ast.Expr) {
	o := &op{form: supplying, step: step, channel: does, varied: -1, repeats: does == sending}
	o.params = []param{{typ: c.kinds[kind].typ, role: handle, kind: kind, slot: -1, echo: -1}}
	if takes != nil {
		p, ok := c.describeParam(types.NewParam(token.NoPos, nil, "value", takes), false, false)
		if o.params = append(o.params, p); !ok || p.role != plain && p.role != handle {
			return
		}
	}
	if len(c.ops) >= maxOps {
		return
	}
	for i := range o.params {
		c.placeParam(o, i, &o.inputs, &o.outputs)
	}
	if gives != nil {
		o.results = []result{c.describeResult(o, gives, &o.outputs)}
	}
	o.read = func(r *reader, expr ast.Expr) ([]ast.Expr, bool) {
		operands := parts(expr)
		return operands, len(operands) > 0 && r.kindOf(operands[0]) == kind
	}
	c.ops = append(c.ops, o)
}

func calledAs(name string) func(ast.Expr) []ast.Expr {
	return func(expr ast.Expr) []ast.Expr {
		if call, ok := expr.(*ast.CallExpr); ok && isNamed(call.Fun, name) {
			return call.Args
		}
		return nil
	}
}

func (c collector) addSending(kind int) {
	step := plainStep("send", func(args []string) string { return args[0] + " <- " + args[1] })
	c.addChannelOp(kind, sending, step, c.elemOf(kind), nil, func(expr ast.Expr) []ast.Expr {
		if send, ok := expr.(*ast.BinaryExpr); ok && send.Op == token.ARROW {
			return []ast.Expr{send.X, send.Y}
		}
		return nil
	})
}

func (c collector) addReceiving(kind int) {
	elem := c.elemOf(kind)
	c.addChannelOp(kind, receiving, plainStep("value received", func(args []string) string { return "<-" + args[0] }), nil, elem, func(expr ast.Expr) []ast.Expr {
		if receive, ok := expr.(*ast.UnaryExpr); ok && receive.Op == token.ARROW {
			return []ast.Expr{receive.X}
		}
		return nil
	})
	c.addDraining(kind, "drain", "")
	// Where several goroutines send, the order is not the code's to keep.
	if types.Identical(elem, types.Typ[types.Int]) {
		c.addDraining(kind, "drainSorted", "{{sort}}.Ints(all)\n")
	} else if types.Identical(elem, types.Typ[types.String]) {
		c.addDraining(kind, "drainSorted", "{{sort}}.Strings(all)\n")
	}
}

// addDraining adds a call of a local function that receives until the channel is closed.
func (c collector) addDraining(kind int, name, finish string) {
	elem, home := c.elemOf(kind), c.Home
	source := func(imports literal.Imports, typ string) string {
		return fmt.Sprintf("func(ch <-chan %s) (all []%[1]s) {\nfor v := range ch {\nall = append(all, v)\n}\n%sreturn all\n}", typ, imports.Expand(finish))
	}
	c.addChannelOp(kind, draining, &facility.Step{
		Label: "values received",
		Play: func(p facility.Player, args []string) string {
			loop := strings.Replace(source(p.Imports, types.TypeString(elem, p.Qualifier(home))), "all = ", p.Prefix+"Spend(1)\nall = ", 1)
			return loop + "(" + args[0] + ")"
		},
		Write: func(scope *literal.Scope, _ string, args []string) string {
			return scope.Declare(name, source(scope.Import, scope.Type(elem))) + "(" + args[0] + ")"
		},
	}, nil, types.NewSlice(elem), calledAs(name))
}

// Drained returns the sequence with its last look at a channel taking all that is there, in each way that it can.
func (t *Sequence) Drained() (all []*Sequence) {
	if len(t.actions) == 0 {
		return nil
	}
	last := t.operations.ops[t.last().op]
	for at, o := range t.operations.ops {
		if o.channel == draining && (last.channel == counting || last.channel == receiving) && o.params[0].kind == last.params[0].kind {
			drained := *t
			drained.actions = slices.Clone(t.actions)
			drained.last().op, all = at, append(all, &drained)
		}
	}
	return all
}

// isPassedAs reports whether the channel that a call makes is of a kind, where several have its type. It goes
// by the name of its variable.
func (r *reader) isPassedAs(made *ast.CallExpr, at int) bool {
	own := r.operations.kinds[at]
	return isNamed(r.channels[made], own.noun) || !slices.ContainsFunc(r.operations.kinds, func(other kind) bool {
		return other.passedAs != nil && types.Identical(other.typ, own.typ) && isNamed(r.channels[made], other.noun)
	})
}
