package files

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/disk"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/clock"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// file describes one as a struct that a search can change. Its content is a text, unless one of its
// documents is set, which is then written as JSON. Its note is that content.
type file struct {
	names
	// passed are further names that a person would give one.
	passed []string
	typ    *types.Struct
	// isDated says that the code reads the times of files, and isAged that they are told on its clock.
	isDated, isAged bool
}

// The fields of a file. Padding is how many bytes come before its content, so that a large size is a
// number. More makes it that many more, with numbers in their names. Age is in seconds, before now or
// before the epoch, and Wait lets more time pass on the clock, since not every disk holds parts of a second. A field that the code has no use for is an empty struct.
const (
	fieldName = iota
	fieldContent
	fieldPadding
	fieldMore
	fieldAge
	fieldWait
	fieldDocuments
)

const maxDocuments = 4

// epoch is the day from which times are counted where there is no clock.
var epoch = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)

var text, nothing types.Type = types.Typ[types.String], types.NewStruct(nil, nil)

func newFile(n *needs.Needs, pkg string, isSeveral bool) file {
	f := file{names: namesOf(n, pkg), isDated: n.Invoked["ModTime"]}
	f.isAged = f.isDated && n.World.Has(clock.Facility.Part)
	parts := []types.Type{text, text, types.Typ[types.Uint32], nothing, nothing, nothing}
	if isSeveral {
		parts[fieldMore] = types.Typ[types.Uint16]
	}
	if f.isDated {
		parts[fieldAge] = types.Typ[types.Int32]
	}
	if f.isAged {
		parts[fieldWait] = types.Typ[types.Int64]
	}
	for _, document := range n.Documents[:min(len(n.Documents), maxDocuments)] {
		if mirrored := facility.Mirror(document); mirrored != nil {
			parts = append(parts, types.NewPointer(mirrored))
		}
	}
	fields := make([]*types.Var, len(parts))
	for i, t := range parts {
		fields[i] = types.NewField(token.NoPos, nil, "F"+strconv.Itoa(i), t, false)
	}
	f.typ = types.NewStruct(fields, nil)
	return f
}

func (f *file) Type() types.Type { return f.typ }
func (f *file) IsTimed() bool    { return f.isAged }
func (*file) Notes() int         { return 1 }

func (f *file) Helpers() []string {
	if f.typ.NumFields() > fieldDocuments {
		return []string{facility.JSONHelper}
	}
	return nil
}

// contents are what a person writes in a file where any text will do.
var contents = []string{"hello\n", "first\nsecond\n", "12\n", "abc"}

// ages are likewise, in seconds.
var ages = []uint64{3600, 24 * 3600, 2 * 3600, 48 * 3600, 60}

func (f *file) Norm(shape *value.Shape, field func(string, types.Type, *value.Shape) fuzz.Norm) fuzz.Norm {
	n := fuzz.Norm{Parts: make([]fuzz.Norm, f.typ.NumFields())}
	n.Parts[fieldName].Filled = true
	for _, name := range slices.Concat(f.passed, f.samples()) {
		n.Parts[fieldName].Samples = append(n.Parts[fieldName].Samples, value.Value{Text: name})
	}
	for _, content := range contents {
		n.Parts[fieldContent].Samples = append(n.Parts[fieldContent].Samples, value.Value{Text: content})
	}
	for _, age := range ages {
		n.Parts[fieldAge].Samples = append(n.Parts[fieldAge].Samples, value.Value{Bits: age})
	}
	for i := fieldDocuments; i < len(n.Parts); i++ {
		n.Parts[i] = field("", f.typ.Field(i).Type(), shape.At(i))
	}
	return n
}

// variants returns a file with each content that most code accepts, and then an empty one.
func (f *file) variants(shape *value.Shape, s facility.Sampler, name string) (all []value.Value) {
	for i := fieldDocuments; i < f.typ.NumFields(); i++ {
		all = append(all, f.named(shape, name, ""))
		all[len(all)-1].Elems[i] = s.Sample(shape.At(i))
	}
	return append(all, f.named(shape, name, contents[1]), f.named(shape, name, contents[2]), f.named(shape, name, ""))
}

