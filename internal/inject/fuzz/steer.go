package fuzz

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// maxProbes lets a bisection cross most of a 64-bit range.
const maxProbes = 80

// steer changes one thing in an input so as to meet an aim.
func (h *fuzzer) steer(from *entry, a aim) {
	reach := findReach(from.reached, a.site.ID)
	residual, ok := a.residual(from.reached)
	if reach == nil || ok && residual == 0 {
		return
	}
	t := h.treeOf(from)
	if !ok || !h.oneIn(3) {
		if args := h.substitute(t, reach, a); args != nil {
			h.try(args, from)
			return
		}
	}
	k, turnable := h.dimension(t)
	if !ok || !turnable {
		return
	}
	s := solver{dimension: k, probes: maxProbes, probe: func(args []value.Value) (float64, bool) {
		return a.residual(h.try(args, from))
	}}
	delta := float64(h.sign())
	switch {
	case h.oneIn(2) && (k.last > maxText || math.Abs(residual) < usualText):
		delta *= residual
	case k.float != nil && floatAt(k.at) != 0:
		delta *= floatAt(k.at) / 8
	case h.oneIn(3):
		delta = math.Ldexp(delta, h.early(8))
	}
	s.solve(residual, delta)
}

// dimension picks something to move.
func (m *mutator) dimension(t tree) (dimension, bool) {
	at := m.find(t, func(s *value.Shape) bool { return isNumber(s) || isText(s) || s.Kind == value.Slice })
	if m.seeks && t.has(isSought) && m.oneIn(2) {
		// What a call finds has more bearing on its borders than how the script is put together.
		sought := m.find(t, isSought)
		if field := sought + 2 + m.IntN(len(t[sought].Elems)-1); field < len(t) && (isNumber(t[field].shape) || isText(t[field].shape)) {
			at = field
		}
	}
	p := &t[at]
	switch {
	case at == 0:
		return dimension{}, false
	case isNumber(p.shape):
		return numberDimension(t, at), true
	}
	index := m.IntN(max(length(p.shape, p.Value), 1))
	switch {
	case p.Text == "" || m.oneIn(3):
		return lengthDimension(t, at, index), true
	case isDigit(p.Text[index]) && !m.oneIn(3):
		return digitsDimension(t, at, index), true
	case p.Text[index] >= utf8.RuneSelf && m.oneIn(2):
		return runeDimension(t, at, index), true
	default:
		return byteDimension(t, at, index), true
	}
}

// substitute looks in the input for one of a comparison's operands, and puts
// there what would meet the aim. It returns nil if it finds neither.
func (m *mutator) substitute(t tree, r *border.Reach, a aim) []value.Value {
	left := a.site.ConstRight || !a.site.ConstLeft && m.oneIn(2)
	start := m.IntN(len(t))
	for i := range t {
		at := (start + i) % len(t)
		var v value.Value
		var found bool
		switch operands := a.site.Operands; {
		case operands.IsInteger() && left:
			v, found = m.swapInteger(&t[at], r.X, r.Y+uint64(int64(a.gap)))
		case operands.IsInteger():
			v, found = m.swapInteger(&t[at], r.Y, r.X-uint64(int64(a.gap)))
		case operands.IsFloat():
			v, found = swapFloat(&t[at], r, a, left)
		case operands == border.Strings && left:
			v, found = m.swapText(&t[at], r.TextX, r.TextY)
		case operands == border.Strings:
			v, found = m.swapText(&t[at], r.TextY, r.TextX)
		}
		if found && m.known != nil && m.oneIn(2) {
			return t.withEverywhere(at, v)
		} else if found {
			return t.with(at, v)
		}
	}
	return nil
}

// spellings are the ways in which a text may hold an integer.
var spellings = []func(uint64) string{
	byteText,
	runeText,
	decimalText,
	func(n uint64) string { return strconv.FormatInt(int64(n), 10) },
	func(n uint64) string { return strconv.FormatUint(n, 16) },
	func(n uint64) string { return string(binary.BigEndian.AppendUint16(nil, uint16(n))) },
	func(n uint64) string { return string(binary.LittleEndian.AppendUint16(nil, uint16(n))) },
	func(n uint64) string { return string(binary.BigEndian.AppendUint32(nil, uint32(n))) },
	func(n uint64) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) },
}

func (m *mutator) swapInteger(p *place, old, wanted uint64) (value.Value, bool) {
	switch s := p.shape; {
	case isInteger(s) && p.Bits == old:
		return ofInteger(s, wanted), true
	case isInteger(s):
		return ofInteger(s, -wanted), p.Bits == -old
	case s.Kind == value.Slice && old == uint64(len(p.Elems)) && wanted <= maxElems:
		return resized(s, p.Value, m.IntN(len(p.Elems)+1), int(wanted)), true
	case !isText(s):
		return value.Value{}, false
	case old == uint64(len(p.Text)) && wanted <= maxText && !m.oneIn(4):
		return resized(s, p.Value, m.IntN(len(p.Text)+1), int(wanted)), true
	}
	first := 0
	if old > math.MaxUint8 || wanted > math.MaxUint8 || m.oneIn(8) {
		first = 1 + m.early(len(spellings)-1)
	}
	for _, spell := range spellings[first:] {
		if v, found := m.swapText(p, spell(old), spell(wanted)); found {
			return v, true
		}
	}
	return value.Value{}, false
}

func swapFloat(p *place, r *border.Reach, a aim, left bool) (value.Value, bool) {
	old, other, gap := math.Float64frombits(r.X), math.Float64frombits(r.Y), a.gap
	if !left {
		old, other, gap = other, old, -gap
	}
	if p.shape.Kind != value.Float || math.Abs(p.Float64()) != math.Abs(old) {
		return value.Value{}, false
	}
	wanted := other + float64(gap*border.Unit(a.site.Operands, other))
	if p.Float64() != old {
		wanted = -wanted
	}
	return ofFloat(p.shape, wanted), true
}

// swapText replaces a random occurrence of old.
func (m *mutator) swapText(p *place, old, wanted string) (value.Value, bool) {
	if !isText(p.shape) {
		return value.Value{}, false
	}
	start := m.IntN(len(p.Text) + 1)
	at := strings.Index(p.Text[start:], old)
	if at >= 0 {
		at += start
	} else if at = strings.Index(p.Text, old); at < 0 {
		return value.Value{}, false
	}
	return ofText(p.Text[:at] + wanted + p.Text[at+len(old):]), true
}
