package compare

import (
	"go/constant"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// maxLiteralBases bounds the inputs that a literal is put in, and maxLiteralInputs all that are made.
const maxLiteralBases, maxLiteralInputs = 4, 400

// withLiterals returns inputs that have a literal of the changed lines in one place. An entry of
// a table is no border, and the solver may never get as far as the comparison with it.
func (c *comparison) withLiterals(s *search) (inputs [][]value.Value) {
	params := &value.Shape{Kind: value.Struct, Parts: c.Mapping.Signature.Params, Len: len(c.Mapping.Signature.Params)}
	var bases [][]value.Value
	for _, agreeing := range unit.Spread(s.agreeing, maxLiteralBases) {
		bases = append(bases, agreeing.args)
	}
	bases = append(bases, unit.Spread(s.unfollowed, maxLiteralBases)...)
	seen := map[string]bool{}
	for _, literal := range changedLiterals(c.Hunks) {
		// The numbers of a story also pick its steps.
		if c.playsSteps() && literal.Kind() != constant.String {
			continue
		}
		for _, base := range bases {
			for _, v := range placed(params, value.Value{Elems: base}, literal) {
				if key := value.Key(v); !seen[key] && len(inputs) < maxLiteralInputs {
					seen[key], inputs = true, append(inputs, v.Elems)
				}
			}
		}
	}
	return inputs
}

// changedLiterals returns the literals of some hunks, first those that only one version has.
func changedLiterals(hunks []*impact.Hunk) []constant.Value {
	var changed, kept []constant.Value
	for _, h := range hunks {
		sides := [2][]constant.Value{literalsIn(h.Text[impact.Old]), literalsIn(h.Text[impact.New])}
		for side, literals := range sides {
			other := map[string]bool{}
			for _, literal := range sides[1-side] {
				other[literal.ExactString()] = true
			}
			for _, literal := range literals {
				if other[literal.ExactString()] {
					kept = append(kept, literal)
				} else {
					changed = append(changed, literal)
				}
			}
		}
	}
	all := slices.Concat(changed, kept)
	return all[:min(len(all), maxLiteralInputs)]
}

func literalsIn(lines []string) (literals []constant.Value) {
	var s scanner.Scanner
	source := []byte(strings.Join(lines, "\n"))
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for last := token.ILLEGAL; last != token.EOF; {
		_, tok, text := s.Scan()
		if tok.IsLiteral() && tok != token.IDENT {
			literal := constant.MakeFromLiteral(text, tok, 0)
			if literals = append(literals, literal); last == token.SUB && tok != token.STRING {
				literals = append(literals, constant.UnaryOp(token.SUB, literal, 0))
			}
			if tok == token.CHAR && literal.Kind() == constant.Int {
				char, _ := constant.Int64Val(literal)
				literals = append(literals, constant.MakeString(string(rune(char))))
			}
		}
		last = tok
	}
	return literals
}

// placed returns a copy of a value for each place in it that can hold a literal.
func placed(shape *value.Shape, v value.Value, literal constant.Value) (all []value.Value) {
	if leaf, ok := leafOf(shape, literal); ok {
		return []value.Value{leaf}
	}
	// A map's keys must stay distinct, and the parts of a described value mean something else.
	if shape.Kind == value.Map || shape.Described() {
		return nil
	}
	for i, elem := range v.Elems {
		for _, changed := range placed(shape.At(i), elem, literal) {
			elems := slices.Clone(v.Elems)
			elems[i] = changed
			all = append(all, value.Value{Elems: elems})
		}
	}
	return all
}

func leafOf(shape *value.Shape, literal constant.Value) (v value.Value, ok bool) {
	switch number := literal.Kind() == constant.Int || literal.Kind() == constant.Float; {
	case shape.Described():
	case literal.Kind() == constant.String && (shape.Kind == value.String || shape.Kind == value.Bytes):
		return value.Value{Text: constant.StringVal(literal)}, true
	case number && shape.Kind == value.Float:
		f, _ := constant.Float64Val(literal)
		if shape.Bits == 32 {
			f = float64(float32(f))
		}
		return value.OfFloat(f), true
	case literal.Kind() == constant.Int && (shape.Kind == value.Int || shape.Kind == value.Uint):
		n, exact := constant.Int64Val(literal)
		return value.Value{Bits: input.SortOf(shape).Wrap(uint64(n))}, exact && (!shape.Limited || shape.Min <= n && n <= shape.Max)
	}
	return v, false
}
