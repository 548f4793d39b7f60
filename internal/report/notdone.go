package report

import (
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// NotDone is a package of which a result says nothing, since it or another is broken.
type NotDone struct {
	Package string `json:"package"`
	Folder  string `json:"folder"`
	reason.Reason
	// Cause is the package at fault, where that is another.
	Cause string `json:"cause,omitempty"`
	// Message is what the compiler, or the tests, said.
	Message string `json:"message,omitempty"`
}

// eachOnce sorts packages and drops repeats. Shards repeat one that their own packages import.
func eachOnce(all []NotDone) []NotDone {
	slices.SortStableFunc(all, func(x, y NotDone) int { return strings.Compare(x.Package, y.Package) })
	return slices.CompactFunc(all, func(x, y NotDone) bool { return x.Package == y.Package })
}

// Warnings words the packages for standard error: those at fault, and then the rest by their reasons.
func Warnings(packages []NotDone) (warnings []string) {
	var reasons []string
	names := map[string][]string{}
	for _, pkg := range packages {
		why := pkg.Reason.Text()
		switch {
		case pkg.Cause == "":
			warnings = append(warnings, pkg.Package+" "+why+":\n"+pkg.Message)
			continue
		case names[why] == nil:
			reasons = append(reasons, why)
		}
		names[why] = append(names[why], pkg.Package)
	}
	for _, why := range reasons {
		subject := map[bool]string{false: "it", true: "each"}[len(names[why]) > 1]
		warnings = append(warnings, "not done, since "+subject+" "+why+": "+strings.Join(names[why], ", "))
	}
	return warnings
}
