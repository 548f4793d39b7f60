package literal

import (
	"go/constant"
	"go/types"
	"math/bits"
	"regexp"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// enum holds the constants of one type, by value.
type enum map[enumKey]*types.Const

type enumKey struct {
	bits uint64
	text string
}

// secondName matches a constant that is likely to stand for another.
var secondName = regexp.MustCompile(`(?i)default|first|last|min|max|begin|start`)

func (s *Scope) enumOf(t types.Type) enum {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil || isDuration(t) {
		return nil
	}
	if s.enums[named] != nil {
		return s.enums[named]
	}
	e := enum{}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		c, ok := scope.Lookup(name).(*types.Const)
		if !ok || !s.visible(c) || !types.Identical(c.Type(), named) {
			continue
		}
		var key enumKey
		switch c.Val().Kind() {
		case constant.String:
			key.text = constant.StringVal(c.Val())
		case constant.Int:
			key.bits = integerBits(c.Val())
		default:
			continue
		}
		if first := e[key]; first == nil || secondName.MatchString(first.Name()) && !secondName.MatchString(name) {
			e[key] = c
		}
	}
	s.enums[named] = e
	return e
}

func integerBits(c constant.Value) uint64 {
	if signed, exact := constant.Int64Val(c); exact {
		return uint64(signed)
	}
	unsigned, _ := constant.Uint64Val(c)
	return unsigned
}

// enumerator writes a value by the constants of its type, or returns "".
//
// A number is named only as one of a series. A lone constant is more likely a
// limit, and a row that named it would move with it and so miss the change.
func (s *Scope) enumerator(t types.Type, shape *value.Shape, v value.Value) string {
	if shape.Kind != value.Int && shape.Kind != value.Uint && shape.Kind != value.String {
		return ""
	}
	e := s.enumOf(t)
	has := func(n uint64) bool { return e[enumKey{bits: n}] != nil }
	c, n := e[enumKey{v.Bits, v.Text}], v.Bits
	if c != nil && (shape.Kind == value.String || has(n-1) || has(n+1)) {
		return s.object(c)
	}
	isFlags := has(1) && has(2) && has(4) && (!has(3) || has(8) && !has(5))
	if !isFlags {
		return ""
	}
	if c != nil {
		return s.object(c)
	}
	var flags []*types.Const
	for ; n != 0; n &= n - 1 {
		flag := e[enumKey{bits: 1 << bits.TrailingZeros64(n)}]
		if flag == nil {
			return ""
		}
		flags = append(flags, flag)
	}
	names := make([]string, len(flags))
	for i, flag := range flags {
		names[i] = s.object(flag)
	}
	return strings.Join(names, " | ")
}
