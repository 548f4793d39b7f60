package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"strings"
)

// Condition is the expression of an assume or ensure directive.
type Condition struct {
	Text string
	Pos  token.Pos
}

// directive also matches one with a space after the slashes, which is a mistake.
var directive = regexp.MustCompile(`^//(\s*)fencepost:(\w+)\s*`)

// readDirectives gives each function those in its doc comment.
func (pkg *Package) readDirectives(fset *token.FileSet) error {
	owners := map[*ast.CommentGroup]*Func{}
	for _, fn := range pkg.Funcs {
		owners[fn.Decl.Doc] = fn
	}
	// A type's directives are read as if it were a function.
	for _, decl := range pkg.types {
		owners[decl.doc] = &Func{}
	}
	defer func() {
		for _, decl := range pkg.types {
			if decl.doc != nil {
				decl.invariants = owners[decl.doc].Ensures
			}
		}
	}()
	var problems []error
	for _, file := range pkg.Files {
		for _, group := range file.Syntax.Comments {
			for _, comment := range group.List {
				if at, problem := owners[group].read(comment); problem != "" {
					problems = append(problems, fmt.Errorf("%s: %s", fset.PositionFor(at, false), problem))
				}
			}
		}
	}
	return errors.Join(problems...)
}

// read takes in one comment. The function is nil for a comment that documents none.
func (fn *Func) read(comment *ast.Comment) (at token.Pos, problem string) {
	match := directive.FindStringSubmatch(comment.Text)
	if match == nil {
		return token.NoPos, ""
	}
	name := match[2]
	cond := Condition{Text: strings.TrimSpace(comment.Text[len(match[0]):]), Pos: comment.Pos() + token.Pos(len(match[0]))}
	switch known := name == "assume" || name == "ensure" || name == "ignore"; {
	case match[1] != "" && (!known || fn == nil || len(match[1]) > 1 || match[1] == "\t"):
		// Prose, or an indented example.
		return token.NoPos, ""
	case match[1] != "":
		return comment.Pos(), "write //fencepost:" + name + " with no space after the slashes"
	case !known:
		return comment.Pos(), "unknown directive //fencepost:" + name + ": there are assume, ensure and ignore"
	case fn == nil, fn.Decl == nil && name != "ensure":
		return comment.Pos(), "//fencepost:" + name + " belongs in the doc comment of a function that a test can call"
	case name == "ignore":
		fn.Ignored = true
		return token.NoPos, ""
	}
	if _, err := parser.ParseExpr(cond.Text); err != nil {
		list, _ := errors.AsType[scanner.ErrorList](err)
		return cond.Pos + token.Pos(list[0].Pos.Offset), "//fencepost:" + name + " needs a Go expression: " + list[0].Msg
	}
	if name == "assume" {
		fn.Assumes = append(fn.Assumes, cond)
	} else {
		fn.Ensures = append(fn.Ensures, cond)
	}
	return token.NoPos, ""
}
