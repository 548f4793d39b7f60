package agent

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/disk"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// noteDisk stops a run that left its folder, or whose outcome the disk is unsure of. It reports whether
// the run left.
func (s *subject) noteDisk(mutant border.Mutant) (left bool) {
	if !disk.InUse() {
		return false
	}
	report := disk.Last()
	if report != (disk.Report{}) {
		s.end = value.Stopped
	}
	if s.outside == "" && mutant == (border.Mutant{}) && isCodesOwn(report.Outside, s.given) {
		s.outside = filepath.ToSlash(strings.Replace(report.Outside, os.TempDir(), "$TMPDIR", 1))
	}
	return report.Outside != ""
}

// isCodesOwn reports whether a path that leads outside is one that the search did not make up. A single
// name at the root most likely follows a folder that was left empty.
func isCodesOwn(path string, args []value.Value) bool {
	return path != "" && strings.LastIndexAny(path, `/\`) != 0 && !slices.ContainsFunc(args, func(v value.Value) bool {
		return strings.IndexAny(v.Text, `/\`) == 0 || strings.Contains(v.Text, "..") || strings.Index(v.Text, ":") == 1 ||
			strings.Contains(v.Text, path) || !isCodesOwn(path, v.Elems)
	})
}

// onDisk adds to the verdict on a story with a folder, and on request tries that on other disks.
func onDisk(target *fuzz.Target, verdict fuzz.Verdict, varies bool) fuzz.Verdict {
	if !disk.InUse() || !verdict.Outcome.Assertable() {
		return verdict
	}
	if verdict.Strays = strays(target, &verdict); varies {
		verdict.Elsewhere = append(verdict.Elsewhere, onOtherDisks(target, &verdict)...)
	}
	return verdict
}

// onOtherDisks returns the outcomes that a call has where the things that no test can count on are otherwise.
func onOtherDisks(target *fuzz.Target, verdict *fuzz.Verdict) (others []value.Outcome) {
	defer disk.Vary(0)
	for variant := 1; variant < disk.Variants; variant++ {
		disk.Vary(variant)
		if outcome := target.Judge(verdict.Args, nil).Outcome; !reflect.DeepEqual(outcome, verdict.Outcome) {
			others = append(others, outcome)
		}
	}
	return others
}

// strays reports whether a smallest shift of any border that a call meets would take it to an effect
// that its test does not supply. The test would have that effect on the day that the shift is made.
func strays(target *fuzz.Target, verdict *fuzz.Verdict) bool {
	for i := range verdict.Reached {
		reach := &verdict.Reached[i]
		site := &target.Sites[reach.Site]
		for _, shift := range site.Shifts() {
			if _, infects := reach.Infects(site, shift); infects && target.Subject.Run(verdict.Args, shift, fuzz.RowFuel).Strays {
				return true
			}
		}
	}
	return false
}
