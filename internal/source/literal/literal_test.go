package literal

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

const declarations = `
type (
	Size    uint8
	Mode    uint
	Grams   int
	Unit    string
	Celsius float32
	Flag    bool
	Blob    []byte
	Wave    complex64
	Ref     *Point
	Handler func()
	Figure  interface{ Area() int }
	Group   []Figure
	Point   struct{ X, Y int }
	Tree    struct {
		Point
		Kids  []*Tree
		Tags  map[Point]Unit
		Limit *Grams
		When  time.Time
		Wait  time.Duration
		Month time.Month
		Visit Handler
		_     int
	}
)

const (
	Small Size = iota
	Medium
	Large
	DefaultSize = Medium
)

const (
	Read Mode = 1 << iota
	Write
	Exec
)

const Limit Grams = 2000
const Metre Unit = "m"

type Fault struct{}

func (Fault) Error() string { return "fault" }

var ErrFault error = Fault{}

func (p *Point) Move(by *int, steps ...Size) (Point, error) { return *p, nil }
func (Grams) Heavy(time.Duration, ...interface{}) {}
func (Handler) Serve() (func(), time.Location) { return nil, time.Location{} }
func (Size) Next() {}
func (Size) Area() int { return 0 }
func (Unit) Area() int { return 0 }
func (*Grams) Area() int { return 0 }
func (*Point) Area() int { return 0 }
func (Group) Area() int { return 0 }
func (Blob) Sum(float64) {}
`

var (
	sizes    = types.SizesFor("gc", "amd64")
	standard = importer.Default()
	imports  = map[string]string{"math": "math", "strings": "strings", "bytes": "bytes", "slices": "slices", "time": "time", "errors": "errors"}
)

