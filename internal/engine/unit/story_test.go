package unit_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore/exploretest"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const storiesPerUnit = 60

// forms are parts of what each unit's stories must come to have, or the round trip says too little.
var forms = map[string][]string{
	"Stack":   {"for i := 0;", "recover()", "errors.Is(", "errors.As(", "fmt.Sprint(recover())", "buf := ", "range []struct"},
	"Chain":   {"for i := 1;", "l := ", "l.Detach()", ".Has(l", ".Longest(c"},
	"Printer": {"strings.Builder", ".Indent = "},
	"Cache":   {"Stub{}", ".calls"},
	"Move":    {"Stub{}", ".calls"},
	"Home":    {`t.Setenv("APP_ROOT", "a")`, "os.Unsetenv("},
}

// TestStoriesRoundTrip plays random stories, writes them as a test, reads that back and plays it again.
func TestStoriesRoundTrip(t *testing.T) {
	source, err := os.ReadFile("testdata/types.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	prog, _ := exploretest.Load(t, string(source))
	pkg := prog.Packages[0]
	units, machine := unit.Select(prog, pkg, func(*load.Story) bool { return true }), interp.New(prog, pkg, effect.Constants(pkg))
	for name, wanted := range forms {
		t.Run(name, func(t *testing.T) {
			u := unit.Named(units, name)
			survey := u.Open(false, &report.Entry{})
			p := player{t, u, pkg, &interp.Subject{Machine: machine, Func: survey.Entry, Signature: &survey.Signature}}
			cases := p.randomCases(rand.New(rand.NewPCG(1, 2)))
			content := p.write(cases)
			for _, form := range wanted {
				if !strings.Contains(content, form) {
					t.Errorf("no story has %s", form)
				}
			}
			stored := p.read(content)
			if unit.Named(units, "Clamp").Reads(stored) || !u.Reads(stored) {
				t.Error("the test is taken for a table")
			}
			read := u.Read(p.Signature, stored, testfile.Today{Package: pkg.Types})
			rows := read.Rows
			if len(rows) != len(cases) {
				t.Fatalf("read %d stories of %d", len(rows), len(cases))
			}
			for place, row := range rows {
				// A table holds stories that were far apart.
				i := slices.IndexFunc(cases, func(c *unit.Case) bool { return c.Name == read.Labels[place].Name })
				if row.Err != nil {
					t.Fatalf("cannot read it back: %v\n%s", row.Err, p.write(cases[i:i+1]))
				}
				again := p.play(cases[i].Name, row.Args)
				if logOf(again) != logOf(cases[i]) {
					t.Fatalf("has another log:\n%s\nis read as\n%s", p.write(cases[i:i+1]), p.write([]*unit.Case{again}))
				}
				if review := read.Review(place, again); review.Lacks || review.Oversteps || len(review.Caught) != len(again.Caught) {
					t.Fatalf("its checks notice %d of %d shifts, and lack one: %v\n%s", len(review.Caught), len(again.Caught), review.Lacks, p.write(cases[i:i+1]))
				}
				cases[i] = again
			}
			if again := p.write(cases); again != content {
				t.Errorf("is written in another way the second time:\n%s\nwas\n%s", again, content)
			}
		})
	}
}

// player runs one unit in the interpreter.
type player struct {
	t    *testing.T
	unit unit.Unit
	pkg  *load.Package
	*interp.Subject
}

func (p player) play(name string, args []value.Value) *unit.Case {
	var shifts []border.Mutant
	for _, site := range p.pkg.Sites.Sites {
		shifts = append(shifts, site.Shifts()...)
	}
	target := fuzz.Target{Subject: p.Subject, Signature: p.Signature, Sites: p.pkg.Sites.Sites}
	c := &unit.Case{Name: name, Verdict: target.Screen(args, shifts)}
	for _, caught := range c.Caught {
		c.Rivals = append(c.Rivals, caught.Outcome)
	}
	return c
}

// randomCases begins each story as a seed does, so that most of the steps after it have their operands.
func (p player) randomCases(r *rand.Rand) (cases []*unit.Case) {
	seeds := p.unit.Search(p.Signature).Seeds
	for range 2 * storiesPerUnit {
		steps := slices.Clone(seeds[r.IntN(len(seeds))][0].Elems)
		for range r.IntN(10) {
			steps = append(steps, randomValue(r, p.Signature.Params[0].At(0)))
		}
		c := p.play(fmt.Sprintf("n < %d: on", len(cases)), input.Canonical(p.Signature.Params, []value.Value{{Elems: steps}}))
		if c.Outcome.End == value.Returned {
			if cases = append(cases, c); len(cases) == storiesPerUnit {
				return cases
			}
		}
	}
	p.t.Fatalf("only %d stories come to an end", len(cases))
	return nil
}

func (p player) write(cases []*unit.Case) string {
	content, err := testfile.Render(testfile.Spec{Package: p.pkg, Source: p.unit.Func().File, Tests: []testfile.Entry{p.unit.Test(p.Signature, cases)}})
	if err != nil {
		p.t.Fatal(err)
	}
	return string(content)
}

func (p player) read(content string) *testfile.Stored {
	path := filepath.Join(p.t.TempDir(), testfile.PathFor("m.go"))
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		p.t.Fatal(err)
	}
	file, err := testfile.Read(path)
	if err != nil {
		p.t.Fatal(err)
	}
	return &file.Tests[0]
}

// logOf returns all that a story gave. A step that was skipped is not written, so it is left out.
func logOf(c *unit.Case) string {
	if c.Outcome.End != value.Returned {
		return c.Outcome.Message
	}
	results := slices.Clone(c.Outcome.Results)
	results[0].Elems = slices.DeleteFunc(slices.Clone(results[0].Elems), func(entry value.Value) bool { return entry.Elems[0].Bits == 0 })
	// A function literal is made where it is first used.
	slices.SortFunc(results[0].Elems, func(a, b value.Value) int { return strings.Compare(value.Key(a), value.Key(b)) })
	return value.Key(results...)
}

func randomValue(r *rand.Rand, shape *value.Shape) value.Value {
	v := value.Zero(shape)
	switch kind := shape.Kind; {
	case shape.Limited:
		v.Bits = r.Uint64N(uint64(min(shape.Max, 20)) + 1)
	case shape.Described():
	case kind == value.Bool, kind == value.Int, kind == value.Uint:
		v.Bits = input.SortOf(shape).Wrap(uint64(r.IntN(12) - 2))
	case kind == value.Float:
		v = value.OfFloat(float64(r.IntN(40)-10) / 3)
	case kind == value.String, kind == value.Bytes:
		v = value.Value{Text: []string{"", "a", "b c", `"%d\`, "`\n", "é\xff"}[r.IntN(6)]}
	case kind == value.Slice:
		for range r.IntN(3) {
			v = value.Value{Elems: append(v.Elems, randomValue(r, shape.At(0)))}
		}
	case kind == value.Struct:
		for i := range v.Elems {
			v.Elems[i] = randomValue(r, shape.At(i))
		}
	}
	return v
}
