package files

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/disk"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// teller writes one story's files.
type teller struct {
	facility.Plot
	*file
	// paths holds the variable for each name that has one, and made the folders so far.
	paths map[string]string
	made  map[string]bool
}

func (s *scene) Tell(plot facility.Plot) (facility.Teller, []string) {
	t := &teller{Plot: plot, file: &s.file, paths: map[string]string{}, made: map[string]bool{root: true}}
	if t.isCurrent() {
		return t, t.enter()
	}
	return t, t.declarePaths()
}

func (t *teller) isCurrent() bool { return t.World.Has(Current.Part) }

func (t *teller) expand(source string) string { return literal.Imports(t.Scope.Import).Expand(source) }

func (t *teller) enter() []string {
	switch {
	case t.T == "":
		dir := t.Fresh("dir")
		return []string{t.makeTemp(dir), t.expand("{{os}}.Chdir(" + dir + ")")}
	case t.Scope.Allows("1.24"):
		return []string{fmt.Sprintf("%s.Chdir(%[1]s.TempDir())", t.T)}
	}
	return []string{t.call("chdir", "dir string", `old, err := {{os}}.Getwd()
if err == nil {
err = {{os}}.Chdir(dir)
}
if err != nil {
t.Fatal(err)
}
t.Cleanup(func() {
if err := {{os}}.Chdir(old); err != nil {
t.Error(err)
}
})`, t.T+".TempDir()")}
}

func (t *teller) makeTemp(dir string) string {
	if t.T == "" {
		return dir + t.expand(`, _ := {{os}}.MkdirTemp("", "")`)
	}
	return dir + " := " + t.T + ".TempDir()"
}

// declarePaths gives a variable to each name that is passed, and to the folder unless only one name needs it.
func (t *teller) declarePaths() (lines []string) {
	passed := slices.DeleteFunc(slices.Clone(t.Passed), func(p [2]string) bool { return !isLocal(p[0]) })
	used := map[string]bool{}
	for _, p := range passed {
		used[p[0]] = true
	}
	for _, p := range t.Placed {
		s := specOf(p.Plain, "")
		name := path.Clean(s.name)
		if used[name] = true; s.count > 1 || path.Dir(name) != root {
			used[root] = true
		}
		if _, isOpen := p.Input.(*openFile); isOpen && len(t.Looks) > 0 {
			passed = append(passed, [2]string{name, "path"})
		}
	}
	for _, look := range t.Looks {
		_, name := partsOf(look)
		if used[name] = true; look.View == viewNames {
			used[root] = true
		}
	}
	if t.paths[root] = t.T + ".TempDir()"; len(used) > 1 || used[root] || len(used) == 1 && (t.T == "" || len(passed) == 0) {
		t.paths[root] = t.Fresh("dir")
		lines = append(lines, t.makeTemp(t.paths[root]))
	}
	for _, p := range passed {
		if name, noun := p[0], p[1]; t.paths[name] == "" {
			joined := t.Name(name)
			t.paths[name] = t.Fresh(noun)
			lines = append(lines, t.paths[name]+" := "+joined)
		}
	}
	return lines
}

func (t *teller) Name(name string) string {
	switch {
	case t.isCurrent() || !isLocal(name):
		return t.Scope.Document(name)
	case t.paths[name] != "":
		return t.paths[name]
	}
	return t.expand("{{path/filepath}}.Join(") + t.paths[root] + ", " + t.Scope.Document(name) + ")"
}

// call calls a helper, which it declares with some parameters after the *testing.T.
func (t *teller) call(name, params, body string, args ...string) string {
	return t.declare(name, params, body) + "(" + t.T + ", " + strings.Join(args, ", ") + ")"
}

func (t *teller) declare(name, params, body string) string {
	params, results, _ := strings.Cut(params, ";")
	return t.Scope.Declare(name, t.expand("func(t *{{testing}}.T, "+params+")"+results+" {\nt.Helper()\n"+body+"\n}"))
}

func checked(call string) string { return "if err := " + call + "; err != nil {\nt.Fatal(err)\n}" }

// maxUnrolled is the most numbered files that are written one by one.
const maxUnrolled = 3

func (t *teller) Place(p facility.Placed) (lines []string, last string) {
	s := specOf(p.Plain, p.Notes[0])
	if folder := path.Dir(s.name); !t.made[folder] || s.isFolder() {
		lines = append(lines, t.makeDir(folder))
	}
	open, isOpen := p.Input.(*openFile)
	switch {
	case isOpen:
		lines, last = t.open(lines, &open.file, s)
	case s.isFolder():
	case s.count > maxUnrolled:
		lines = append(lines, t.writeMany(s))
	default:
		for _, one := range s.each() {
			lines = append(lines, t.write(t.file, t.Name(one.name), one))
		}
	}
	if s.wait > 0 {
		lines = append(lines, fmt.Sprintf(t.expand(sleeping), t.Scope.Duration(s.wait)))
	}
	if isOpen {
		return lines, last
	}
	return lines[:len(lines)-1], lines[len(lines)-1]
}

func (t *teller) makeDir(folder string) string {
	for above := folder; !t.made[above]; above = path.Dir(above) {
		t.made[above] = true
	}
	if t.T == "" {
		return t.expand("{{os}}.MkdirAll(") + t.Name(folder) + ", 0o700)"
	}
	return t.call("makeDir", "dir string", checked("{{os}}.MkdirAll(dir, 0o700)"), t.Name(folder))
}

// writer declares the helper that writes one file.
func (t *teller) writer(f *file) string {
	writes := checked("{{os}}.WriteFile(name, []byte(content), 0o600)")
	if !f.isDated {
		return t.declare("writeFile", "name, content string", writes)
	}
	return t.declare("writeFileAt", "name, content string, modified {{time}}.Time", writes+"\n"+checked("{{os}}.Chtimes(name, modified, modified)"))
}

