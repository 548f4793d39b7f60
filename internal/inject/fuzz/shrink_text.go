package fuzz

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// plainChars stand for their classes, from the plainest.
const plainChars = "ab012A .-!\n\t" + plainRunes + "\x00"

// distinctChars begins the plainest texts in which no character may come twice.
const distinctChars = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.-"

// maxSpelled bounds the characters of one text that are tried one by one.
const maxSpelled = 64

func (d *shrinker) shrinkText(at int, toward *value.Value) {
	if d.put(at, value.Zero(d.changing)) {
		return
	}
	if n := len(d.textAt(at)); n > spelledRun && n <= len(distinctChars) && !d.repairing {
		_ = d.edit(at, 0, n, strings.Repeat("a", n)) || d.edit(at, 0, n, distinctChars[:n])
	}
	if toward != nil && !d.repairing {
		d.copyText(at, toward.Text)
	}
	d.eachChunk(at, func(v value.Value, from, to int) bool {
		// Repairs are costly, so only the ends get them.
		return (!d.repairing || from == 0 || to == len(v.Text)) && d.edit(at, from, to, "")
	})
	if d.repairing {
		return
	}
	d.eachChunk(at, func(v value.Value, from, to int) bool {
		n := to - from
		return n > 1 && (d.edit(at, from, to, strings.Repeat("a", n)) || d.edit(at, from, to, strings.Repeat("0", n)) ||
			n <= 4 && (d.edit(at, from, to, "a") || d.edit(at, from, to, "1")))
	})
	for from, tried := 0, 0; from < len(d.textAt(at)) && tried < maxSpelled && !d.exhausted(); tried++ {
		from = d.shrinkChar(at, from)
	}
}

func (d *shrinker) textAt(at int) string { return d.valueAt(at).Text }

// shrinkChar tries plainer characters at an index, and returns the next index to
// try. A long run is changed as one.
func (d *shrinker) shrinkChar(at, from int) (next int) {
	text := d.textAt(at)
	r, size := utf8.DecodeRuneInString(text[from:])
	old, count := text[from:from+size], 1
	for strings.HasPrefix(text[from+count*size:], old) {
		count++
	}
	if count <= spelledRun {
		count = 1
	}
	if count == 1 && d.leaveRun(at, from, from+size) {
		return from
	}
	candidates := append(strings.Split(plainChars, ""), string(unicode.ToLower(r)))
	if size == 1 {
		candidates = append(candidates, "\xff", "\x80", byteText(uint64(old[0]-1)), text[max(from-1, 0):from])
	} else {
		candidates = append(candidates, string(r&^0xfff), string(r&^0xff), string(r&^0xf), string(r-1))
	}
	cost, repeated := textCost(old), strings.Count(text, old) > count
	for _, char := range candidates {
		// A byte that is not UTF-8 alone may be so in its place, and a neighbour may join a run.
		if textCost(char) >= cost && len(text) <= spelledRun && d.toward == nil {
			continue
		}
		if repeated && d.replaceEverywhere(old, char) || d.edit(at, from, from+count*size, strings.Repeat(char, count)) {
			return from + count*len(char)
		}
	}
	return from + count*size
}

// leaveRun moves a character that splits a run to either end of it.
func (d *shrinker) leaveRun(at, from, to int) bool {
	text := d.textAt(at)
	if from == 0 || to == len(text) || text[from-1] != text[to] {
		return false
	}
	char, fill := text[from:to], text[to:to+1]
	start, end := len(strings.TrimRight(text[:from], fill)), len(text)-len(strings.TrimLeft(text[to:], fill))
	run := text[start:from] + text[to:end]
	return d.edit(at, start, end, run+char) || d.edit(at, start, end, char+run)
}

func (d *shrinker) replaceEverywhere(old, with string) bool {
	return d.changeTexts(func(text string) string { return strings.ReplaceAll(text, old, with) })
}

// changeTexts tries one change in every text that is not empty.
func (d *shrinker) changeTexts(change func(string) string) bool {
	return d.attempt(d.tree.withLeaves(func(_ *value.Shape, v value.Value) value.Value {
		if v.Text != "" {
			v.Text = change(v.Text)
		}
		return v
	}))
}

// edit replaces a part of a text. Failing that, it does so as well in the other
// texts that have the same part, since they may have to match.
func (d *shrinker) edit(at, from, to int, with string) bool {
	text := d.textAt(at)
	if to > len(text) || text[from:to] == with {
		return false
	}
	if d.put(at, value.Value{Text: text[:from] + with + text[to:]}) {
		return true
	}
	if d.repairing {
		return false
	}
	others, sameLength := 0, 0
	for i := range d.tree {
		if other := d.tree[i].Text; i != at && strings.Contains(other, text[from:to]) {
			others++
		} else if i != at && len(other) >= to && with == "" {
			sameLength++
		}
	}
	return others+sameLength > 0 && d.changeTexts(func(other string) string {
		if len(other) >= to && (others == 0 || other[from:to] == text[from:to]) {
			return other[:from] + with + other[to:]
		}
		return strings.Replace(other, text[from:to], with, 1)
	})
}

// copyText makes a text more like another: first by trying the other with one
// small change, then by taking over its bytes.
func (d *shrinker) copyText(at int, toward string) {
	d.varyText(at, toward)
	for {
		text := d.textAt(at)
		front, mine, theirs := differing(text, toward)
		if !d.takeBytes(at, front, mine, theirs) {
			return
		}
	}
}

// varyText tries the text to equal with one byte changed, added or deleted.
func (d *shrinker) varyText(at int, toward string) {
	text := d.textAt(at)
	try := func(from, to int, with string) { d.put(at, value.Value{Text: toward[:from] + with + toward[to:]}) }
	_, mine, _ := differing(text, toward)
	mine = mine[:min(len(mine), spelledRun)]
	for i := len(toward); i >= 0; i-- {
		if i > usualLength && i < len(toward)-usualLength {
			i = usualLength
		}
		for j := range len(mine) {
			try(i, i, mine[j:j+1])
		}
		if i == len(toward) {
			continue
		}
		try(i, i+1, "")
		try(i, i, toward[i:i+1])
		try(i, i+1, byteText(uint64(toward[i]+1)))
		try(i, i+1, byteText(uint64(toward[i]-1)))
		for j := range len(mine) {
			try(i, i+1, mine[j:j+1])
		}
	}
}

// takeBytes replaces some of mine, which begins at front, by some of theirs.
func (d *shrinker) takeBytes(at, front int, mine, theirs string) bool {
	end := front + len(mine)
	for n := len(theirs); n > 0; n = shorter(n) {
		head, tail, shared := theirs[:n], theirs[len(theirs)-n:], min(n, len(mine))
		if d.edit(at, front, front+shared, head) || d.edit(at, end-shared, end, tail) ||
			d.edit(at, front, front, head) || d.edit(at, end, end, tail) {
			return true
		}
	}
	for i := 0; i < min(len(mine), len(theirs), maxSpelled); i++ {
		if d.edit(at, front+i, front+i+1, theirs[i:i+1]) {
			return true
		}
	}
	return false
}
