package partition

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
	"github.com/fencepost-go/fencepost/internal/symbolic/way"
)

// Paths that part on lengths, or inside helpers, are listed as formulas up to maxInlined. If they
// are only the first rounds of a loop over elements, that is up to maxUnrolled.
const maxInlined, maxUnrolled = 24, 8

// Table is a function as people read it. For arithmetic, each path is a row. The paths of other
// functions part on things that their source never names, so their rows quote that source.
type Table struct {
	Rows []Row
	// AsWritten says that the rows quote the source, and so may name its local variables.
	AsWritten bool
	// Partial and Rounds are as in a Partition, but of these rows.
	Partial reason.Reason
	Rounds  int
	// Untaken are the sides of the function's conditions for which no input is known.
	Untaken []way.Side

	// rowOf gives the index of each path's row, or -1.
	rowOf []int
}

// Row is a line of a Table.
type Row struct {
	Tested
	// Args are those of its example.
	Args []value.Value
	// The rest is for a row that quotes the source. Brief, Either and End are as in a way.Row.
	Brief  string
	Either []string
	End    token.Pos
	// Outcome is what the compiled code gives for the example. It is empty unless that is what the row foretells.
	Outcome string
	// Ways are those that share the row, if there are several.
	Ways []Way
}

// Way is one of several in a Row.
type Way struct {
	Domain string
	Args   []value.Value
}

// Leads are what a search for the rows of a table starts from.
type Leads struct {
	Inputs [][]value.Value
	Hints  fuzz.Hints
}

// Tabulate returns the function's decision table, with a plan's borders. Points are the inputs
// that test them. Later pictures are numbered by its rows.
func (p *Partition) Tabulate(plan []Tested, points [][]value.Value, leads Leads) *Table {
	if !p.needsQuoting() {
		p.table = p.formulaTable(plan)
		return p.table
	}
	s := p.newSurvey()
	leads.Inputs = slices.Concat(points, leads.Inputs)
	s.search(leads)
	if p.table = s.table(s.plainRows()); len(p.table.Rows) == 0 {
		p.table = p.formulaTable(plan)
		return p.table
	}
	s.confirm(p.table)
	s.addBorders(p.table, points)
	return p.table
}

// tabulated returns the table, or if none was asked for, one of just the paths that are listed.
func (p *Partition) tabulated() *Table {
	if p.table == nil && p.needsQuoting() {
		s := p.newSurvey()
		p.table = s.table(s.rows())
	}
	if p.table == nil || len(p.table.Rows) == 0 {
		plan := make([]Tested, len(p.Paths))
		for i, path := range p.Paths {
			plan[i].Path = path
		}
		p.table = p.formulaTable(plan)
	}
	return p.table
}

func (p *Partition) formulaTable(plan []Tested) *Table {
	t := &Table{Partial: p.Partial, Rounds: p.Rounds}
	for i, path := range plan {
		t.Rows, t.rowOf = append(t.Rows, Row{Tested: path, Args: p.Args(path.Example)}), append(t.rowOf, i)
	}
	return t
}

// needsQuoting reports whether formulas would show the insides of something that the function only uses.
func (p *Partition) needsQuoting() bool {
	name := load.NameOf(p.Body)
	var inHelper, onLength bool
	for _, path := range p.Paths {
		vars := term.Vars(conditions(path.steps)...)
		if slices.ContainsFunc(vars, p.printer.IsOpaque) || slices.ContainsFunc(path.trace.Decisions, interp.Decision.IsForeign) {
			return true
		}
		inHelper = inHelper || slices.ContainsFunc(path.steps, func(s step) bool { return s.site != nil && s.site.Func != name })
		onLength = onLength || slices.ContainsFunc(vars, input.IsLength)
	}
	takesText := slices.ContainsFunc(p.Signature.Params, func(s value.Shape) bool { return s.Has(value.String, value.Bytes) })
	switch {
	case inHelper && onLength, (inHelper || onLength) && len(p.Paths) > maxInlined:
		return true
	case p.Partial != reason.None && (takesText || onLength && len(p.Paths) > maxUnrolled):
		return true
	}
	return slices.ContainsFunc(p.Machine.Program().Body(p.Body), func(block *ssa.BasicBlock) bool { return slices.ContainsFunc(block.Instrs, hidesChoices) })
}

// hidesChoices reports whether an instruction decodes UTF-8 or searches a map.
func hidesChoices(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Next:
		return true
	case *ssa.Lookup:
		_, isMap := instr.X.Type().Underlying().(*types.Map)
		return isMap
	}
	return false
}

// table has no borders yet, and its examples are not confirmed.
func (s *survey) table(rows []way.Row) *Table {
	t := &Table{AsWritten: true, Partial: s.Partial, Untaken: s.chart.Untaken(s.ways)}
	if t.Partial.Is(reason.FewRounds) {
		// The search for ways follows a loop as far as it can.
		t.Partial = reason.TooManyPaths
	}
	for _, found := range s.found {
		found.row = -1
	}
	for i, r := range rows {
		row := Row{Args: s.plainest(r).args, Brief: r.Brief, Either: r.Either, End: r.End}
		row.Path = &Path{Domain: r.Domain, Computation: Computation{Text: r.Gives}}
		for _, w := range r.Ways {
			if s.found[w.Key].row = i; len(r.Ways) > 1 {
				row.Ways = append(row.Ways, Way{s.chart.Domain(w), s.found[w.Key].args})
			}
		}
		t.Rows = append(t.Rows, row)
	}
	for _, found := range s.ofPaths {
		t.rowOf = append(t.rowOf, found.rowOrNone())
	}
	return t
}
