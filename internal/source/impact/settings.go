package impact

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// oldestGo is what the go command takes a missing go line for.
const oldestGo = "1.16"

// The names of the lines that are no GODEBUG settings.
const moduleLine, goLine, toolchainLine = "module", "go", "toolchain"

// settingLine is a value, and where it is given.
type settingLine struct {
	value, path string
	line        int
}

// settings holds the module, go and toolchain lines and the GODEBUG settings, by name.
type settings map[string]settingLine

func moduleSettings(overlay load.Overlay, path string) settings {
	all := settings{}
	for _, verb := range []string{moduleLine, goLine, toolchainLine, "godebug"} {
		for _, line := range directives(overlay, path, verb) {
			name, value, named := strings.Cut(line.Token[0], "=")
			if !named {
				name, value = verb, name
			}
			all[name] = settingLine{value, path, line.Start.Line}
		}
	}
	return all
}

// programSettings returns the //go:debug directives in some files of a main package.
func programSettings(overlay load.Overlay, paths []string) settings {
	all := settings{}
	for _, path := range paths {
		file := parse(overlay, path)
		for _, comment := range file.header() {
			if fields := strings.Fields(comment.Text); len(fields) == 2 && fields[0] == "//go:debug" {
				name, value, _ := strings.Cut(fields[1], "=")
				all[name] = settingLine{value, path, file.position(comment.Pos()).Line}
			}
		}
	}
	return all
}

// noteSettings mentions the lines of go.mod and go.work, and the directives, that have changed,
// and finds what they bear on.
func (p *Plan) noteSettings() {
	defaults := &godebugTable{goroot: p.env.Root}
	read := func(path string) [2]settings {
		return [2]settings{moduleSettings(p.Overlay, path), moduleSettings(nil, path)}
	}
	seen := map[string]bool{}
	for pkg := range packages.Postorder(p.roots) {
		if !isOwn(pkg) {
			continue
		}
		for _, path := range append(p.workFilesAbove(pkg.Module.Dir), pkg.Module.GoMod) {
			if _, changed := p.Overlay[path]; changed && !seen[path] {
				seen[path] = true
				p.compareSettings(defaults, pkg.Module.Path, "godebug", read(path), [2]settings{})
			}
		}
		if changed := p.folder(pkg.Dir).sources(); pkg.Name == "main" && len(changed) > 0 {
			p.compareSettings(defaults, pkg.PkgPath, "go:debug", [2]settings{programSettings(p.Overlay, changed), programSettings(nil, changed)}, read(pkg.Module.GoMod))
		}
	}
}

// workFilesAbove returns the changed go.work files that could govern a folder.
func (p *Plan) workFilesAbove(dir string) (paths []string) {
	for _, path := range slices.Sorted(maps.Keys(p.Overlay)) {
		if filepath.Base(path) == "go.work" && below(filepath.Dir(path), dir) {
			paths = append(paths, path)
		}
	}
	return paths
}

// compareSettings adds an entry for each of its own settings that a file or a program has
// changed. Those override the inherited ones.
func (p *Plan) compareSettings(defaults *godebugTable, owner, verb string, own, inherited [2]settings) {
	var all [2]settings
	names := settings{}
	for side := range all {
		all[side] = settings{}
		maps.Copy(all[side], inherited[side])
		maps.Copy(all[side], own[side])
		maps.Copy(names, own[side])
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		old, now := own[Old][name], own[New][name]
		if old.value == now.value {
			continue
		}
		entry := BuildChange{
			Kind: Setting, Package: owner, Name: verb + " " + name, Path: names[name].path, Line: names[name].line,
			Reason: transition(old.value, now.value),
		}
		var effects []string
		moved, known := defaults.moved(all, name)
		for _, setting := range moved {
			p.followSetting(setting)
		}
		switch {
		case name == moduleLine:
			effects = []string{"changes the path that importers use, and that reflection shows"}
		case name == toolchainLine:
			effects = []string{"may choose another compiler and library, which are not compared"}
		case !known:
			effects = []string{"may change GODEBUG settings, whose table was not found in GOROOT"}
		case len(moved) > 0:
			effects = []string{"changes " + describeSettings(moved)}
		}
		if name == goLine && filepath.Base(entry.Path) == "go.mod" && sharesLoopVariables(cmp.Or(old.value, oldestGo)) != sharesLoopVariables(cmp.Or(now.value, oldestGo)) {
			effects = append(effects, "changes whether the rounds of a loop share its variables")
		}
		if name == moduleLine || name == goLine || name == toolchainLine {
			entry.Name, entry.Bounds = name+" line", []string{"one toolchain for both versions"}
		}
		if len(effects) > 0 {
			entry.Reason, entry.Bounds = reason.Setting.Of(strings.Join(effects, ", and ")).Because(entry.Reason), nil
		} else {
			entry.State, entry.Reason = Harmless, reason.IdleSetting.Because(entry.Reason)
		}
		p.Build = append(p.Build, entry)
	}
}

// maxSettings is how many GODEBUG settings a reason names.
const maxSettings = 4

func describeSettings(moved []godebug) string {
	var names []string
	for _, setting := range moved[:min(len(moved), maxSettings)] {
		names = append(names, setting.name)
	}
	text := "GODEBUG " + strings.Join(names, ", ")
	if len(moved) > maxSettings {
		text += " and " + reason.Count(len(moved)-maxSettings, "other")
	}
	return text
}