// rest returns the arguments that follow a file's name.
func (t *teller) rest(f *file, s spec) []string {
	if f.isDated {
		return []string{s.writeContent(t.Scope), f.writeTime(t.Scope, s.age)}
	}
	return []string{s.writeContent(t.Scope)}
}

func (t *teller) write(f *file, name string, s spec) string {
	if t.T != "" {
		return fmt.Sprintf("%s(%s, %s, %s)", t.writer(f), t.T, name, strings.Join(t.rest(f, s), ", "))
	}
	return t.writeUnchecked(name, t.rest(f, s))
}

func (t *teller) writeUnchecked(name string, rest []string) string {
	statement := fmt.Sprintf("%s(%s, []byte(%s), 0o600)", t.Scope.Std("os", "WriteFile"), name, rest[0])
	if len(rest) > 1 {
		statement += fmt.Sprintf("; %s(%s, %s{}, %s)", t.Scope.Std("os", "Chtimes"), name, t.Scope.Std("time", "Time"), rest[1])
	}
	return statement
}

func (t *teller) writeMany(s spec) string {
	dir, format, count, rest := t.Name(path.Dir(s.name)), strconv.Quote(path.Base(disk.Numbered(s.name, s.count))), strconv.Itoa(s.count), t.rest(t.file, s)
	older := func(newest string) string { return newest + t.expand(".Add({{time}}.Duration(1-i)*{{time}}.Hour)") }
	numbered := func(dir, format string) string {
		return t.expand("{{path/filepath}}.Join(") + dir + t.expand(", {{fmt}}.Sprintf(") + format + ", i))"
	}
	if t.T == "" {
		if t.isDated {
			rest[1] = older(rest[1])
		}
		return fmt.Sprintf("for i := 1; i <= %s; i++ { name := %s; %s }", count, numbered(dir, format), t.writeUnchecked("name", rest))
	}
	name, params, passed := "writeFiles", "dir, format string, count int, content string", "content"
	if t.isDated {
		name, params, passed = name+"At", params+", newest {{time}}.Time", passed+", "+older("newest")
	}
	body := fmt.Sprintf("for i := 1; i <= count; i++ {\n%s(t, %s, %s)\n}", t.writer(t.file), numbered("dir", "format"), passed)
	return t.call(name, params, body, append([]string{dir, format, count}, rest...)...)
}

// open writes a file and opens it, in one call, so that a story reads back as it was.
func (t *teller) open(lines []string, f *file, s spec) (_ []string, variable string) {
	variable, name := t.Fresh("file"), t.Name(s.name)
	if t.T == "" {
		return append(lines, t.write(f, name, s), variable+t.expand(", _ := {{os}}.OpenFile(")+name+t.expand(", {{os}}.O_RDWR, 0)")), variable
	}
	params, passed := "name, content string", "content"
	if f.isDated {
		params, passed = params+", modified {{time}}.Time", passed+", modified"
	}
	body := t.writer(f) + "(t, name, " + passed + `)
file, err := {{os}}.OpenFile(name, {{os}}.O_RDWR, 0)
if err != nil {
t.Fatal(err)
}
t.Cleanup(func() { file.Close() })
return file`
	return append(lines, variable+" := "+t.call("openFile", params+"; *{{os}}.File", body, append([]string{name}, t.rest(f, s)...)...)), variable
}

func (t *teller) Check(look facility.Look, view value.Value, report string) string {
	a, name := partsOf(look)
	got, err, length := t.Scope.Local("got"), t.Scope.Local("err"), t.Scope.Builtin("len")
	check := func(call, wrong, label, verb, shown, want string) string {
		format := fmt.Sprintf("%s = %s, %%v, want %s", strings.ReplaceAll(label, "%", "%%"), verb, strings.ReplaceAll(want, "%", "%%"))
		return assertion.Statement(got+", "+err+" := "+call, err+" != nil || "+wrong, report, literal.Quote(format), shown, err)
	}
	counted := func(call, label string, count int64) string {
		size := length + "(" + got + ")"
		return check(call, fmt.Sprint(size, " != ", count), label, "%d", size, strconv.FormatInt(count, 10))
	}
	if look.View == viewContents {
		call, found := t.Scope.Std("os", "ReadFile")+"("+t.Name(name)+")", contentsIn(view)[name]
		if a == bySize {
			return counted(call, "size of "+name, found.size)
		}
		want := t.Scope.Document(found.text)
		return check(call, t.Scope.Builtin("string")+"("+got+") != "+want, name, "%q", got, want)
	}
	label, names, call := strings.TrimSuffix("files in "+name, " in "+root), listingOf(view, name), ""
	if t.isCurrent() && name == root {
		call = t.expand(`{{path/filepath}}.Glob("*")`)
	} else {
		call = t.expand("{{io/fs}}.Glob({{os}}.DirFS(") + t.Name(root) + "), " + strconv.Quote(path.Join(name, anyName)) + ")"
	}
	switch want := fmt.Sprintf("%#v", names); {
	case a == byCount:
		return counted(call, "number of "+label, int64(len(names)))
	case len(names) == 0:
		return check(call, length+"("+got+") != 0", label, "%q", got, "none")
	case t.Scope.Allows("1.21"):
		return check(call, "!"+t.Scope.Std("slices", "Equal")+"("+got+", "+want+")", label, "%q", got, fmt.Sprintf("%q", names))
	default:
		return check(call, assertion.Writer{Scope: t.Scope}.Deep(got, want, assertion.Differ), label, "%q", got, fmt.Sprintf("%q", names))
	}
}
