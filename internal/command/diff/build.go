package diff

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

var (
	buildKinds    = map[impact.BuildKind]report.Kind{impact.Module: report.ModuleEntry, impact.Setting: report.SettingEntry, impact.File: report.FileEntry}
	buildVerdicts = map[impact.State]report.DiffVerdict{impact.Changed: report.Unproved, impact.Added: report.OnlyNew, impact.Removed: report.OnlyOld}
)

// pickBuild adds the changes to modules, settings and files that are not compiled here.
func (r *session) pickBuild() {
	for _, b := range r.Plan.Build {
		sub := r.addFile(b.Package, b.Name, b.Path, b.Line, impact.Key{})
		if sub == nil {
			continue
		}
		if sub.Kind, sub.Verdict = buildKinds[b.Kind], buildVerdicts[b.State]; b.State == impact.Harmless {
			sub.same("it "+b.Reason.Text(), b.Bounds)
		} else {
			sub.Stop(report.Skipped, b.Reason)
		}
	}
	if r.change == nil {
		return
	}
	for _, file := range r.change.LeftOut() {
		if sub := r.addFile(file.Package, "", file.Path, 1, file.Key); sub != nil {
			sub.Kind = report.FileEntry
			sub.unknown(report.Skipped, reason.OtherBuildUses.Of(file.Uses))
		}
	}
}

// addFile adds an entry at a line of a file. It returns nil if --func asks for others.
func (r *session) addFile(pkgPath, name, path string, line int, key impact.Key) *subject {
	short := r.Short(path)
	if relative, err := filepath.Rel(r.Dir, path); err == nil {
		short = relative
	}
	entry := report.Entry{Package: pkgPath, Name: cmp.Or(name, filepath.ToSlash(short)), Position: fmt.Sprintf("%s:%d:1", short, line)}
	if !r.Names(entry.Name) {
		r.passOver(pkgPath)
		return nil
	}
	return r.add(entry, key)
}
