package scope

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Folder returns a package's folder for people: relative to Dir if it lies within.
func (s *Scope) Folder(dir string) string {
	return filepath.Clean(s.Short(dir + string(filepath.Separator)))
}

// LeaveOut reports at once that some packages are not done. It keeps to those of this shard, and
// those that they are left out for.
func (s *Scope) LeaveOut(broken []load.BrokenPackage) {
	var notDone []report.NotDone
	for _, pkg := range broken {
		isCause := slices.ContainsFunc(broken, func(other load.BrokenPackage) bool { return other.Cause == pkg.Path && s.InShard(other.Path) })
		if isCause || s.InShard(pkg.Path) {
			message := strings.ReplaceAll(pkg.Message, s.Dir+string(filepath.Separator), "")
			notDone = append(notDone, report.NotDone{Package: pkg.Path, Folder: s.Folder(pkg.Dir), Reason: pkg.Reason, Cause: pkg.Cause, Message: message})
		}
	}
	if len(notDone) == 0 {
		return
	}
	for _, warning := range report.Warnings(notDone) {
		s.Progress.Warn(warning)
	}
	s.Omit(notDone)
}