// compile type-checks the declarations and more, in the oldest language.
func compile(t *testing.T, head, more string) *types.Package {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", "package p\nimport \"time\"\n"+head+declarations+more, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{Importer: standard, GoVersion: "go1.13"}).Check("p", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func parse(pkg *types.Package, typ, source string) (types.Type, *value.Shape, value.Value, error) {
	fset := token.NewFileSet()
	expr, err := parser.ParseExprFrom(fset, "", "f("+typ+", "+source+")", 0)
	if err != nil {
		return nil, nil, value.Value{}, err
	}
	p, args := NewParser(fset, pkg, imports), expr.(*ast.CallExpr).Args
	t, err := p.Type(args[0])
	if err != nil {
		return nil, nil, value.Value{}, err
	}
	shape := input.ShapeOf(t, pkg, sizes, nil)
	v, err := p.Value(args[1], t, &shape)
	return t, &shape, v, err
}

func TestValue(t *testing.T) {
	pkg := compile(t, "", "")
	as := strings.Repeat("a", 30)
	for _, tt := range []struct{ typ, from, want string }{
		{"Size", "1", "Medium"},
		{"Size", "10", "10"},
		{"Mode", "5", "Read | Exec"},
		{"Mode", "9", "9"},
		{"Grams", "Limit", "2000"},
		{"Unit", `"m"`, "Metre"},
		{"time.Month", "2", "time.February"},
		{"rune", "122", "'z'"},
		{"rune", "0xd800", "0xd800"},
		{"rune", "0x110000", "0x110000"},
		{"byte", "0xe9", "0xe9"},
		{"uint8", "122", "122"},
		{"int64", "1<<63 - 1", "math.MaxInt64"},
		{"int64", "-1<<63 + 1", "math.MinInt64 + 1"},
		{"int", "65535", "65535"},
		{"int", "1000000", "1000000"},
		{"uint32", "16711680", "0xff0000"},
		{"time.Duration", "90e9", "90 * time.Second"},
		{"time.Duration", "2e9 + 1", "2*time.Second + time.Nanosecond"},
		{"float64", "1e21", "1e21"},
		{"Celsius", "0.1", "0.1"},
		{"Celsius", "math.Inf(-1)", "Celsius(math.Inf(-1))"},
		{"float64", "math.Copysign(0, -1)", "math.Copysign(0, -1)"},
		{"Wave", "1 - 2i", "1 - 2i"},
		{"string", `"a\xff\u202e"`, `"a\xff\u202e"`},
		{"string", `"\\d"`, "`\\d`"},
		{"Unit", `"x` + as + `"`, `Unit("x" + strings.Repeat("a", 30))`},
		{"[]byte", "[]byte{97, 98, 99}", `[]byte("abc")`},
		{"Blob", `Blob("\x80\x00")`, "Blob{0x80, 0}"},
		{"[]int", "[]int{19: 0}", "make([]int, 20)"},
		{"[99]int", "[99]int{0: 1, 50: 2}", "[99]int{1, 50: 2}"},
		{"[99]byte", "[99]byte{49, 50, 51, 52, 53, 54, 55, 56, 57}", `byteArrayOf("123456789")`},
		{"[]int", "[]int{7, 7, 7, 7, 7, 7, 7, 7, 7}", "slices.Repeat([]int{7}, 9)"},
		{"[]*Point", "[]*Point{&Point{X: 0, Y: 1}, nil}", "[]*Point{{Y: 1}, nil}"},
		{"*Grams", "&1", "gramsPtr(1)"},
		{"time.Time", "time.Date(2023, 14, 29, 0, 0, 0, 5, time.UTC)", "time.Date(2024, time.February, 29, 0, 0, 0, 5, time.UTC)"},
		{"time.Time", "time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC)", "time.Time{}"},
		{"[]interface{}", `[]interface{}{-1, 2.0, 0.5, "", true}`, `[]interface{}{-1, float64(2), 0.5, "", true}`},
		{"Group", "Group{Size(1), Size(9), &Point{}}", "Group{Medium, Size(9), &Point{}}"},
	} {
		typ, shape, v, err := parse(pkg, tt.typ, tt.from)
		if err != nil {
			t.Errorf("%s: %v", tt.from, err)
		} else if got := NewScope(pkg, nil).Value(typ, shape, v); got != tt.want {
			t.Errorf("%s %s is written %s, want %s", tt.typ, tt.from, got, tt.want)
		}
	}
}

func TestParseRejects(t *testing.T) {
	pkg := compile(t, "", "")
	for _, tt := range []struct{ typ, from, want string }{
		{"Size", "Huge", "undefined: Huge"},
		{"Size", "256", "256 is not a value of type p.Size"},
		{"int8", "-129", "not a value"},
		{"uint", "-1", "not a value"},
		{"int", "1.5", "not a value"},
		{"int", "Limit", "not a value"},
		{"int", `"a"`, "not a value"},
		{"int", "nil", "not a value"},
		{"float32", "1e300", "not a value"},
		{"string", "'a'", "not a value"},
		{"Point", "Point{Z: 1}", "p.Point has no field Z"},
		{"Point", "Tree{}", "not a value"},
		{"*Point", "Point{}", "not a value"},
		{"[]int", "[]int{{}}", "not a value"},
		{"[][1]int", "[][1]int{{1, 2}}", "not a value"},
		{"map[Size]int", "map[Size]int{Medium: 1, 1: 2}", "same key twice"},
		{"[]int", "make([]int, 1e12)", "not a length"},
		{"Figure", "Point{}", "not a value"},
		{"time.Time", "time.Date(2024, 1, 1, 0, 0, 0, 0, time.Local)", "not a value"},
		{"Handler", "func(int) {}", "not a value"},
	} {
		if _, _, _, err := parse(pkg, tt.typ, tt.from); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s as %s: error = %v, want %q", tt.from, tt.typ, err, tt.want)
		}
	}
}

