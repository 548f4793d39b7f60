package impact

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Span is the lines of a file from First to Last. It is empty, before First, if Last is less.
type Span struct {
	File        string
	First, Last int
}

// Holds reports whether a position is in the span.
func (s Span) Holds(at token.Position) bool {
	return at.Filename == s.File && s.First <= at.Line && at.Line <= s.Last
}

// Hunk is a run of changed lines in one declaration. Its fields are by Side.
type Hunk struct {
	Key   Key
	Spans [2]Span
	Text  [2][]string
	// Whole marks a declaration that only one version has.
	Whole bool
	// Effect holds the lines at which it takes effect: its own in a function, and for anything
	// else the lines that use it. Around is the function that it is in, if any.
	Effect [2][]Span
	Around [2]Span
}

// Hunks returns those that some declarations reach, in the order of the new version.
func (c *Change) Hunks(from ...Key) []*Hunk { return c.hunksIn(c.Reach(from...)) }

// OwnHunks returns those in a declaration itself.
func (c *Change) OwnHunks(key Key) []*Hunk { return c.hunksIn(map[Key]bool{key: true}) }

func (c *Change) hunksIn(keys map[Key]bool) (hunks []*Hunk) {
	for key := range keys {
		hunks = append(hunks, c.hunks[key]...)
	}
	slices.SortFunc(hunks, func(a, b *Hunk) int {
		x, y := a.Place(), b.Place()
		return cmp.Or(strings.Compare(x.File, y.File), x.First-y.First, x.Last-y.Last, a.Spans[Old].First-b.Spans[Old].First)
	})
	return slices.Compact(hunks)
}

// Place returns the hunk's lines in the new version, or in the old one if its declaration is gone.
func (h *Hunk) Place() Span { return cmp.Or(h.Spans[New], h.Spans[Old]) }

func (c *Change) cutHunks() {
	// The constants of one group share their hunks.
	cut := map[[2]ast.Node][]*Hunk{}
	for _, key := range sortedKeys(c.edited) {
		var defs [2][]definition
		for side, d := range c.declarations(key) {
			if d != nil {
				defs[side] = d.defs
			}
		}
		for i := range max(len(defs[Old]), len(defs[New])) {
			var pair [2]definition
			for side := range pair {
				if i < len(defs[side]) {
					pair[side] = defs[side][i]
				}
			}
			nodes := [2]ast.Node{pair[Old].node, pair[New].node}
			if cut[nodes] == nil {
				cut[nodes] = hunksOf(key, pair)
			}
			c.hunks[key] = append(c.hunks[key], cut[nodes]...)
		}
	}
	c.findEffects()
}

func hunksOf(key Key, pair [2]definition) (hunks []*Hunk) {
	var (
		spans, around [2]Span
		lines         [2][]string
	)
	for side, def := range pair {
		if def.node != nil {
			spans[side], lines[side] = def.span(), def.lines()
		}
		if def.kind == token.FUNC {
			around[side] = spans[side]
		}
	}
	if pair[Old].node == nil || pair[New].node == nil {
		hunks = []*Hunk{{Spans: spans, Text: lines, Whole: true}}
	} else {
		hunks = withCode(finestRuns(spans, lines))
	}
	for _, h := range hunks {
		h.Key, h.Around = key, around
		for side := range h.Effect {
			if around[side].File != "" {
				h.Effect[side] = []Span{h.Spans[side]}
			}
		}
	}
	return hunks
}

// findEffects gives the hunks of constants, variables and types the lines that use them.
func (c *Change) findEffects() {
	for user := range c.affected {
		for used := range c.uses[user] {
			for _, h := range c.hunks[used] {
				for side, d := range c.declarations(user) {
					if h.Around == [2]Span{} && d != nil {
						h.Effect[side] = append(h.Effect[side], d.mentioning(used.Name)...)
					}
				}
			}
		}
	}
}

func (d *declaration) mentioning(name string) (lines []Span) {
	for _, def := range d.defs {
		for node := range ast.Preorder(def.node) {
			if ident, ok := node.(*ast.Ident); ok && ident.Name == name && def.kind == token.FUNC {
				line := def.file.position(ident.Pos()).Line
				lines = append(lines, Span{def.file.path, line, line})
			}
		}
	}
	return lines
}
