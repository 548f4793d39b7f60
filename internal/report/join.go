package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Join adds the others, which are results of the same command, to the first. The order
// of its lists then depends only on what is in them, however the work was divided.
func Join(first Analysis, others ...Analysis) error {
	for _, other := range others {
		if err := first.absorb(other); err != nil {
			return err
		}
		first.Made().NotDone = append(first.Made().NotDone, other.Made().NotDone...)
		first.Made().absorbUnfinished(other.Made().Unfinished)
	}
	first.Made().NotDone = eachOnce(first.Made().NotDone)
	first.sort()
	return nil
}

// Place is a position, taken apart.
type Place struct {
	File         string
	Line, Column int
}

// PlaceOf reads file:line:column. Anything else is taken for a file.
func PlaceOf(position string) Place {
	rest, numbers := position, [2]int{}
	for i := range numbers {
		at := strings.LastIndexByte(rest, ':')
		n, err := strconv.Atoi(rest[at+1:])
		if at < 0 || err != nil {
			return Place{File: position}
		}
		rest, numbers[i] = rest[:at], n
	}
	return Place{rest, numbers[1], numbers[0]}
}

func comparePositions(a, b string) int {
	x, y := PlaceOf(a), PlaceOf(b)
	return cmp.Or(strings.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column))
}

// function is what a command says of one.
type function interface{ entry() Entry }

func (e Entry) entry() Entry { return e }

func entriesOf[F function](functions []F) (entries []Entry) {
	for _, f := range functions {
		entries = append(entries, f.entry())
	}
	return entries
}

func sortFunctions[F function](functions []F) {
	slices.SortStableFunc(functions, func(a, b F) int {
		x, y := a.entry(), b.entry()
		return cmp.Or(strings.Compare(x.Package, y.Package), comparePositions(x.Position, y.Position))
	})
}

func sortFiles(files []File) {
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}

// Entries implements Analysis.
func (g *Gen) Entries() []Entry { return entriesOf(g.Functions) }

func (g *Gen) absorb(other Analysis) error {
	o := other.(*Gen)
	g.Functions, g.Files, g.Stale = append(g.Functions, o.Functions...), append(g.Files, o.Files...), append(g.Stale, o.Stale...)
	g.Passed, g.OldTests = g.Passed+o.Passed, append(g.OldTests, o.OldTests...)
	return nil
}

func (g *Gen) sort() {
	sortFunctions(g.Functions)
	sortFiles(g.Files)
	slices.SortStableFunc(g.OldTests, func(a, b OldTest) int { return comparePositions(a.Position, b.Position) })
	slices.SortStableFunc(g.Stale, func(a, b Staleness) int { return comparePositions(a.Position, b.Position) })
}

// Entries implements Analysis.
func (c *Check) Entries() []Entry { return entriesOf(c.Functions) }

func (c *Check) absorb(other Analysis) error {
	o := other.(*Check)
	c.Functions, c.Accepted = append(c.Functions, o.Functions...), c.Accepted+o.Accepted
	return nil
}

func (c *Check) sort() { sortFunctions(c.Functions) }

// Entries implements Analysis.
func (a *Audit) Entries() []Entry { return entriesOf(a.Functions) }

// Found implements Analysis. A shard leaves --min to the merge, since its own score
// says little of the whole, unless every shift has to be caught. A run that was cut short has no
// score to hold to it.
func (a *Audit) Found() bool {
	return a.Score.Percent < a.Min && (a.Shard == Shard{} || a.Min == 100) && a.Unfinished == nil
}

func (a *Audit) absorb(other Analysis) error {
	o := other.(*Audit)
	for _, f := range o.Functions {
		a.Add(f)
	}
	a.Flaky, a.Files, a.Min, a.Quick = append(a.Flaky, o.Flaky...), append(a.Files, o.Files...), max(a.Min, o.Min), a.Quick || o.Quick
	return nil
}

func (a *Audit) sort() {
	sortFunctions(a.Functions)
	sortFiles(a.Files)
	if s := &a.Score; (a.Unfinished != nil || len(a.NotDone) > 0) && s.Caught == 0 {
		s.Percent = 0
	}
	slices.SortStableFunc(a.Flaky, func(x, y Test) int { return strings.Compare(x.Package, y.Package) })
}

// Entries implements Analysis.
func (d *Diff) Entries() []Entry { return entriesOf(d.Functions) }

func (d *Diff) absorb(other Analysis) error {
	o := other.(*Diff)
	if d.Base != o.Base {
		return fmt.Errorf("one result compares with %s and another with %s", d.Base, o.Base)
	}
	d.Functions, d.Hunks, d.Files = append(d.Functions, o.Functions...), append(d.Hunks, o.Hunks...), append(d.Files, o.Files...)
	d.Unasked += o.Unasked
	return nil
}

func (d *Diff) sort() {
	sortFunctions(d.Functions)
	sortFiles(d.Files)
	slices.SortStableFunc(d.Hunks, func(a, b HunkVerdict) int { return comparePositions(a.Position, b.Position) })
}

// Entries implements Analysis.
func (r *Paths) Entries() []Entry { return entriesOf(r.Functions) }

// Found implements Analysis.
func (r *Paths) Found() bool { return false }

func (r *Paths) absorb(other Analysis) error {
	o := other.(*Paths)
	if r.Strategy != o.Strategy {
		return fmt.Errorf("one result has the strategy %s and another %s", r.Strategy, o.Strategy)
	}
	r.Functions = append(r.Functions, o.Functions...)
	return nil
}

func (r *Paths) sort() { sortFunctions(r.Functions) }
