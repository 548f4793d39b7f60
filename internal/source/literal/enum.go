package literal

import (
	"cmp"
	"go/constant"
	"go/types"
	"maps"
	"math/bits"
	"regexp"
	"slices"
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
	if ok && s.enums[named] == nil {
		s.enums[named] = constantsOf(named, s.visible)
	}
	return s.enums[named]
}

func constantsOf(named *types.Named, visible func(types.Object) bool) enum {
	if named.Obj().Pkg() == nil || isDuration(named) {
		return nil
	}
	e := enum{}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		c, ok := scope.Lookup(name).(*types.Const)
		if !ok || !visible(c) || !types.Identical(c.Type(), named) {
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
	return e
}

func (e enum) has(n uint64) bool { return e[enumKey{bits: n}] != nil }

func (e enum) isFlags() bool {
	return e.has(1) && e.has(2) && e.has(4) && (!e.has(3) || e.has(8) && !e.has(5))
}

// Enumeration returns the constants of a type that a test in pkg can name, from the least, if
// they are a series, flags or several texts. Of flags it also returns the union.
func Enumeration(t types.Type, pkg *types.Package) (constants []value.Value, flags uint64) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return nil, 0
	}
	e := constantsOf(named, func(c types.Object) bool { return c.Exported() || c.Pkg() == pkg })
	isSeries := false
	for _, key := range slices.SortedFunc(maps.Keys(e), func(a, b enumKey) int {
		return cmp.Or(cmp.Compare(a.bits, b.bits), cmp.Compare(a.text, b.text))
	}) {
		constants, flags = append(constants, value.Value{Bits: key.bits, Text: key.text}), flags|key.bits
		isSeries = isSeries || e.has(key.bits+1) || key.text != "" && len(e) > 1
	}
	switch {
	case e.isFlags():
		return constants, flags
	case isSeries:
		return constants, 0
	}
	return nil, 0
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
	c, n := e[enumKey{v.Bits, v.Text}], v.Bits
	if c != nil && (shape.Kind == value.String || e.has(n-1) || e.has(n+1)) {
		return s.object(c)
	}
	if !e.isFlags() {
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
