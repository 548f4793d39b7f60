package impact

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// noteForeign notes the packages whose assembly or C has changed. Headers may lie in a folder below.
func (p *Plan) noteForeign() {
	owners := map[string]*packages.Package{}
	for pkg := range packages.Postorder(p.roots) {
		owners[pkg.Dir] = pkg
	}
	for _, path := range slices.Sorted(maps.Keys(p.Overlay)) {
		dir := filepath.Dir(path)
		for isForeignSource(path) && owners[dir] == nil && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
		pkg, why := owners[dir], reason.NotGo
		switch {
		case pkg == nil || pkg.Module == nil:
			continue
		case slices.Contains(pkg.GoFiles, path):
			if old := parse(p.Overlay, path); old == nil || old.preamble() == parse(nil, path).preamble() {
				continue
			}
			why = reason.OtherPreamble
		case !isForeignSource(path), dir != filepath.Dir(path) && len(pkg.OtherFiles) == 0 && !holdsAny(pkg, []string{`"C"`}):
			continue
		}
		if p.folder(dir).foreign = true; pkg.Module.Main {
			p.noteFile(pkg.PkgPath, path, why)
		}
	}
}

func (p *Plan) noteFile(pkgPath, path string, why reason.Reason) {
	p.Build = append(p.Build, BuildChange{
		Kind: File, Package: pkgPath, Path: path, Line: 1, State: presence(p.Overlay[path] != nil, exists(path)), Reason: why,
	})
}

// noteLeftOut mentions the changed Go files that only other builds compile. Before holds the old
// packages that a change reaches.
func (p *Plan) noteLeftOut(cfg load.Config, before []*packages.Package) {
	var built [2]map[string]bool
	paths := map[string]string{}
	for side, listed := range [][]*packages.Package{before, p.roots} {
		built[side] = map[string]bool{}
		for pkg := range packages.Postorder(listed) {
			if paths[pkg.Dir] = ""; isOwn(pkg) {
				paths[pkg.Dir] = pkg.PkgPath
			}
			for _, file := range pkg.GoFiles {
				built[side][file] = true
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(p.Overlay)) {
		pkgPath, known := paths[filepath.Dir(file)]
		if !known {
			pkgPath = matched(cfg, p.roots[0].Module, filepath.Dir(file))
		}
		if pkgPath == "" || !isSource(file) || isHidden(filepath.Base(file)) {
			continue
		}
		old, now := parse(p.Overlay, file), parse(nil, file)
		switch {
		case old.code() == now.code():
		case now != nil && !built[New][file], now == nil && !built[Old][file] && (len(before) > 0 || !known):
			p.noteFile(pkgPath, file, reason.OtherBuildChanged)
		case old != nil && now != nil && old.constraint() != now.constraint():
			p.noteFile(pkgPath, file, reason.OtherConstraint.Because(transition(old.constraint(), now.constraint())))
		case now != nil:
			if name, from := p.movedInto(now, old); from != nil {
				p.Build = append(p.Build, BuildChange{
					Kind: File, Package: pkgPath, Path: file, Line: 1,
					Reason: reason.MovedToConstraint.Of(name).Because(transition(from.builds(), now.builds())),
				})
			}
		}
	}
}

// movedInto returns a name that a file has taken over from one with other constraints, and the old
// version of that one.
func (p *Plan) movedInto(now, old *sourceFile) (string, *sourceFile) {
	had := old.names()
	for _, path := range p.folder(filepath.Dir(now.path)).sources() {
		if path == now.path || isHidden(filepath.Base(path)) {
			continue
		}
		from := parse(p.Overlay, path)
		if from == nil || from.builds() == now.builds() {
			continue
		}
		was, kept := from.names(), parse(nil, path).names()
		for _, name := range now.names() {
			if slices.Contains(was, name) && !slices.Contains(kept, name) && !slices.Contains(had, name) {
				return name, from
			}
		}
	}
	return "", nil
}

// matched returns the import path of a folder of which this build has no file, if the patterns
// would name it in another.
func matched(cfg load.Config, module *packages.Module, dir string) string {
	if !below(module.Dir, dir) {
		return ""
	}
	for at := dir; at != module.Dir; at = filepath.Dir(at) {
		if name := filepath.Base(at); isHidden(name) || name == "testdata" || name == "vendor" || exists(filepath.Join(at, "go.mod")) {
			return ""
		}
	}
	pkgPath := path.Join(module.Path, filepath.ToSlash(dir[len(module.Dir):]))
	for _, pattern := range cfg.Patterns {
		prefix, wild := strings.CutSuffix(pattern, "/...")
		if wild && (below(filepath.Join(cfg.Dir, prefix), dir) || below(prefix, dir) || strings.HasPrefix(pkgPath+"/", prefix+"/")) {
			return pkgPath
		}
	}
	return ""
}
