package gen

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/successor"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// Leftovers proposes to remove the generated files in the folders that no longer have any source,
// and so are no packages. It must come after those that their tests have moved to. It keeps those
// that wait for a package that is not done.
func Leftovers(dir string, patterns []string, notDone []report.NotDone, opts Options) *Proposal {
	short := func(path string) string { return strings.TrimPrefix(path, dir+string(filepath.Separator)) }
	isWaiting := func(o successor.Orphan) bool {
		return o.Unparsed != "" || slices.ContainsFunc(notDone, func(pkg report.NotDone) bool {
			if filepath.IsAbs(pkg.Folder) {
				return waitsFor(o, pkg.Folder)
			}
			return waitsFor(o, filepath.Join(dir, pkg.Folder))
		})
	}
	proposal := &Proposal{Report: report.NewGen()}
	orphans := slices.DeleteFunc(slices.Clone(opts.Orphans.Around(dir)), func(o successor.Orphan) bool {
		_, isMet := get(opts.FileStates, &opts.met, place{o.File, o.Name})
		return !o.IsDeserted || isWaiting(o) || !isMet && !slices.ContainsFunc(patterns, func(pattern string) bool { return o.IsUnder(dir, pattern) })
	})
	var paths []string
	for _, o := range orphans {
		file, _ := testfile.Read(o.File) // It has been read before.
		if file == nil {
			continue
		}
		at := slices.IndexFunc(file.Tests, func(test testfile.Stored) bool { return test.Name == o.Name })
		if _, isMet := get(opts.FileStates, &opts.met, place{o.File, o.Name}); !isMet && at >= 0 {
			fate := report.OldTest{Position: short(file.Tests[at].Position()), Name: o.Name, Fate: report.Deleted}
			if o.To != "" {
				fate.Fate, fate.Reason, fate.Rows = report.Lost, whyOutOfReach(o, short), rowNames(&file.Tests[at])
			}
			if proposal.Report.OldTests = append(proposal.Report.OldTests, fate); o.To != "" && !opts.Accept {
				opts.hold(o.File)
			}
		}
		paths = append(paths, o.File)
	}
	for _, path := range slices.Compact(paths) {
		file, _ := testfile.Read(path) // Likewise.
		isLeftOut := func(o successor.Orphan) bool { return o.File == path && !slices.Contains(orphans, o) }
		if file != nil && !opts.isHeld(path) && !slices.ContainsFunc(opts.Orphans.Around(dir), isLeftOut) {
			proposal.Edits = append(proposal.Edits, Edit{Path: path, Name: short(path), BackUp: opts.whyCopied(path, file)})
		}
	}
	proposal.Edits = append(proposal.Edits, lastShared(proposal.Edits, short)...)
	return proposal
}
