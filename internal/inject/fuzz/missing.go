package fuzz

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// A call may look for something by a name that it works out, as it does a file. No random text would
// be that name. So a run says what it missed, and the script is then given a Sought value with that name.

// maxSupplied bounds the things that a seed is given in turn.
const maxSupplied = 3

// examineSeed examines it, and then again with each thing that it misses.
func (h *fuzzer) examineSeed(args []value.Value) {
	if h.examine(args, RowFuel); h.opened == nil && h.seeks && newTree(h.shape, args, usualLength).has(isSought) {
		h.opened = h.trial.keep()
	}
	for round := 0; round < maxSupplied && len(h.trial.missing) > 0; round++ {
		from := h.trial.keep()
		h.peers, h.donor = h.treeOf(from), h.treeOf(from)
		if args = h.supply(&h.shape.Parts[0], from.args[0], from.missing[min(round/2, len(from.missing)-1)]); args == nil {
			return
		}
		h.examine(args, RowFuel)
	}
}

// supply returns a script with something that it missed, or nil. That goes in a list which some step
// has, or else in a step of its own, mostly the first.
func (m *mutator) supply(s *value.Shape, script value.Value, missed string) []value.Value {
	name, step := m.nameFor(missed), s.At(0)
	isList := func(s *value.Shape) bool { return s.Kind == value.Slice && s.At(0).Sought }
	ops := slices.DeleteFunc(operations(step, func(value.Link) bool { return true }), func(op int) bool {
		return !step.At(step.Uses[op][len(step.Uses[op])-1]).Sought
	})
	if at := m.find(m.peers, isList); at > 0 && (len(ops) == 0 || m.oneIn(2)) {
		list := m.peers[at]
		thing := value.Zero(list.shape.At(0))
		if len(list.Elems) > 0 {
			thing = pick(m, list.Elems)
		}
		return m.peers.with(at, value.Value{Elems: append(slices.Clip(list.Elems), withElem(list.shape.At(0), thing, 0, ofText(name)))})
	} else if len(ops) == 0 {
		return nil
	}
	op, at := pick(m, ops), 0
	field := step.Uses[op][len(step.Uses[op])-1]
	added := m.plainStep(step, op, script.Elems)
	if len(m.known[op]) > 0 {
		added = pick(m, m.known[op])
	}
	if m.oneIn(8) {
		at = m.IntN(len(script.Elems) + 1)
	}
	added = withElem(step, added, field, withElem(step.At(field), added.Elems[field], 0, ofText(name)))
	return []value.Value{{Elems: slices.Insert(slices.Clone(script.Elems), at, added)}}
}

func isSought(s *value.Shape) bool { return s.Sought }

func (t tree) has(suits func(*value.Shape) bool) bool {
	return slices.ContainsFunc(t, func(p place) bool { return suits(p.shape) })
}

// refill changes what a Sought value holds, and not its name. Its second field is a text, which often
// has lines of the code's own words and marks.
func (m *mutator) refill(t tree, at int) []value.Value {
	s, v := t[at].shape, t[at].Value
	if field := 1 + m.IntN(len(v.Elems)-1); m.oneIn(2) {
		return t.with(at, withElem(s, v, field, m.mutate(s.At(field), v.Elems[field])))
	} else if m.oneIn(3) {
		return t.with(at, withElem(s, v, 1, m.mutate(s.At(1), v.Elems[1])))
	}
	mark := hint(m, m.words.Strings)
	if n := hint(m, m.words.Ints); ' ' <= n && n <= '~' && (mark == "" || m.oneIn(2)) {
		mark = byteText(uint64(n))
	}
	line := pick(m, []string{"", "a", "a", hint(m, m.words.Strings)}) + mark + pick(m, []string{"", "1", "1", "b"}) + "\n"
	return t.with(at, withElem(s, v, 1, ofText(pick(m, []string{"", v.Elems[1].Text})+line)))
}

// stemAt returns where the last element of a name begins.
func stemAt(name string) int { return strings.LastIndex(name, "/") + 1 }

// stemlessCost is for a name that has nothing left but its extension.
func stemlessCost(s *value.Shape, v value.Value) int {
	if s.Sought && strings.HasPrefix(v.Elems[0].Text[stemAt(v.Elems[0].Text):], ".") {
		return madeUpText
	}
	return 0
}

// conformNames gives such a name a stem. For any other text it tries each sample together with the
// names that have that text in them, since the code may make one from the other.
func (d *shrinker) conformNames(at int) {
	if d.gone(at) || d.repairing || !d.tree.has(isSought) {
		return
	}
	if v := d.tree[at].Value; stemlessCost(d.changing, v) > 0 {
		name := v.Elems[0].Text
		d.put(at, withElem(d.changing, v, 0, ofText(name[:stemAt(name)]+"a"+name[stemAt(name):])))
	}
	for i, sample := range d.normAt(at).Samples {
		if i == maxEdited || d.gone(at) || d.changing.Kind != value.String || d.tree[d.tree[at].parent].shape.Sought {
			return
		}
		old, renamed := d.tree[at].Text, newTree(d.shape, d.tree.with(at, sample), math.MaxInt)
		for j := range renamed {
			if renamed[j].shape.Sought {
				name := renamed[j+1].Text
				from := stemAt(name)
				if old != "" && !strings.Contains(name[from:], old) {
					from = 0
				}
				renamed = newTree(d.shape, renamed.with(j+1, ofText(name[:from]+strings.Replace(name[from:], old, sample.Text, 1))), math.MaxInt)
			}
		}
		d.attempt(renamed[0].Elems)
	}
}

// nameFor returns a name for what was missed. A place that ends in a slash gets something in it, named
// with the code's own words.
func (m *mutator) nameFor(missed string) string {
	if !strings.HasSuffix(missed, "/") {
		if m.oneIn(10) {
			return missed + "/"
		}
		return missed
	}
	if missed = strings.TrimLeft(missed, "./"); missed != "" && m.oneIn(4) {
		return missed
	}
	if m.oneIn(6) {
		missed += "sub/"
	}
	var starts, ends []string
	for _, word := range m.words.Strings {
		if strings.HasPrefix(word, ".") {
			ends = append(ends, word)
		} else if !strings.ContainsAny(word, " :/\n") && len(word) < usualText {
			starts = append(starts, word)
		}
	}
	digit := strconv.Itoa(1 + m.IntN(9))
	name := pick(m, []string{"a", "b", digit, hint(m, starts), hint(m, starts) + digit, hint(m, starts) + hint(m, starts)})
	// A layout is a date itself, but one far from those that a story has.
	day := pick(m, [][2]string{{"2023-12-25", "20231225"}, {"1999-12-25", "19991225"}})
	name = strings.NewReplacer("2006-01-02", day[0], "20060102", day[1]).Replace(name)
	if name = fillVerbs(name, digit); !strings.Contains(name, ".") && !m.oneIn(4) {
		name += hint(m, ends)
	}
	return missed + name
}

// fillVerbs puts a digit in place of each star of a glob and each verb of a format, at that verb's width.
func fillVerbs(name, digit string) string {
	before, verb, isFormat := strings.Cut(strings.ReplaceAll(name, "*", digit), "%")
	rest := strings.TrimLeft(verb, "0123456789")
	if !isFormat || rest == "" {
		return before
	}
	width, _ := strconv.Atoi(verb[:len(verb)-len(rest)]) // It is 0 where the verb has none.
	return before + strings.Repeat("0", min(max(width-1, 0), usualText)) + digit + fillVerbs(rest[1:], digit)
}
