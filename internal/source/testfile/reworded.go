package testfile

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
)

// A message that a user has reworded may still have the form of fencepost's. Only what the new test says of the
// same thing tells them apart.

// varying matches the parts of a message that go by values and types: the arguments of its call, and its verbs.
var varying = regexp.MustCompile(`(?s)\b\(.*\)(.* = )|%[#+]?[a-z]`)

// wording is what a story's check looks at, and how it reports that.
type wording struct{ subject, words string }

// wordingsIn returns those of the checks below a node that have the form of fencepost's.
func (f *File) wordingsIn(root ast.Node) (all []wording) {
	for node := range ast.Preorder(root) {
		if check := asCheck(node); check != nil {
			if call := message(check, storyMessage); call != nil {
				all = append(all, wording{f.subjectOf(check), calleeName(call) + " " + varying.ReplaceAllString(textIn(call.Args[0]), "$1")})
			}
		}
	}
	return all
}

// subjectOf returns the source of what a check looks at, up to any arguments.
func (f *File) subjectOf(check *ast.IfStmt) string {
	var looked ast.Node = check.Cond
	if check.Init != nil {
		looked = callOrSelf(check.Init)
	}
	subject, _, _ := strings.Cut(f.text(looked), " ")
	subject, _, _ = strings.Cut(subject, "(")
	return subject
}

// rewordings returns the messages in a test's tables of stories for which a new test has other words.
func (s *Stored) rewordings(fresh *Stored) (reworded []wording) {
	today := fresh.file.wordingsIn(fresh.decl)
	for _, tb := range s.storyTables() {
		for _, old := range s.file.wordingsIn(tb.body) {
			if !slices.Contains(today, old) && slices.ContainsFunc(today, func(w wording) bool { return w.subject == old.subject }) {
				reworded = append(reworded, old)
			}
		}
	}
	return reworded
}

// hasWordings reports whether a test has each of some messages.
func (s *Stored) hasWordings(wanted []wording) bool {
	own := s.file.wordingsIn(s.decl)
	return !slices.ContainsFunc(wanted, func(w wording) bool { return !slices.Contains(own, w) })
}
