package impact

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"maps"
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

// Hunks returns the hunks of some declarations, in the order of the new version.
func (c *Change) Hunks(keys map[Key]bool) (hunks []*Hunk) {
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
	for _, key := range slices.SortedFunc(maps.Keys(c.edited), func(a, b Key) int { return strings.Compare(a.Name, b.Name) }) {
		var pieces [2][]sketch
		for side, decls := range c.decls {
			if decls[key] != nil {
				pieces[side] = decls[key].pieces
			}
		}
		for i := range max(len(pieces[Old]), len(pieces[New])) {
			var pair [2]sketch
			for side := range pair {
				if i < len(pieces[side]) {
					pair[side] = pieces[side][i]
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

// lines returns the whole lines that a declaration is on.
func (s sketch) lines() (Span, []string) {
	if s.node == nil {
		return Span{}, nil
	}
	span := Span{s.file.path, s.file.line(s.node.Pos()), s.file.line(s.node.End())}
	from, to := s.file.offset(s.node.Pos()), s.file.offset(s.node.End())
	from = bytes.LastIndexByte(s.file.content[:from], '\n') + 1
	rest, _, _ := bytes.Cut(s.file.content[to:], []byte("\n"))
	return span, strings.Split(strings.ReplaceAll(string(s.file.content[from:to+len(rest)]), "\r", ""), "\n")
}

func hunksOf(key Key, pair [2]sketch) (hunks []*Hunk) {
	var (
		spans, around [2]Span
		lines         [2][]string
	)
	for side, s := range pair {
		if spans[side], lines[side] = s.lines(); s.kind == token.FUNC {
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
				for side, decls := range c.decls {
					if h.Around == [2]Span{} && decls[user] != nil {
						h.Effect[side] = append(h.Effect[side], decls[user].mentioning(used.Name)...)
					}
				}
			}
		}
	}
}

func (d *declaration) mentioning(name string) (lines []Span) {
	for _, s := range d.pieces {
		for node := range ast.Preorder(s.node) {
			if ident, ok := node.(*ast.Ident); ok && ident.Name == name && s.kind == token.FUNC {
				lines = append(lines, Span{s.file.path, s.file.line(ident.Pos()), s.file.line(ident.Pos())})
			}
		}
	}
	return lines
}
