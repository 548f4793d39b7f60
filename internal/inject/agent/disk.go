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
// the run left, or may have: a real disk would have taken an unsure one another way.
func (s *subject) noteDisk(mutant border.Mutant) (left bool) {
	if !disk.InUse() {
		return false
	}
	report := disk.Last()
	if report != (disk.Report{}) {
		s.end = value.Stopped
	}
	if s.outside == "" && mutant == (border.Mutant{}) && isCodesOwn(report.Outside, s.given) {
		s.outside = filepath.ToSlash(report.Outside)
		if strings.HasPrefix(report.Outside, os.TempDir()) {
			s.outside = "the system's temporary folder"
		}
	}
	return report != disk.Report{}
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
		others := onOtherDisks(target, &verdict)
		verdict.Elsewhere, verdict.ByDisk = append(verdict.Elsewhere, others...), len(others) > 0
	}
	return verdict
}

// onOtherDisks returns the outcomes that a call has where the things that no test can count on are
// otherwise. It drops the catches that do not hold there too.
func onOtherDisks(target *fuzz.Target, verdict *fuzz.Verdict) (others []value.Outcome) {
	defer disk.Vary(0)
	var mutants []border.Mutant
	for _, caught := range verdict.Caught {
		mutants = append(mutants, caught.Mutant)
	}
	for variant := 1; variant < disk.Variants; variant++ {
		disk.Vary(variant)
		other := target.Screen(verdict.Args, mutants)
		verdict.Caught = slices.DeleteFunc(verdict.Caught, func(caught fuzz.Catch) bool { return other.Catch(caught.Mutant) == nil })
		if !reflect.DeepEqual(other.Outcome, verdict.Outcome) {
			others = append(others, other.Outcome)
		}
	}
	return others
}

// strays reports whether a smallest shift of any border that a call meets could take it to an effect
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