func (f *file) named(shape *value.Shape, name, content string) value.Value {
	v := value.Zero(shape)
	if v.Elems[fieldName].Text, v.Elems[fieldContent].Text = name, content; f.isDated {
		v.Elems[fieldAge].Bits = ages[0]
	}
	return v
}

func (f *file) Seed(shape *value.Shape, s facility.Sampler) value.Value {
	all := f.variants(shape, s, f.usual)
	return all[s.Choose(len(all))]
}

// play returns the statements that put the content in a variable, and expressions for the rest.
func (f *file) play(p facility.Player, plain, content string) (statements []string, name, padding, modified string) {
	field := func(at int) string { return plain + "." + f.typ.Field(at).Name() }
	statements = []string{content + " = " + field(fieldContent)}
	for at := fieldDocuments; at < f.typ.NumFields(); at++ {
		statements = append(statements, fmt.Sprintf("if %s != nil {\n%s = %sJSON(%[1]s)\n}", field(at), content, p.Prefix))
	}
	switch modified = "{{time}}.Time{}"; {
	case f.isAged:
		modified = "{{time}}.Now().Add(-{{time}}.Duration(" + field(fieldAge) + ") * {{time}}.Second)"
	case f.isDated:
		modified = fmt.Sprintf("{{time}}.Unix(%d-int64(%s), 0).UTC()", epoch.Unix(), field(fieldAge))
	}
	return statements, field(fieldName), "int64(" + field(fieldPadding) + ")", p.Expand(modified)
}

// maxWait keeps a story's clock far from overflow.
const maxWait = 10 * 365 * 24 * time.Hour

func (f *file) Refine(shape *value.Shape) {
	if wait := shape.At(fieldWait); f.isAged {
		wait.Limited, wait.Max = true, int64(maxWait)
	}
}

// playWait returns a further statement, in whose format %s stands for a file's wait, if it can have one.
func (f *file) playWait(p facility.Player, plain, format string) string {
	if !f.isAged {
		return ""
	}
	return p.Expand("\n" + fmt.Sprintf(format, "{{time}}.Duration("+plain+"."+f.typ.Field(fieldWait).Name()+")"))
}

// spec is a file as it was played.
type spec struct {
	name, content string
	padding       int64
	count         int
	age, wait     time.Duration
}

func specOf(plain value.Value, content string) spec {
	return spec{
		name: plain.Elems[fieldName].Text, content: content, padding: int64(plain.Elems[fieldPadding].Bits),
		count: 1 + int(plain.Elems[fieldMore].Bits), age: time.Duration(int32(plain.Elems[fieldAge].Bits)) * time.Second,
		wait: time.Duration(plain.Elems[fieldWait].Bits),
	}
}

func (s spec) isFolder() bool { return strings.HasSuffix(s.name, "/") }

// each returns the files that it stands for.
func (s spec) each() (all []spec) {
	if s.count == 1 || s.isFolder() {
		return []spec{s}
	}
	for i := range s.count {
		one := s
		one.name, one.count, one.age = fmt.Sprintf(disk.Numbered(s.name, s.count), i+1), 1, s.age+time.Duration(i)*disk.Apart
		all = append(all, one)
	}
	return all
}

func (f *file) valueOf(shape *value.Shape, s spec) (value.Value, error) {
	v := f.named(shape, s.name, s.content)
	if v.Elems[fieldPadding].Bits = uint64(s.padding); f.isDated {
		v.Elems[fieldAge].Bits = uint64(s.age / time.Second)
	}
	if f.isAged {
		v.Elems[fieldWait].Bits = uint64(s.wait)
	}
	if s.count > 1 && shape.At(fieldMore).Kind != value.Uint {
		return v, errors.New("it writes many files, and nothing lists them any more")
	} else if s.count > 1 {
		v.Elems[fieldMore].Bits = uint64(s.count - 1)
	}
	return v, nil
}

// maxSpelt is the most padding that is left for the scope to spell with the content.
const maxSpelt = 1000

