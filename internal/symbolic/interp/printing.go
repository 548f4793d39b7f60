package interp

import (
	"cmp"
	"fmt"
	"go/types"
	"io"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// printing is one call of package fmt.
type printing struct {
	*Machine
	// ingredients are the operands, and all that their methods said.
	ingredients []Value
	// stop waits for the call to end, since package fmt would swallow it.
	stop *halt
}

// formatter is an operand that package fmt could not read for itself.
type formatter struct {
	*printing
	t *rtype
	v Value
}

// failure is an operand that %w can take.
type failure struct{ formatter }

func (failure) Error() string { return "" }

// operand returns a Go value that prints as an interface value does.
func (p *printing) operand(v Value, wrap bool) any {
	b, ok := v.Ref.(*boxed)
	if !ok {
		if wrap {
			return formatter{printing: p}
		}
		return nil
	}
	s := formatter{p, b.typ, b.value}
	switch plain := plainValue(b.typ, b.value); {
	case b.typ.kind == kindInterface:
		p.guess()
	case p.textMethod(b.typ, "Error") != nil:
		return failure{s}
	case plain != nil && !wrap && p.prog.SSA.MethodSets.MethodSet(b.typ.goType).Len() == 0:
		return plain
	}
	return s
}

// Format implements fmt.Formatter.
func (s formatter) Format(state fmt.State, verb rune) {
	if s.stop == nil {
		s.stop = s.attempt(func() { s.write(directive{state, verb}, 0, true) })
	}
}

// directive is a verb, with its flags and where it prints.
type directive struct {
	fmt.State
	verb rune
}

func (d directive) put(text string) { _, _ = io.WriteString(d, text) }

func (d directive) print(verb rune, v any) { d.put(fmt.Sprintf(fmt.FormatString(d, verb), v)) }

func (d directive) goSyntax() bool { return d.verb == 'v' && d.Flag('#') }

// write prints a value. Package fmt calls no methods below an unexported field.
func (s formatter) write(out directive, depth int, exported bool) {
	s.spend(10)
	part := func(t *rtype, v Value, exported bool) {
		formatter{s.printing, t, s.settle(v)}.write(out, depth+1, exported)
	}
	switch t := s.t; {
	case depth > maxDepth:
		panic(endless)
	case t == nil:
		out.print(cmp.Or(map[rune]rune{typeVerb: 'T'}[out.verb], out.verb), nil)
	case out.verb == typeVerb:
		s.trace.Guessed = s.trace.Guessed || !hasPlainName(t.goType)
		out.print('s', typeName(t.goType))
	case out.verb == pointerVerb:
		panic(refusal(reason.Address))
	case t.kind == kindInterface && s.v.Ref != nil:
		part(s.v.Ref.(*boxed).typ, s.v.Ref.(*boxed).value, exported)
	case t.kind != kindInterface && exported && s.byMethod(out):
	case plainValue(t, s.v) != nil:
		out.print(out.verb, plainValue(t, s.v))
	case out.goSyntax():
		s.guess()
	case t.kind == kindComplex:
		re, im := s.v.complexParts(t)
		if c := complex(re.float(), im.float()); t.inner.sort == term.Float32 {
			out.print(out.verb, complex64(c))
		} else {
			out.print(out.verb, c)
		}
	case t.kind == kindStruct:
		out.put("{")
		for i, f := range t.fields {
			declared := t.goType.Underlying().(*types.Struct).Field(i)
			if out.put(" "[:min(i, 1)]); out.verb == 'v' && out.Flag('+') {
				out.put(declared.Name() + ":")
			}
			part(f.typ, s.v.part(f), exported && declared.Exported())
		}
		out.put("}")
	case t.kind == kindArray || t.kind == kindSlice:
		s.writeList(out, func(v Value) { part(s.elem(t), v, exported) })
	case t.kind == kindMap:
		out.put("map[")
		for i, e := range s.sortedEntries() {
			out.put(" "[:min(i, 1)])
			part(s.key(t), e.key, exported)
			out.put(":")
			part(s.elem(t), e.value, exported)
		}
		out.put("]")
	case t.kind == kindInterface:
		out.put("<nil>")
	case s.v.Ref == nil:
		out.print(out.verb, (*int)(nil))
	case depth == 0 && t.kind == kindPointer && !isUnsafePointer(t.goType) && slices.Contains([]kind{kindStruct, kindArray, kindSlice, kindMap}, s.elem(t).kind):
		out.put("&")
		part(s.elem(t), s.load(s.elem(t), s.v), exported)
	default:
		panic(refusal(reason.Address))
	}
}

// hasPlainName reports whether the runtime names a type as go/types does.
func hasPlainName(t types.Type) bool {
	switch t := t.(type) {
	case *types.Pointer:
		return hasPlainName(t.Elem())
	case *types.Slice:
		return hasPlainName(t.Elem())
	case *types.Named:
		return t.TypeArgs().Len() == 0 && (t.Obj().Pkg() == nil || t.Obj().Pkg().Name() != "standin")
	case *types.Basic:
		return t.Name() != "byte" && t.Name() != "rune"
	}
	return false
}

func (s formatter) writeList(out directive, element func(Value)) {
	elem, elems := s.elem(s.t), []Value{}
	for i := range s.t.count {
		elems = append(elems, s.v.part(s.t.part(i)))
	}
	for i := 0; s.t.kind == kindSlice && i < s.v.int(); i++ {
		elems = append(elems, s.read(elem, s.v.window().array, s.v.window().offset+i*elem.size))
	}
	if s.spend(len(elems)); elem.sort == term.Uint8 && strings.ContainsRune("sqxX", out.verb) {
		out.print(out.verb, textOf(elems).bytes)
		return
	}
	out.put("[")
	for i, v := range elems {
		out.put(" "[:min(i, 1)])
		element(v)
	}
	out.put("]")
}

func (s formatter) sortedEntries() []entry {
	t := s.v.table()
	if t == nil {
		return nil
	}
	entries := slices.DeleteFunc(slices.Clone(t.entries), func(e entry) bool { return e.deleted })
	slices.SortFunc(entries, func(a, b entry) int {
		var before Value
		switch {
		case t.key.kind == kindString:
			before = s.compareStrings(border.Lt, a.key, b.key)
		case t.key.kind == kindScalar && t.key.sort.IsInteger():
			before = s.binary(term.Lt, t.key.sort, a.key, b.key)
		case t.key.sort == term.Bool && t.key.kind == kindScalar:
			before = b.key
		default:
			s.guess()
		}
		// No two keys are equal.
		if s.decide(Branch, before) {
			return -1
		}
		return 1
	})
	return entries
}

// byMethod prints a value by a method of its own, and reports whether it has one
// for the verb.
func (s formatter) byMethod(out directive) bool {
	var say func() Value
	method := cmp.Or(s.textMethod(s.t, "Error"), s.textMethod(s.t, "String"))
	if out.goSyntax() {
		method = s.textMethod(s.t, "GoString")
	}
	format := s.method(s.t, nil, "Format")
	formats := format != nil && isFormatter(format.ssa.Signature)
	switch {
	case formats:
		say = func() Value { return s.callFormat(format, out) }
	case method != nil && strings.ContainsRune("vsxXq", out.verb):
		say = func() Value { return s.call(method, []Value{s.v}, nil) }
	default:
		return false
	}
	said, verb := stringValue("<nil>"), out.verb
	panicked := s.catch(func() { said = say() }) != nil
	if panicked && (s.t.kind != kindPointer || s.v.Ref != nil) {
		s.halt(reason.PrintPanics)
	}
	if panicked || out.goSyntax() {
		verb = 's'
	}
	if s.ingredients = append(s.ingredients, s.stringArgument(said)); formats && !panicked {
		out.put(said.string())
	} else {
		out.print(verb, said.string())
	}
	return true
}

func (s formatter) callFormat(format *function, out directive) Value {
	given := func(n int, ok bool) Value {
		if !ok {
			n = -1
		}
		return intValue(n)
	}
	flags := slices.DeleteFunc([]byte("+-# 0"), func(flag byte) bool { return !out.Flag(int(flag)) })
	state := s.call(s.standIn("NewState"), []Value{stringValue(string(flags)), given(out.Width()), given(out.Precision())}, nil)
	s.call(format, []Value{s.v, state, intValue(int(out.verb))}, nil)
	return s.call(s.standIn("Written"), []Value{state}, nil)
}

func isFormatter(sig *types.Signature) bool {
	return sig.Params().Len() == 2 && types.TypeString(sig.Params().At(0).Type(), nil) == "fmt.State"
}

// textMethod returns a method that takes nothing and returns a string, or nil.
func (m *Machine) textMethod(t *rtype, name string) *function {
	if method := m.method(t, nil, name); method != nil {
		sig := method.ssa.Signature
		if sig.Params().Len() == 0 && sig.Results().Len() == 1 && types.Identical(sig.Results().At(0).Type(), types.Typ[types.String]) {
			return method
		}
	}
	return nil
}

func (m *Machine) guess() {
	m.trace.Guessed = true
	m.lose(reason.FormatsByReflection)
}
