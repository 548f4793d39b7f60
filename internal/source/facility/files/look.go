package files

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/disk"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
)

// The views are the results of disk.Disk.Left. They are apart so that the names can still be checked
// where some content is not the same on every machine.
const (
	viewNames = iota
	viewContents
)

func (*scene) Views() []types.Type {
	return []types.Type{types.NewSlice(text), types.NewMap(text, text)}
}

// aspect is what a look sees of a folder or a file. The look's text is that, a space and the name.
type aspect string

const (
	byListing aspect = "listing"
	byCount   aspect = "count"
	byContent aspect = "content"
	bySize    aspect = "size"
)

func (a aspect) of(name string) facility.Look {
	if a == byListing || a == byCount {
		return facility.Look{View: viewNames, Text: string(a) + " " + name}
	}
	return facility.Look{View: viewContents, Text: string(a) + " " + name}
}

func partsOf(look facility.Look) (a aspect, name string) {
	word, name, _ := strings.Cut(look.Text, " ")
	return aspect(word), name
}

// The longest content and listing that are checked unasked, and the most files.
const maxContent, maxListing, maxShown = 100, 6, 2

// content is what a file holds. Its text is empty if it is long.
type content struct {
	size int64
	text string
}

func (c content) isKnown() bool { return int64(len(c.text)) == c.size }

func contentsIn(view value.Value) map[string]content {
	all := map[string]content{}
	for pair := range slices.Chunk(view.Elems, 2) {
		digits, text, _ := strings.Cut(pair[1].Text, " ")
		size, _ := strconv.ParseInt(digits, 10, 64) // The disk wrote it.
		all[pair[0].Text] = content{size, text}
	}
	return all
}

// namesIn leaves out the slashes that end those of folders.
func namesIn(view value.Value) (all []string) {
	for _, name := range view.Elems {
		all = append(all, strings.TrimSuffix(name.Text, "/"))
	}
	return all
}

func listingOf(view value.Value, folder string) []string {
	return slices.DeleteFunc(namesIn(view), func(name string) bool { return path.Dir(name) != folder })
}

func (*scene) See(look facility.Look, view value.Value) string {
	a, name := partsOf(look)
	if a == byListing {
		return fmt.Sprintf("the files %q", listingOf(view, name))
	}
	if a == byCount {
		return strings.TrimSuffix(fmt.Sprintf("%d files in %s", len(listingOf(view, name)), name), " in "+root)
	}
	found, exists := contentsIn(view)[name]
	switch {
	case !exists:
		return "no file " + name
	case a == byContent && found.isKnown():
		return fmt.Sprintf("%s with %q", name, found.text)
	}
	return fmt.Sprintf("%s with %d bytes", name, found.size)
}

// changed returns the files whose content is not as in others, and the folders whose listing is not.
func changed(views []value.Value, others map[string]content, otherNames []string) (files, folders []string) {
	found, names := contentsIn(views[viewContents]), namesIn(views[viewNames])
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if other, exists := others[name]; !exists || other != found[name] {
			files = append(files, name)
		}
	}
	counts := map[string]int{root: 2}
	for _, name := range slices.Concat(names, otherNames) {
		counts[name]++
	}
	for _, name := range slices.Concat(names, otherNames) {
		if counts[name] == 1 && !slices.Contains(folders, path.Dir(name)) && (counts[path.Dir(name)] == 2 || slices.Contains(names, path.Dir(name))) {
			folders = append(folders, path.Dir(name))
		}
	}
	return files, folders
}

func plainestOf(name string, views []value.Value) facility.Look {
	switch found, isFile := contentsIn(views[viewContents])[name]; {
	case isFile && found.size <= maxContent:
		return byContent.of(name)
	case isFile:
		return bySize.of(name)
	case len(listingOf(views[viewNames], name)) <= maxListing:
		return byListing.of(name)
	}
	return byCount.of(name)
}