// TestRoundTrip checks that what is written compiles, and reads back the same.
func TestRoundTrip(t *testing.T) {
	pkg := compile(t, "", "")
	random := rand.New(rand.NewPCG(1, 2))
	var body strings.Builder
	for typ := range strings.SplitSeq("bool Flag int8 int16 rune int64 byte uint16 uint32 uint64 uintptr Size Mode Unit string float64 "+
		"Celsius complex128 Wave time.Duration []byte Blob [30]byte []Size [][]byte []Blob [2][]Celsius *[]int **Unit *Blob []Ref "+
		"*map[int]bool []*[1]int map[string]*Wave map[[2]Size]Point struct{A,b*int} Tree "+
		"time.Time []*time.Time Figure []interface{} map[int]error func(int,...Size)(Figure,*int)", " ") {
		parsed, shape, _, _ := parse(pkg, typ, "nil")
		for i := range 150 {
			want := randomValue(random, shape, 3)
			s := NewScope(pkg, nil)
			s.Wrap = i%2 == 0
			source := s.Value(parsed, shape, want)
			if _, _, got, err := parse(pkg, typ, source); err != nil || !value.Equal(shape, want, got, 0) || s.Value(parsed, shape, got) != source {
				t.Fatalf("%s %s: got %v, %v; want %v", typ, source, got, err, want)
			}
			fmt.Fprintf(&body, "{\n%s\nvar _ %s = %s\n}\n", strings.Join(s.Helpers(), "\n"), typ, source)
		}
	}
	compile(t, `import ("bytes"; "errors"; "math"; "strings")`, "func _() {\n"+body.String()+"}")
}

