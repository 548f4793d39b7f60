package html

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	positionPattern = regexp.MustCompile(`^(.+):(\d+):(\d+)$`)
	wordPattern     = regexp.MustCompile(`^(?:[\pL\pN_.]+|'(?:\\.|[^'])*'|"(?:\\.|[^"])*"|.)`)
)

type sourceLine struct {
	Number int
	Spans  []span
}

// span is some source, with the marks that begin in it.
type span struct {
	Text  string
	Marks []*mark
}

// Worst returns the mark that the span is coloured by.
func (s span) Worst() *mark {
	return slices.MaxFunc(s.Marks, func(a, b *mark) int { return int(a.Tone - b.Tone) })
}

// Numbers lists the marks for the script.
func (s span) Numbers() string {
	var numbers []string
	for _, m := range s.Marks {
		numbers = append(numbers, strconv.Itoa(m.Number))
	}
	return strings.Join(numbers, " ")
}

type sources struct {
	dir   string
	files map[string]*sourceFile
}

type sourceFile struct {
	lines []string
	// decls has the first and last line of each declaration.
	decls [][2]int
}

func split(position string) (file string, line, column int) {
	parts := positionPattern.FindStringSubmatch(position)
	if parts == nil {
		return "", 0, 0
	}
	line, _ = strconv.Atoi(parts[2])
	column, _ = strconv.Atoi(parts[3])
	return parts[1], line, column
}

// read returns no declarations for what is not Go, so saved JSON cannot put just any file on a page.
func (s sources) read(name string) *sourceFile {
	if s.files[name] != nil {
		return s.files[name]
	}
	f, path := &sourceFile{}, name
	if s.files[name] = f; !filepath.IsAbs(path) {
		path = filepath.Join(s.dir, path)
	}
	if filepath.Ext(path) != ".go" {
		return f
	}
	content, err := os.ReadFile(path)
	fset := token.NewFileSet()
	var syntax *ast.File
	if err == nil {
		syntax, err = parser.ParseFile(fset, path, content, parser.SkipObjectResolution)
	}
	if err != nil {
		return f
	}
	for _, decl := range syntax.Decls {
		f.decls = append(f.decls, [2]int{fset.PositionFor(decl.Pos(), false).Line, fset.PositionFor(decl.End(), false).Line})
	}
	f.lines = strings.Split(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n")
	return f
}

// of returns the declaration that an item stands in, with its marks.
func (s sources) of(it *item) (lines []sourceLine) {
	name, start, _ := split(it.Position)
	f := s.read(name)
	at := slices.IndexFunc(f.decls, func(decl [2]int) bool { return decl[0] <= start && start <= decl[1] })
	if at < 0 {
		return nil
	}
	byLine := map[int][]*mark{}
	for _, m := range it.Marks {
		if file, line, _ := split(m.Position); file == name {
			byLine[line] = append(byLine[line], m)
		}
	}
	for number := f.decls[at][0]; number <= f.decls[at][1]; number++ {
		lines = append(lines, sourceLine{number, spans(f.lines[number-1], byLine[number])})
	}
	return lines
}

// spans cuts a line at its marks. One that begins inside another joins that.
func spans(line string, marks []*mark) (all []span) {
	extent := func(m *mark) (from, to int) {
		_, _, column := split(m.Position)
		from = min(max(column-1, 0), len(line))
		if strings.HasPrefix(line[from:], m.Text) {
			return from, from + len(m.Text)
		}
		return from, from + len(wordPattern.FindString(line[from:]))
	}
	slices.SortStableFunc(marks, func(a, b *mark) int {
		fromA, toA := extent(a)
		fromB, toB := extent(b)
		return cmp.Or(fromA-fromB, toB-toA)
	})
	done := 0
	for _, m := range marks {
		from, to := extent(m)
		if from < done {
			all[len(all)-1].Marks = append(all[len(all)-1].Marks, m)
			continue
		}
		all, done = append(all, span{Text: line[done:from]}, span{line[from:to], []*mark{m}}), to
	}
	return append(all, span{Text: line[done:]})
}
