package goenv

import (
	"go/version"
	"slices"
	"strings"
)

// knownReleases are those whose runtime and linker are as the joint link and the scheduler take them to be.
var knownReleases = []string{"go1.26", "go1.27"}

// IsKnown reports whether the go command is of such a release.
func (e *Env) IsKnown() bool {
	release, _, _ := strings.Cut(e.Version, " ")
	return slices.Contains(knownReleases, version.Lang(release))
}