func randomValue(r *rand.Rand, shape *value.Shape, depth int) (v value.Value) {
	count := shape.Len
	switch shape.Kind {
	case value.Bool:
		return value.Value{Bits: r.Uint64N(2)}
	case value.Int, value.Uint:
		if shape.Limited {
			return value.Value{Bits: uint64(shape.Min + r.Int64N(shape.Max-shape.Min+1))}
		}
		near := []uint64{0, 0, r.Uint64N(130), 1 << r.IntN(64), -(1 << r.IntN(64)), r.Uint64(), r.Uint64N(99) * 1e9, -(r.Uint64N(9) * 1e6)}
		bits, spare := near[r.IntN(len(near))]+r.Uint64N(3)-1, 64-shape.Bits
		if shape.Kind == value.Int {
			return value.Value{Bits: uint64(int64(bits<<spare) >> spare)}
		}
		return value.Value{Bits: bits << spare >> spare}
	case value.Float:
		some := []float64{0, math.NaN(), math.Inf(1), math.MaxFloat64, math.MaxFloat32, 5e-324, 1e-45, r.Float64(), float64(r.IntN(99)), math.Float64frombits(r.Uint64())}
		f := math.Copysign(some[r.IntN(len(some))], r.Float64()-0.5)
		if shape.Bits == 32 {
			f = float64(float32(f))
		}
		return value.OfFloat(f)
	case value.String, value.Bytes:
		some := []string{"a", "m", "\x00", "\xff", "é", "\xc3", "`", `"`, `\`, "\r\n", "\uFEFF", "ab", "*/", "%d"}
		for range r.IntN(4) {
			v.Text += strings.Repeat(some[r.IntN(len(some))], 1+r.IntN(2)*r.IntN(40))
		}
		v.Nil = shape.Kind == value.Bytes && v.Text == "" && r.IntN(2) == 0
		return v
	case value.Opaque, value.Cut:
		return value.Zero(shape)
	case value.Pointer, value.Slice, value.Map:
		if depth == 0 || r.IntN(5) == 0 {
			return value.Zero(shape)
		}
		if shape.Described() {
			depth++
		}
		count, depth = map[value.Kind]int{value.Pointer: 1, value.Slice: r.IntN(3) * r.IntN(9), value.Map: 2 * r.IntN(3)}[shape.Kind], depth-1
	}
	sparse := count > 8 && r.IntN(2) == 0
	for i := range count {
		if sparse && r.IntN(12) > 0 {
			v.Elems = append(v.Elems, value.Zero(shape.At(i)))
		} else {
			v.Elems = append(v.Elems, randomValue(r, shape.At(i), depth))
		}
	}
	if shape.Kind == value.Map {
		return value.SortedMap(v.Elems)
	}
	return v
}

// method returns a method, and arguments read from source.
func method(t *testing.T, pkg *types.Package, typ, name string, sources ...string) (*types.Func, *value.Signature, []value.Value) {
	t.Helper()
	obj, _, _ := types.LookupFieldOrMethod(pkg.Scope().Lookup(typ).Type(), true, pkg, name)
	fn := obj.(*types.Func)
	var args []value.Value
	for i, param := range input.Params(fn) {
		_, _, arg, err := parse(pkg, types.TypeString(param.Type(), types.RelativeTo(pkg)), sources[i])
		if err != nil {
			t.Fatal(err)
		}
		args = append(args, arg)
	}
	return fn, new(input.SignatureOf(fn, sizes, input.Usage{})), args
}

func TestCall(t *testing.T) {
	pkg := compile(t, "", "var strings int")
	none := []string{}
	for _, tt := range []struct {
		typ, name string
		args      []string
		want      Witness
	}{
		{"Point", "Move", []string{"&Point{X: 1}", "&2", "nil"},
			Witness{[]string{"intPtr := func(v int) *int { return &v }"}, "(&Point{X: 1}).Move(intPtr(2))", none}},
		{"Point", "Move", []string{"&Point{}", "nil", "[]Size{2}"}, Witness{none, "(&Point{}).Move(nil, []Size{Large}...)", none}},
		{"Grams", "Heavy", []string{"1<<63 - 1", "1e9", "nil"},
			Witness{none, "Grams(math.MaxInt64).Heavy(time.Second, nil...)", []string{"math", "time"}}},
		{"Handler", "Serve", []string{"nil"}, Witness{none, "Handler(nil).Serve()", none}},
		{"Size", "Next", []string{"0"}, Witness{none, "Small.Next()", none}},
		{"Blob", "Sum", []string{`Blob("a")`, "1"}, Witness{none, `Blob("a").Sum(1)`, none}},
		{"Blob", "Sum", []string{`Blob("b" + strings.Repeat("a", 30))`, "1"},
			Witness{none, `Blob(Blob("b" + stringspkg.Repeat("a", 30))[:31:31]).Sum(1)`, []string{"stringspkg strings"}}},
	} {
		if got := Call(method(t, pkg, tt.typ, tt.name, tt.args...)); !reflect.DeepEqual(got, tt.want) {
			t.Errorf("got %#v, want %#v", got, tt.want)
		}
	}
}

func TestOutcome(t *testing.T) {
	pkg := compile(t, "", "")
	fn, sig, args := method(t, pkg, "Point", "Move", "&Point{}", "&2", "nil")
	_, _, after := method(t, pkg, "Point", "Move", "&Point{X: 2}", "&3", "nil")
	failing := func(class *value.ErrorClass) value.Outcome {
		return value.Outcome{Results: []value.Value{args[0].Elems[0], {Text: "no\n", Class: class}}, Args: args}
	}
	for want, outcome := range map[string]value.Outcome{
		"Point{X: 2}, nil; p becomes &Point{X: 2}; by becomes &3": {Results: []value.Value{after[0].Elems[0], {Nil: true}}, Args: after},

		`Point{}, error "no\n"`:    failing(nil),
		`Point{}, ErrFault "no\n"`: failing(&value.ErrorClass{Is: []string{"ErrFault"}, As: []string{"Fault"}}),
		`Point{}, Fault "no\n"`:    failing(&value.ErrorClass{As: []string{"Fault"}}),
		"panics: boom":             {End: value.Panicked, Message: "boom"},
		`panics: "a\x1b[0m\n"`:     {End: value.Faulted, Message: "a\x1b[0m\n"},
		"does not finish":          {End: value.Hung},
	} {
		if got := Outcome(fn, sig, args, &outcome); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	fn, sig, args = method(t, pkg, "Handler", "Serve", "nil")
	if got := Outcome(fn, sig, args, &value.Outcome{Results: make([]value.Value, 2), Args: args}); got != "non-nil, _" {
		t.Errorf("opaque results are described as %s", got)
	}
}
