package models

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

func (c Case) Searches() string {
	s, t, b := []byte(c.S), []byte(c.T), choose[byte](c.A, 'a', '1', 0xff)
	// A direct call would be a border, which the interpreter decides itself.
	compareStrings, compareBytes := choose(c.A, strings.Compare), choose(c.A, bytes.Compare)
	return say(strings.IndexByte(c.S, b), bytes.IndexByte(s, b), strings.Count(c.S, "a"), bytes.Count(s, []byte{b}), compareStrings(c.S, c.T),
		compareBytes(s, t), strings.Index(c.S+c.T, c.T), bytes.Index(s, t), bytes.Repeat(s, 2), strings.Clone(c.S)) + say(strings.Cut(c.S, c.T))
}

func (c Case) Builds() string {
	var b strings.Builder
	b.Grow(len(c.T))
	if c.A%2 == 0 {
		b.WriteString(c.S)
	}
	copied := b
	drop := func(r rune) rune {
		if r == 'a' {
			return -1
		}
		return unicode.ToUpper(r)
	}
	return each(
		func() any { return say(copied.WriteString(c.T)) },
		func() any { copied.Reset(); copied.WriteByte('x'); return copied.String() },
		func() any { b.Grow(int(c.B % 5)); return b.String() },
		func() any { return strings.Map(drop, c.S+c.T) + strings.ToValidUTF8(c.S+c.T, "") },
	)
}

func (c Case) UnprovedBuilderCapacity() string {
	var b strings.Builder
	b.Grow(20 + len(c.S))
	return say(b.Cap())
}

func (c Case) UnprovedBufferCapacity() string {
	var b bytes.Buffer
	b.Grow(100 + len(c.S))
	return say(b.Available())
}

func (c Case) UnprovedForkedAppend() string {
	shared := append([]int64(nil), 1, 2, 3, 4, 5)
	first, second := append(shared, c.A), append(shared, c.B)
	return say(first, second)
}

func (c Case) Converts() string {
	base := int(uint64(c.B)%35 + 2)
	return say(strconv.Itoa(int(c.A)), strconv.Quote(c.S), strconv.FormatInt(c.A, base), strconv.FormatUint(uint64(c.A), base),
		strconv.FormatFloat(c.X, choose[byte](c.A, 'e', 'f', 'g', 'x', '?'), int(c.B%9), choose(c.B, 32, 64)))
}

type code int

func (c code) String() string { return "code " + strconv.Itoa(int(c)) }

func (c Case) Formats() string {
	var b bytes.Buffer
	format := "%" + choose(c.A, "", "+", "-8", "08", " ", ".2") + choose(c.B, "v", "d", "x", "s", "q", "w")
	operand := choose[any](c.A/7, c.A, c.S, c.X, code(c.B), []byte(c.T), errors.New(c.T), []code{1}, struct{ N, n code }{1, 2})
	n, _ := fmt.Fprintf(&b, format, operand)
	fmt.Fprint(&b, c.S, c.A, c.B)
	fmt.Fprintln(&b, c.S, code(c.A))
	return say(n, b.String(), fmt.Sprintf(format, operand), fmt.Sprint(operand, c.A), fmt.Appendf(nil, format, operand))
}

func (c Case) Scans() string {
	var n int8
	var word string
	var f float64
	count, err := fmt.Sscan(strconv.Itoa(int(c.A%100))+" "+c.S, &n, &word)
	return say(count, err, n, word) + say(fmt.Sscanf("1.5:"+c.T, "%g:%s", &f, &word)) + say(f, word)
}

func (c Case) Queries() string {
	values, err := url.ParseQuery(c.S + "=1&b=" + c.T)
	return say(values["b"], err)
}
