package gen

import (
	"fmt"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// ejectedRows returns the rows in the user's own files that can still be read, and are not seen to fail.
func (p *plan) ejectedRows(t *target, j *pin.Job) (rows []*pin.Row) {
	for _, stored := range p.ejected[t.Name] {
		if !t.Unit.Reads(stored) {
			continue
		}
		read := t.Unit.Read(&j.Signature, stored, p.today)
		for place, row := range read.Rows {
			if row.Err != nil {
				continue
			}
			if r := j.Chooser.Row(row.Args); (row.Expectation == nil || row.Holds(&r.Outcome)) && j.Executor.Trusts(r.Case) {
				if read.Review != nil {
					r = j.Chooser.Narrowed(r, read.Review(place, r.Case).Caught)
				}
				r.Ejected, rows = true, append(rows, r)
			}
		}
	}
	return rows
}

// eject gives the user the test that was asked for. It comes before the generated file
// loses that test, so that an interruption loses nothing.
func (p *plan) eject() error {
	for _, t := range p.targets {
		if p.Eject == "" || !t.settled || !p.NamesUnit(t.Unit) {
			continue
		}
		if t.test == nil {
			return fmt.Errorf("--eject %s: it has no generated row to move", p.Eject)
		}
		paths, err := testfile.WriteOwned(testfile.Spec{Package: p.pkg, Source: t.File, Tests: []testfile.Entry{t.entry()}}, p.userTests)
		if err != nil {
			return err
		}
		t.test, t.merged = nil, nil
		for _, path := range paths {
			p.files, p.userTests = append(p.files, report.File{Path: p.Short(path), Action: report.Written}), append(p.userTests, path)
			p.today.Declared = load.DeclaredNames(p.userTests)
		}
	}
	return nil
}