// Usual looks at a few files that were written, and at the folders from which something has gone. Where
// many were written, their names say enough. Code that makes temporary files must leave none.
func (s *scene) Usual(placed []facility.Placed, views []value.Value) (looks []facility.Look) {
	before, names := map[string]content{}, map[string]bool{}
	for _, p := range placed {
		for _, one := range specOf(p.Plain, p.Notes[0]).each() {
			for name := path.Clean(one.name); isLocal(name) && name != root; name = path.Dir(name) {
				names[name] = true
			}
			if size := one.padding + int64(len(one.content)); size > disk.MaxShown {
				before[one.name] = content{size: size}
			} else {
				before[one.name] = content{size, strings.Repeat(disk.Filler, int(one.padding)) + one.content}
			}
		}
	}
	files, folders := changed(views, before, slices.Sorted(maps.Keys(names)))
	// That a new file is empty may only mean that something has yet to be flushed.
	files = slices.DeleteFunc(files, func(name string) bool { return !names[name] && contentsIn(views[viewContents])[name].size == 0 })
	if len(files) > maxShown {
		files = nil
	}
	left := namesIn(views[viewNames])
	for _, name := range left {
		if slices.Contains(files, name) || slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(file, name+"/") }) {
			names[name] = true
		}
	}
	// The files that are looked at may account for all that a listing would show.
	_, unexplained := changed(views, before, slices.Sorted(maps.Keys(names)))
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !slices.Contains(unexplained, folder) })
	if s.hasTemporaries && len(folders) == 0 {
		folders = []string{path.Dir(slices.Concat(files, []string{root})[0])}
	}
	for _, name := range slices.Concat(folders[:min(len(folders), maxShown)], files) {
		looks = append(looks, plainestOf(name, views))
	}
	return looks
}

func (*scene) Options(views, others []value.Value) (looks []facility.Look) {
	theirs := contentsIn(others[viewContents])
	files, folders := changed(views, theirs, namesIn(others[viewNames]))
	// A listing is the plainer way to say that a file is there.
	files = slices.DeleteFunc(files, func(name string) bool {
		_, isShared := theirs[name]
		return !isShared
	})
	files, folders = files[:min(len(files), maxListing)], folders[:min(len(folders), maxListing)]
	for _, name := range slices.Concat(folders, files) {
		looks = append(looks, plainestOf(name, views))
	}
	for _, folder := range folders {
		looks = append(looks, byListing.of(folder))
	}
	for _, file := range files {
		if contentsIn(views[viewContents])[file].isKnown() {
			looks = append(looks, byContent.of(file))
		}
	}
	return looks
}

// ReadLook takes only the forms that Check writes.
func (*scene) ReadLook(w facility.Written, check *ast.IfStmt) (look facility.Look, ok bool) {
	init, _ := check.Init.(*ast.AssignStmt)
	either, _ := check.Cond.(*ast.BinaryExpr)
	if init == nil || either == nil || either.Op != token.LOR {
		return look, false
	}
	call, _ := init.Rhs[0].(*ast.CallExpr)
	if call == nil || len(call.Args) == 0 {
		return look, false
	}
	r, got, wrong := &reader{Written: w}, types.ExprString(init.Lhs[0]), types.ExprString(either.Y)
	switch callee, last := w.Parser.Symbol(call.Fun), call.Args[len(call.Args)-1]; {
	case callee == value.Symbol{Package: "os", Ident: "ReadFile"} && strings.HasPrefix(wrong, "string("+got+") != "):
		look = byContent.of(r.path(last))
	case callee == value.Symbol{Package: "os", Ident: "ReadFile"} && strings.HasPrefix(wrong, "len("+got+") != "):
		look = bySize.of(r.path(last))
	case callee.Ident != "Glob" || callee.Package != "io/fs" && callee.Package != "path/filepath":
		return look, false
	case wrong == "len("+got+") != 0", strings.HasPrefix(wrong, "!") && strings.Contains(wrong, "Equal("+got+", "):
		look = byListing.of(path.Dir(r.text(last)))
	case strings.HasPrefix(wrong, "len("+got+") != "):
		look = byCount.of(path.Dir(r.text(last)))
	}
	return look, look.Text != "" && r.err == nil
}
