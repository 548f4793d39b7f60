package impact

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/git"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// noteSubmodules mentions those that hold a package which is built, or that lie in one's folder.
func (p *Plan) noteSubmodules(submodules []git.Submodule) {
	for _, sub := range submodules {
		matters := below(p.roots[0].Module.Dir, sub.Dir)
		for pkg := range packages.Postorder(p.roots) {
			if !below(sub.Dir, pkg.Dir) {
				continue
			}
			if matters = true; sub.Lost {
				p.addDoubt(pkg.Dir, Key{Dir: sub.Dir, Name: ".git"}, reason.UsesUnfetched.Of(filepath.Base(sub.Dir)))
			}
		}
		if !matters {
			continue
		}
		why := reason.SubmoduleCommit
		if sub.Lost {
			why = reason.SubmoduleUnfetched
		}
		why = why.Because(transition(fmt.Sprintf("%.12s", sub.Old), fmt.Sprintf("%.12s", sub.New)))
		p.Build = append(p.Build, BuildChange{
			Kind: Module, Package: p.roots[0].Module.Path, Path: sub.Dir, Line: 1, State: presence(sub.Old != "", sub.Old == "" || sub.New != "" || sub.Lost), Reason: why,
		})
	}
}

// noteModules mentions the dependencies whose version or files have changed, of those from
// which either version imports a package.
func (p *Plan) noteModules(before []*packages.Package) {
	var modules [2]map[string]*packages.Module
	edited := map[string]bool{}
	for side, listed := range [][]*packages.Package{before, p.roots} {
		modules[side] = map[string]*packages.Module{}
		for pkg := range packages.Postorder(listed) {
			if pkg.Module != nil && !pkg.Module.Main {
				modules[side][pkg.Module.Path] = pkg.Module
				edited[pkg.Module.Path] = edited[pkg.Module.Path] || len(p.folder(pkg.Dir).changed) > 0 || p.folder(pkg.Dir).embedded
			}
		}
	}
	if before == nil {
		modules[Old] = modules[New]
	}
	main := p.roots[0].Module
	for _, path := range slices.Sorted(maps.Keys(edited)) {
		old, now := p.versionOf(Old, modules[Old][path]), p.versionOf(New, modules[New][path])
		why := reason.DependencyVersion.Because(transition(old, now))
		switch {
		case old == now && !edited[path], !edited[path] && (old == "" || now == "") && !slices.ContainsFunc(p.folder(main.Dir).changed, isModuleFile):
			continue
		case old == now:
			why = reason.DependencyFiles
		}
		p.Build = append(p.Build, BuildChange{
			Kind: Module, Package: main.Path, Name: path, Path: main.GoMod, Line: lineOf(main.GoMod, path), State: presence(old != "", now != ""), Reason: why,
		})
	}
}

func (p *Plan) versionOf(side Side, module *packages.Module) string {
	switch {
	case module == nil:
		return ""
	case side == Old && p.vendored[module.Path] != "":
		return p.vendored[module.Path]
	case module.Replace != nil:
		return strings.TrimSpace(module.Replace.Path + " " + module.Replace.Version)
	}
	return module.Version
}

// lineOf returns the line at which a go.mod requires a module, or else its first.
func lineOf(goMod, module string) int {
	for _, line := range directives(nil, goMod, "require") {
		if line.Token[0] == module {
			return line.Start.Line
		}
	}
	return 1
}

// directives returns the lines of a go.mod or go.work that have a verb, less the verb. The go
// command has more to say of a file that cannot be read.
func directives(overlay load.Overlay, path, verb string) (lines []modfile.Line) {
	content, _ := overlay.ReadFile(path)
	file, err := modfile.ParseLax(path, content, nil)
	if err != nil {
		return nil
	}
	for _, statement := range file.Syntax.Stmt {
		switch s := statement.(type) {
		case *modfile.Line:
			if len(s.Token) > 1 && s.Token[0] == verb {
				lines = append(lines, modfile.Line{Start: s.Start, Token: s.Token[1:]})
			}
		case *modfile.LineBlock:
			for i := 0; s.Token[0] == verb && i < len(s.Line); i++ {
				lines = append(lines, *s.Line[i])
			}
		}
	}
	return lines
}
