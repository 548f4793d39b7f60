package blast

import (
	"math/bits"
	"slices"
)

// word is the bits of a value, the least significant first.
type word []lit

func (w word) top() lit { return w[len(w)-1] }

// build returns a word with the given bits.
func (c *circuit) build(width int, bit func(i int) lit) word {
	w := make(word, width)
	for i := range w {
		w[i] = bit(i)
	}
	c.Spend(3 + width)
	return w
}

func constantBit(v uint64, i int) lit {
	if v>>i&1 == 1 {
		return yes
	}
	return no
}

func (c *circuit) constant(width int, v uint64) word {
	return c.build(width, func(i int) lit { return constantBit(v, i) })
}

// resize cuts a word, or pads it with a bit.
func (c *circuit) resize(w word, width int, padding lit) word {
	return c.build(width, func(i int) lit {
		if i < len(w) {
			return w[i]
		}
		return padding
	})
}

func (c *circuit) zip(x, y word, gate func(a, b lit) lit) word {
	return c.build(len(x), func(i int) lit { return gate(x[i], y[i]) })
}

func (c *circuit) flipIf(condition lit, x word) word {
	return c.build(len(x), func(i int) lit { return c.xor(condition, x[i]) })
}

func (c *circuit) choose(condition lit, x, y word) word {
	return c.build(len(x), func(i int) lit { return c.mux(condition, x[i], y[i]) })
}

func (c *circuit) anySet(w word) lit {
	c.Spend(1)
	switch len(w) {
	case 0:
		return no
	case 1:
		return w[0]
	}
	return c.or(c.anySet(w[:len(w)/2]), c.anySet(w[len(w)/2:]))
}

func (c *circuit) equal(x, y word) lit { return c.anySet(c.zip(x, y, c.xor)).Not() }

// below compares as unsigned numbers.
func (c *circuit) below(x, y word) lit {
	less := no
	for i := range x {
		less = c.majority(x[i].Not(), y[i], less)
	}
	c.Spend(len(x))
	return less
}

func (c *circuit) add(x, y word, carry lit) word {
	c.Spend(2 * len(x))
	return c.build(len(x), func(i int) lit {
		sum := c.xor(c.xor(x[i], y[i]), carry)
		carry = c.majority(x[i], y[i], carry)
		return sum
	})
}

func (c *circuit) subtract(x, y word) word { return c.add(x, c.flipIf(yes, y), yes) }

func (c *circuit) negateIf(condition lit, x word) word {
	return c.add(c.flipIf(condition, x), c.constant(len(x), 0), condition)
}

// rows counts the partial products that multiplying by w takes.
func (c *circuit) rows(w word) (count int) {
	for _, l := range w {
		switch c.sat.Simplify(l) {
		case no:
		case yes:
			count++
		default:
			count += 3
		}
	}
	return count
}

func (c *circuit) multiply(x, y word) word {
	if c.rows(x) < c.rows(y) {
		x, y = y, x
	}
	if len(y) > 2 && y.top() == yes && y[len(y)-2] == yes && y[len(y)-3] == yes {
		// A small negative factor has few bits set once it is negated.
		return c.negateIf(yes, c.sumRows(x, c.negateIf(yes, y)))
	}
	return c.sumRows(x, y)
}

func (c *circuit) sumRows(x, y word) word {
	product := c.constant(len(x), 0)
	for shift, l := range y {
		if c.sat.Simplify(l) != no {
			row := c.build(len(x)-shift, func(i int) lit { return c.and(l, x[i]) })
			copy(product[shift:], c.add(product[shift:], row, no))
		}
	}
	return product
}

// divide is unsigned long division, with x/0 = 0 and x%0 = x. The running
// remainder is only as wide as the divisor, which keeps a small constant cheap.
func (c *circuit) divide(x, y word) (quotient, remainder word) {
	width := len(y)
	for width > 0 && c.sat.Simplify(y[width-1]) == no {
		width--
	}
	divisor, nonzero := c.resize(y, width+1, no), c.anySet(y)
	quotient, remainder = make(word, len(x)), c.constant(width, 0)
	for i, l := range slices.Backward(x) {
		shifted := append(word{l}, remainder...)
		fits := c.below(shifted, divisor).Not()
		quotient[i] = c.and(nonzero, fits)
		remainder = c.choose(fits, c.subtract(shifted[:width], divisor), shifted)
	}
	return quotient, c.choose(nonzero, c.resize(remainder, len(x), no), x)
}

// shift moves bits by count in a direction, which is 1 for right and -1 for left.
func (c *circuit) shift(x, count word, direction int, padding lit) word {
	stages := min(len(count), bits.Len(uint(len(x)-1)))
	for stage, l := range count[:stages] {
		x = c.build(len(x), func(i int) lit {
			if from := i + direction<<stage; from >= 0 && from < len(x) {
				return c.mux(l, x[from], x[i])
			}
			return c.mux(l, padding, x[i])
		})
	}
	return c.choose(c.anySet(count[stages:]), c.resize(nil, len(x), padding), x)
}

// lookUp reads a table at an unsigned index, and gives 0 past its end.
func (c *circuit) lookUp(values []uint64, index word, width int) word {
	switch {
	case len(values) == 0:
		return c.constant(width, 0)
	case len(index) == 0:
		return c.constant(width, values[0])
	}
	if needed := bits.Len(uint(len(values) - 1)); len(index) > needed {
		return c.choose(c.anySet(index[needed:]), c.constant(width, 0), c.lookUp(values, index[:needed], width))
	}
	rest := index[:len(index)-1]
	lower, upper := values[:1<<len(rest)], values[1<<len(rest):]
	switch c.sat.Simplify(index.top()) {
	case yes:
		return c.lookUp(upper, rest, width)
	case no:
		return c.lookUp(lower, rest, width)
	}
	return c.choose(index.top(), c.lookUp(upper, rest, width), c.lookUp(lower, rest, width))
}
