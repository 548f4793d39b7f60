package html

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/render/text"
	"github.com/fencepost-go/fencepost/internal/report"
)

func each[T any](functions []T, describe func(T) *item) (items []*item) {
	for _, f := range functions {
		items = append(items, describe(f))
	}
	return items
}

func itemsOf(result report.Analysis) (command string, items []*item) {
	switch r := result.(type) {
	case *report.Gen:
		return "gen", each(r.Functions, generated)
	case *report.Check:
		return "check", each(r.Functions, checked)
	case *report.Paths:
		return "paths", each(r.Functions, explained)
	case *report.Audit:
		return "audit", each(r.Functions, audited)
	case *report.Diff:
		return "diff", each(r.Functions, compared)
	}
	return "", nil
}

func modelItemsOf(result modelreport.Result) (command string, items []*item, err error) {
	switch r := result.(type) {
	case *modelreport.Model:
		return "model", modelItems(r.Model), nil
	case *modelreport.Eval:
		return "model eval", evalItems(r), nil
	case *modelreport.Test:
		return "model test", testItems(r), nil
	}
	return "", nil, fmt.Errorf("there is no page for a %T", result)
}

func newItem(e report.Entry) *item {
	it := &item{Package: e.Package, Name: e.Name, Position: e.Position, Verdict: string(e.Status)}
	if e.Reason != reason.None {
		it.Notes = append(it.Notes, fmt.Sprintf("%s: %s %s.", strings.ToUpper(string(e.Status[:1]))+string(e.Status[1:]), e.Name, e.Reason.Text()))
	}
	if e.Hint != "" {
		it.Notes = append(it.Notes, e.Hint)
	}
	it.Tone = map[report.Status]Tone{report.Error: bad, report.Skipped: unsure}[e.Status]
	if e.IsUnfinished() {
		it.Tone = unsure
	}
	if p := e.Picture; p != nil {
		it.Paths, it.OldPaths, it.Rows = p.Paths, p.OldPaths, p.Rows
		for _, m := range p.Maps {
			it.Maps = append(it.Maps, drawMap(m, p))
		}
	}
	return it
}

func (it *item) add(m *mark) {
	if it.Marks, it.Tone = append(it.Marks, m), max(it.Tone, m.Tone); m.Tone >= unsure {
		it.Faults++
	}
}

func (it *item) addBorders(borders []report.Border) {
	pinned := 0
	for _, b := range borders {
		m := &mark{Position: b.Position, Text: b.Text, Verdict: string(b.Verdict), Tone: bad, Slack: drawSlack(b.Slack)}
		switch b.Verdict {
		case report.Pinned:
			m.Tone, pinned = good, pinned+1
		case report.Unreachable, report.Undecided, report.Unpinned:
			m.Tone = unsure
		}
		for _, s := range b.Shifts {
			note := fmt.Sprintf("The shift to %s is %s", s.To, s.Result)
			if s.Test != "" {
				note += " by " + s.Test
			} else if s.Reason != reason.None {
				note += ", since " + s.Reason.Text()
			}
			if m.Notes = append(m.Notes, note+"."); s.Call == nil {
				continue
			}
			call := labelledCall{"Missing row", *s.Call}
			if s.Result == report.Caught {
				call.Label = "Row"
			}
			if !slices.ContainsFunc(m.Calls, func(known labelledCall) bool { return fmt.Sprint(known) == fmt.Sprint(call) }) {
				m.Calls = append(m.Calls, call)
			}
		}
		if b.ShiftError != nil {
			m.Notes = append(m.Notes, "Shift error "+text.ShiftError(*b.ShiftError)+".")
		}
		it.add(m)
	}
	if len(borders) > 0 {
		it.Verdict = fmt.Sprintf("%d of %d pinned", pinned, len(borders))
	} else if it.Verdict == string(report.Partial) {
		it.Tone = max(it.Tone, unsure)
	}
}

func (it *item) addFindings(findings []report.Finding) {
	for _, f := range findings {
		it.add(&mark{Position: f.Position, Text: f.Message, Verdict: f.Kind, Tone: bad, Calls: []labelledCall{{"Witness", report.Call{Witness: f.Witness}}}})
	}
	if len(findings) > 0 {
		it.Verdict = reason.Count(len(findings), "finding")
	}
}

