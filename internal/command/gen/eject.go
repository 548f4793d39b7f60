package gen

import (
	"fmt"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// ejectedRows returns the rows in the user's own files that can still be read, and that hold.
func (p *plan) ejectedRows(t *target, j *pin.Job) (rows []*pin.Row) {
	for _, stored := range p.ejected[t.Name] {
		if t.Operations != nil && stored.IsStory() {
			for _, story := range readStories(j, stored) {
				// What the user has rewritten counts for nothing.
				if story.Err == nil {
					rows = append(rows, j.Judge(story.Args))
				}
			}
		} else if t.Operations == nil {
			table, _ := stored.Rows(j.Object, &j.Signature)
			for _, row := range table {
				if row.Err != nil {
					continue
				}
				if r := j.Judge(row.Args); row.Holds(&r.Outcome) {
					rows = append(rows, r)
				}
			}
		}
	}
	for _, r := range rows {
		r.Ejected = true
	}
	return slices.DeleteFunc(rows, func(r *pin.Row) bool { return !j.Trusts(r) })
}

// eject gives the user the test that was asked for. It comes before the generated file
// loses that test, so that an interruption loses nothing.
func (p *plan) eject() error {
	for _, t := range p.targets {
		if p.Eject == "" || !t.settled || !p.NamesUnit(t.Func) {
			continue
		}
		if t.test == nil {
			return fmt.Errorf("--eject %s: it has no generated row to move", p.Eject)
		}
		path, err := testfile.Give(testfile.Spec{Package: p.pkg, Source: t.File, Tests: []testfile.Entry{t.entry()}}, p.userTests)
		if err != nil {
			return err
		}
		if t.test, t.merged = nil, nil; path != "" {
			p.files, p.userTests = append(p.files, report.File{Path: p.Short(path), Action: report.Written}), append(p.userTests, path)
		}
	}
	return nil
}