func (s spec) writeContent(scope *literal.Scope) string {
	if s.padding <= maxSpelt {
		return scope.Document(strings.Repeat(disk.Filler, int(s.padding)) + s.content)
	}
	size := strconv.FormatInt(s.padding, 10)
	for _, bits := range []int{10, 20} {
		if rest := (s.padding+1)%(1<<bits) - 1; rest <= 1 && s.padding+1 >= 1<<bits {
			size = strings.TrimSuffix(fmt.Sprintf("%d<<%d%+d", (s.padding+1)>>bits, bits, rest), "+0")
		}
	}
	return strings.TrimSuffix(fmt.Sprintf("%s(%q, %s) + %s", scope.Std("strings", "Repeat"), disk.Filler, size, scope.Document(s.content)), ` + ""`)
}

func (f *file) writeTime(scope *literal.Scope, age time.Duration) string {
	switch at := epoch.Add(-age); {
	case !f.isAged:
		return fmt.Sprintf("%s(%d, %s, %d, %d, %d, %d, 0, %s)", scope.Std("time", "Date"), at.Year(), scope.Std("time", at.Month().String()),
			at.Day(), at.Hour(), at.Minute(), at.Second(), scope.Std("time", "UTC"))
	case age == 0:
		return scope.Std("time", "Now") + "()"
	}
	return scope.Std("time", "Now") + "().Add(" + scope.Duration(-age) + ")"
}

var errForeign = errors.New("it has a file that fencepost did not write")

// reader fills a spec from what a test writes. Its first error stays.
type reader struct {
	facility.Written
	spec
	err error
}

func (r *reader) value(expr ast.Expr, t types.Type, shape value.Shape) value.Value {
	v, err := r.Parser.Value(expr, t, &shape)
	r.err = cmp.Or(r.err, err)
	return v
}

func (r *reader) text(expr ast.Expr) string {
	return r.value(expr, text, value.Shape{Kind: value.String}).Text
}

func (r *reader) number(expr ast.Expr) int {
	return int(r.value(expr, types.Typ[types.Int], value.Shape{Kind: value.Int, Bits: 64}).Bits)
}

func (r *reader) readContent(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.BinaryExpr:
		r.readContent(e.X)
		r.content += r.text(e.Y)
		return
	case *ast.CallExpr:
		if r.Parser.Symbol(e.Fun) == (value.Symbol{Package: "strings", Ident: "Repeat"}) && len(e.Args) == 2 && r.text(e.Args[0]) == disk.Filler {
			r.padding = int64(r.number(e.Args[1]))
			return
		}
	}
	r.content = r.text(expr)
}

func (r *reader) readTime(expr ast.Expr) {
	call, ok := expr.(*ast.CallExpr)
	switch {
	case !ok:
		r.err = errForeign
	case len(call.Args) == 1:
		r.age = -r.duration(call.Args[0])
		r.wait = (r.age%time.Second + time.Second) % time.Second
		r.age -= r.wait
	case len(call.Args) == 8:
		month, err := time.Parse("January", r.Parser.Symbol(call.Args[1]).Ident)
		r.err = cmp.Or(r.err, err)
		r.age = epoch.Sub(time.Date(r.number(call.Args[0]), month.Month(), r.number(call.Args[2]), r.number(call.Args[3]), r.number(call.Args[4]), r.number(call.Args[5]), 0, time.UTC))
	}
}

var units = map[string]time.Duration{
	"Nanosecond": time.Nanosecond, "Microsecond": time.Microsecond, "Millisecond": time.Millisecond, "Second": time.Second, "Minute": time.Minute, "Hour": time.Hour,
}

// duration reads what Scope.Duration wrote.
func (r *reader) duration(expr ast.Expr) time.Duration {
	switch e := expr.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return -r.duration(e.X)
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.MUL:
			return time.Duration(r.number(e.X)) * r.duration(e.Y)
		case token.ADD:
			return r.duration(e.X) + r.duration(e.Y)
		case token.SUB:
			return r.duration(e.X) - r.duration(e.Y)
		default:
		}
	}
	unit, ok := units[r.Parser.Symbol(expr).Ident]
	if !ok {
		r.err = errForeign
	}
	return unit
}
