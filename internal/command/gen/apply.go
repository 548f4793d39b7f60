package gen

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// Proposal is what gen would do. It is plain data, and the same whether the files are then
// written, shown or checked, so one cached proposal serves all three.
type Proposal struct {
	// Report lacks the files that the edits are for.
	Report *report.Gen
	Edits  []Edit
	// Final says that a run after the edits would choose the same rows, and say the same of them.
	Final bool
	// Accepting says that it was made under --accept.
	Accepting bool
	// RanStored says that it rests on a run of old tests, which may have been edited to call anything.
	// KeepsStored says that some of those stay.
	RanStored, KeepsStored bool
}

// Suits reports whether a run with some options would propose the same. Where there is nothing to
// accept, --accept makes no difference.
func (p *Proposal) Suits(opts Options) bool { return p.Final || p.Accepting == opts.Accept }

// Edit is the content that a generated file should have.
type Edit struct {
	// Path is absolute, and Name is for people.
	Path, Name string
	// Content is nil for a file that is to go.
	Content []byte
	// BackUp, if the file holds something of the user's that would be lost, says what.
	BackUp string
}

// Apply makes the edits, or only reports them if the style is a preview.
func (p *Proposal) Apply(style report.Style, warn func(string)) (*report.Gen, error) {
	result := *p.Report
	if result.Files = slices.Clone(result.Files); !style.Check {
		result.Stale = nil
	}
	for _, edit := range p.Edits {
		file, err := edit.apply(style.Preview, warn)
		if err != nil {
			return nil, err
		}
		result.Files = append(result.Files, file)
	}
	return &result, nil
}

// Next returns what gen would propose once the edits are made, or nil if it has to run to tell.
func (p *Proposal) Next() *Proposal {
	if !p.Final {
		return nil
	}
	next := &Proposal{Report: new(*p.Report), Final: true, RanStored: p.KeepsStored, KeepsStored: p.KeepsStored}
	next.Report.Stale = nil
	for _, edit := range p.Edits {
		content, err := os.ReadFile(edit.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) || string(testfile.Clean(content)) != string(edit.Content) {
			return nil
		}
		if edit.Content != nil {
			next.Edits = append(next.Edits, edit)
		}
	}
	return next
}

func (e Edit) apply(preview bool, warn func(string)) (report.File, error) {
	file := report.File{Path: e.Name, Action: report.Written}
	if e.Content == nil {
		file.Action = report.Removed
	}
	old, err := os.ReadFile(e.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if e.BackUp != "" && !preview && string(testfile.Clean(old)) != string(e.Content) {
		if err := e.backUp(old, warn); err != nil {
			return file, err
		}
	}
	switch old = testfile.Clean(old); {
	case string(old) == string(e.Content):
		file.Action = report.Unchanged
	case preview:
		file.Diff = string(diff.Diff(e.Name, old, e.Name, e.Content))
	case e.Content == nil:
		return file, os.Remove(e.Path)
	default:
		return file, testfile.Write(e.Path, e.Content)
	}
	return file, nil
}

// backUp saves the file under the first name that is free.
func (e Edit) backUp(content []byte, warn func(string)) error {
	copied := literal.Unused(e.Path+".bak", func(name string) bool {
		_, err := os.Lstat(name)
		return err == nil
	})
	warn(fmt.Sprintf("%s %s, so a copy is kept as %[1]s%[3]s", e.Name, e.BackUp, copied[len(e.Path):]))
	return os.WriteFile(copied, content, 0o600)
}