func generated(f report.Generated) *item {
	it := newItem(f.Entry)
	it.addBorders(f.Comparisons)
	it.addFindings(f.Findings)
	for _, c := range f.Changes {
		it.add(&mark{
			Text: c.Row, Verdict: "changed", Tone: bad, Notes: []string{"The test expects " + c.Old + "."},
			Calls: []labelledCall{{"Now", report.Call{Witness: c.Witness, Outcome: c.New}}},
		})
		it.Verdict = reason.Count(len(f.Changes), "changed row")
	}
	return it
}

func checked(f report.Checked) *item {
	it := newItem(f.Entry)
	if it.addFindings(f.Findings); len(f.Findings) == 0 && f.Status == report.Complete {
		it.Tone, it.Verdict = good, "no finding"
	} else {
		it.Tone = max(it.Tone, unsure)
	}
	return it
}

func explained(f report.Explained) *item {
	it := newItem(f.Entry)
	it.addBorders(f.Comparisons)
	if it.Paths == nil {
		for _, path := range f.Paths {
			it.Paths = append(it.Paths, report.PathText{Domain: path.Domain, Computation: path.Computation})
		}
	}
	for i, path := range f.Paths {
		for _, b := range path.Borders {
			at := slices.IndexFunc(it.Marks, func(m *mark) bool { return m.Position == b.Position })
			if at >= 0 && b.Closed && b.Volume != nil {
				it.Marks[at].Notes = append(it.Marks[at].Notes, fmt.Sprintf("On path %d the shift error is %s.", i+1, text.ShiftError(b.ShiftError)))
			}
		}
	}
	for _, c := range f.Constants {
		m := &mark{Position: c.Position, Text: c.Text, Verdict: "unreachable", Tone: bad}
		if c.Always != nil {
			m.Verdict = fmt.Sprint("always ", *c.Always)
		}
		it.Marks = slices.DeleteFunc(it.Marks, func(known *mark) bool { return known.Position == m.Position && known.Text == m.Text })
		it.add(m)
		it.Verdict = reason.Count(len(f.Constants), "fixed comparison")
	}
	return it
}

func audited(f report.Audited) *item {
	it := newItem(f.Entry)
	it.addBorders(f.Comparisons)
	for _, path := range f.Unentered {
		it.add(&mark{Text: path.Domain, Verdict: "no test enters this path", Tone: unsure, Calls: []labelledCall{{"Missing row", path.Call}}})
	}
	return it
}

func compared(f report.Compared) *item {
	it := newItem(f.Entry)
	it.Verdict, it.Differences = string(f.Verdict), f.Differences
	it.Tone = max(it.Tone, map[report.DiffVerdict]Tone{report.Same: good, report.Different: bad, report.Unproved: unsure}[f.Verdict])
	if f.LeftOut {
		it.Verdict = "not examined"
	}
	if f.Proof != "" {
		it.Notes = append(it.Notes, "It is the same: "+f.Proof+".")
	}
	if len(f.Bounds) > 0 {
		it.Notes = append(it.Notes, "That holds for "+strings.Join(f.Bounds, ", and ")+".")
	}
	if len(f.Tried) > 0 {
		it.Notes = append(it.Notes, "Tried: "+strings.Join(f.Tried, "; ")+".")
	}
	if f.Signature != nil {
		it.Notes = append(it.Notes, "It was "+f.Signature.Old+", and is "+f.Signature.New+".")
	}
	for _, d := range f.Differences {
		where := "some inputs"
		if f.Kind != "" && len(d.Arguments) == 0 {
			where = "the " + string(f.Kind)
		}
		it.add(&mark{
			Position: d.Position, Text: cmp.Or(d.Condition, where), Verdict: string(d.Kind) + " error", Tone: bad,
			Calls: []labelledCall{{"Old", report.Call{Witness: d.Witness, Outcome: d.Old}}, {"New", report.Call{Witness: d.Witness, Outcome: d.New}}},
		})
	}
	return it
}
