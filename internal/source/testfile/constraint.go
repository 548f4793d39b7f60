package testfile

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	goversion "go/version"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// constraintLines returns the comments that keep the tests to the builds that
// have their source, and to a release of Go unless that is "".
func constraintLines(spec *Spec, release string) ([]string, error) {
	conditions, err := writtenConstraints(spec.Source.Syntax)
	if err != nil {
		return nil, err
	}
	for _, tag := range append(impliedTags(filepath.Base(spec.Source.Path)), release) {
		if tag != "" && !slices.ContainsFunc(conditions, func(c constraint.Expr) bool { return c.String() == tag }) {
			conditions = append(conditions, &constraint.TagExpr{Tag: tag})
		}
	}
	if len(conditions) == 0 {
		return nil, nil
	}
	all := conditions[0]
	for _, condition := range conditions[1:] {
		all = &constraint.AndExpr{X: all, Y: condition}
	}
	lines := []string{"//go:build " + all.String()}
	if goversion.Compare("go"+spec.Package.GoVersion, "go1.17") < 0 {
		// A condition that the old syntax cannot hold needs Go 1.17 anyway.
		old, _ := constraint.PlusBuildLines(all)
		lines = append(lines, old...)
	}
	return lines, nil
}

// writtenConstraints follows the go command: +build lines count only where
// there is no go:build line, and not in the package's comment.
func writtenConstraints(file *ast.File) (old []constraint.Expr, err error) {
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, comment := range group.List {
			if constraint.IsGoBuild(comment.Text) {
				expr, err := constraint.Parse(comment.Text)
				return []constraint.Expr{expr}, err
			}
			if expr, err := constraint.Parse(comment.Text); err == nil && group != file.Doc {
				old = append(old, expr)
			}
		}
	}
	return old, nil
}

// impliedTags returns the system and processor that a name like x_linux.go
// asks for. The tests' own name ends otherwise, and so implies nothing.
func impliedTags(name string) (tags []string) {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(stem, "_")
	words = words[max(1, len(words)-2):]
	// Package go/build keeps its lists private, so ask it which words it needs.
	for i, word := range words {
		without := build.Context{
			BuildTags: slices.Delete(slices.Clone(words), i, i+1),
			OpenFile:  func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil },
		}
		if matches, _ := without.MatchFile("", name); !matches {
			tags = append(tags, word)
		}
	}
	return tags
}
