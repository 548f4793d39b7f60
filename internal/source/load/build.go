package load

import (
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// variant is what sets this build of a program apart from others of the same source.
type variant struct {
	*checker

	// mu guards the caches below.
	mu          sync.Mutex
	sources     map[*pending]*source
	bounds      map[boundsKey][]string
	constraints map[string][]string
}

func newVariant(c *checker) *variant {
	return &variant{checker: c, sources: map[*pending]*source{}, bounds: map[boundsKey][]string{}, constraints: map[string][]string{}}
}

func (b *variant) system() string { return "GOOS=" + b.env.OS }

func (b *variant) arch() string { return "GOARCH=" + b.env.Arch }

// constraintsOf returns as bounds what the name and the build line of a file ask for.
func (b *variant) constraintsOf(name string) []string {
	bounds, known := b.constraints[name]
	if known {
		return bounds
	}
	for _, tag := range NamedTags(name) {
		bounds = append(bounds, b.tagBounds(&constraint.TagExpr{Tag: tag})...)
	}
	if line := b.buildLine(name); line != nil {
		bounds = append(bounds, b.tagBounds(line)...)
	}
	b.constraints[name] = bounds
	return bounds
}

// NamedTags returns the processor and the system that the name of a file asks for.
func NamedTags(path string) (tags []string) {
	endings := strings.Split(strings.TrimSuffix(filepath.Base(path), ".go"), "_")[1:]
	last := len(endings) - 1
	if last >= 0 && slices.Contains(archTags, endings[last]) {
		tags, last = append(tags, endings[last]), last-1
	}
	if last >= 0 && slices.Contains(systemTags, endings[last]) && endings[last] != "unix" {
		tags = append(tags, endings[last])
	}
	return tags
}

// buildLine reads the head of a file again, since the comments of dependencies are not kept.
func (b *variant) buildLine(name string) constraint.Expr {
	content, err := b.overlay.ReadFile(name)
	if err != nil {
		return nil
	}
	head, _ := parser.ParseFile(token.NewFileSet(), name, content, parser.PackageClauseOnly|parser.ParseComments) // It has compiled.
	for _, group := range head.Comments {
		for _, comment := range group.List {
			if line, err := constraint.Parse(comment.Text); err == nil && comment.Pos() < head.Package {
				return line
			}
		}
	}
	return nil
}

// The tags that stand for a system or a processor.
var (
	systemTags = strings.Fields("aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris unix wasip1 windows zos")
	archTags   = strings.Fields("386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm")
)

func (b *variant) tagBounds(line constraint.Expr) (bounds []string) {
	// Eval asks about every tag, whatever the answers.
	line.Eval(func(tag string) bool {
		switch {
		case slices.Contains(systemTags, tag):
			bounds = append(bounds, b.system())
		case slices.Contains(archTags, tag):
			bounds = append(bounds, b.arch())
		default:
			bounds = append(bounds, "build tags that satisfy "+line.String())
		}
		return true
	})
	return bounds
}

// IsLinked reports whether the user's GOFLAGS set a variable with -ldflags -X, so that it
// may not start as its source says.
func (p *Program) IsLinked(v *types.Var) bool {
	words := strings.FieldsFunc(p.checker.env.RawFlags, func(r rune) bool { return strings.ContainsRune(" \t'\"=", r) })
	// The linker escapes the dots in the last part of a path, and calls a command's package main.
	folder, last := path.Split(v.Pkg().Path())
	return slices.Contains(words, v.Pkg().Path()+"."+v.Name()) || slices.Contains(words, folder+strings.ReplaceAll(last, ".", "%2e")+"."+v.Name()) ||
		v.Pkg().Name() == "main" && slices.Contains(words, "main."+v.Name())
}
