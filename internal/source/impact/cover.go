package impact

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

const directivePrefix = "//fencepost:"

// cover adds to what the change affects the things that bear only on tests: a function's own
// lines, its directives, the calls that build its arguments, and a method that the stories of its
// type can no longer call. It also takes in all that other start-up code could bear on.
func (s *Selection) cover(c *Change) {
	retested, own, names := map[Key]bool{}, map[Key]bool{}, map[string]bool{}
	for key := range c.affected {
		owner, method := key.owner()
		names[owner.Name], names[method] = names[owner.Name] || method == "", true
		if method != "" && c.edited[key] && c.versions[New].decls[key] == nil {
			retested[owner] = true
		}
	}
	rebuilt, reimported := c.builtOtherwise(), c.plan.reimported()
	for key, d := range c.versions[New].decls {
		if reimported[key.Dir] || slices.ContainsFunc(d.stateful(key, (*types.Signature).Params), func(t types.Object) bool { return rebuilt[t] }) {
			own[key] = true
		}
		for _, def := range d.defs {
			span := def.span()
			if def.doc != nil {
				span.First = def.file.position(def.doc.Pos()).Line
			}
			if slices.ContainsFunc(def.directiveWords(), func(word string) bool { return names[word] }) {
				retested[key] = true
			}
			for _, h := range s.lines[span.File] {
				switch at := h.Spans[New]; {
				case at.First > span.Last:
				// A directive that is gone may have been the first line.
				case span.First <= max(at.First, at.Last) && holdsDirective(h):
					retested[key] = true
				case span.First <= at.Last:
					own[key] = true
				}
			}
		}
	}
	s.covered = c.uses.dependents(retested)
	maps.Copy(s.covered, own)
	maps.Copy(s.covered, c.affected)
}

func holdsDirective(h *Hunk) bool {
	return slices.ContainsFunc(slices.Concat(h.Text[:]...), func(line string) bool { return strings.Contains(line, directivePrefix) })
}

// directiveWords returns what may be names in its directives, which have no types here.
func (def definition) directiveWords() (words []string) {
	for i := 0; def.doc != nil && i < len(def.doc.List); i++ {
		if directive, ok := strings.CutPrefix(def.doc.List[i].Text, directivePrefix); ok {
			words = append(words, strings.FieldsFunc(directive, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })...)
		}
	}
	return words
}

// builtOtherwise returns the types with state of which the change affects a method or a constructor.
func (c *Change) builtOtherwise() map[types.Object]bool {
	rebuilt := map[types.Object]bool{}
	for key := range c.affected {
		for _, t := range c.versions[New].decls[key].stateful(key, func(sig *types.Signature) *types.Tuple {
			if sig.Recv() != nil {
				return types.NewTuple(sig.Recv())
			}
			return sig.Results()
		}) {
			rebuilt[t] = true
		}
	}
	return rebuilt
}

// stateful returns the types with state in one part of a function's signature.
func (d *declaration) stateful(key Key, part func(*types.Signature) *types.Tuple) (found []types.Object) {
	if fn, ok := d.object(key).(*types.Func); ok {
		for _, t := range input.Types(part(fn.Signature())) {
			if named := story.NamedOf(t); named != nil && story.HidesFields(named) {
				found = append(found, named.Obj())
			}
		}
	}
	return found
}

// reimported returns the folders of the packages whose blank imports have changed, and of those that
// import them. What such an import sets, as in a registry of the standard library, is not known.
func (p *Plan) reimported() map[string]bool {
	dirs := map[string]bool{}
	for pkg := range packages.Postorder(p.roots) {
		dirs[pkg.Dir] = p.folder(pkg.Dir).newImports
		for _, imported := range pkg.Imports {
			dirs[pkg.Dir] = dirs[pkg.Dir] || dirs[imported.Dir]
		}
	}
	return dirs
}
