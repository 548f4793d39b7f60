package testfile

import (
	"math"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const before = `package p
type Size int
const ( Small Size = iota; Large )
type Box struct{ size Size; weight float64 }
var ErrFull error
func (b *Box) Fit(size Size, count int) (Size, error) { return 0, nil }
`

// reread writes a test of before, and reads it after the source is edited.
func reread(t *testing.T, edits ...string) (*Test, StoredRow, error) {
	t.Helper()
	spec := specOf(t, "p.go", before)
	test := testOf(spec.Package.Types, "Box.Fit")
	test.Rows = []Row{{Name: "a", Args: argsOf(t, test, "&Box{}, Large, 2"), Want: value.Outcome{
		Results: []value.Value{number(1), {Text: "full", Class: &value.ErrorClass{Is: []string{"ErrFull"}}}},
		Args:    argsOf(t, test, "&Box{size: 9, weight: math.NaN()}, 0, 0"),
	}}}
	// After an error, only a rival is a reason to check the receiver.
	rival := test.Rows[0].Want
	rival.Args = test.Rows[0].Args
	test.Rows[0].Rivals = []value.Outcome{rival}
	content := rendered(t, spec, test)

	today := testOf(specOf(t, "p.go", strings.NewReplacer(edits...).Replace(before)).Package.Types, "Box.Fit")
	today.Rows = test.Rows
	rows, err := stored(t, content)[0].Rows(today.Func, today.Signature)
	if err != nil {
		return today, StoredRow{}, err
	}
	return today, rows[0], nil
}

func TestRowsAfterEdits(t *testing.T) {
	for name, edits := range map[string][]string{
		"nothing":            nil,
		"renamed parameters": {"size Size, count int", "count Size, size int"},
		"an alias":           {"count int", "count N", "type Size", "type N = int\ntype Size"},
	} {
		test, row, err := reread(t, edits...)
		must(t, err)
		if !row.Holds(&test.Rows[0].Want) || value.Key(row.Args...) != value.Key(test.Rows[0].Args...) {
			t.Errorf("after %s, the row is %v and expects %s", name, row.Args, row.Expected())
		}
		if got, want := row.Expected(), "Large, ErrFull; b becomes &Box{size: 9, weight: math.NaN()}"; got != want {
			t.Errorf("after %s, the row expects %s, want %s", name, got, want)
		}
	}
}

func TestConstantsHaveTodaysValues(t *testing.T) {
	test, row, err := reread(t, "= iota", "= iota + 5")
	must(t, err)
	got := test.Rows[0].Want
	if row.Args[1].Bits != 6 || row.Holds(&got) {
		t.Errorf("the row has %v, and holds for the old value of Large", row.Args)
	}
	if got.Results[0] = number(6); !row.Holds(&got) {
		t.Error("the row does not hold for the new value of Large")
	}
}

func TestNewFieldIsNotCompared(t *testing.T) {
	test, row, err := reread(t, "weight float64", "weight float64; uses int")
	must(t, err)
	got := test.Rows[0].Want
	got.Args[0].Elems[0].Elems = []value.Value{number(9), value.OfFloat(math.NaN()), number(1)}
	if !row.Holds(&got) {
		t.Error("the row fails on a field that its test does not look at")
	}
}

func TestReceiverThatLostItsPointer(t *testing.T) {
	test, row, err := reread(t, "b *Box", "b Box")
	must(t, err)
	got := test.Rows[0].Want
	if got.Args = make([]value.Value, 3); row.Holds(&got) {
		t.Error("the row holds, though the method can no longer change its receiver")
	}
}

func TestRowsThatNoLongerFit(t *testing.T) {
	for want, edits := range map[string][]string{
		"parameters have changed":      {", count int", ""},
		"results have changed":         {"(Size, error) { return 0,", "error { return"},
		"count has type int, where":    {"count int", "count int64"},
		"want has type Size, where":    {"(Size, error)", "(int, error)"},
		"type of result 2 has changed": {"error) { return 0, nil", "bool) { return 0, true"},
		"undefined: Large":             {"Large", "Big"},
		"has no field size":            {"size Size;", ""},
		`has no error named "ErrFull"`: {"ErrFull", "ErrTooFull"},
	} {
		_, _, err := reread(t, edits...)
		wantError(t, err, want)
	}
}

// TestDamage reads a file with each line left out in turn. Whatever
// still parses must give rows or an error, never a panic.
func TestDamage(t *testing.T) {
	spec := specOf(t, "p.go", before)
	test := testOf(spec.Package.Types, "Box.Fit")
	returning(test, argsOf(t, test, "&Box{}, Large, 2"), number(1), value.Value{Text: "full"})
	test.Rows = append(test.Rows, Row{Args: test.Rows[0].Args, Want: value.Outcome{End: value.Panicked, Message: "boom"}})
	lines := strings.SplitAfter(rendered(t, spec, test), "\n")
	refused := 0
	for i := range lines {
		file, err := Read(save(t, strings.Join(lines[:i], "")+strings.Join(lines[i+1:], "")))
		if err != nil {
			continue
		}
		if len(file.Tests) == 0 {
			if !file.HasAdditions() && !file.Garbled {
				t.Errorf("without line %d, the test is lost unnoticed", i+1)
			}
		} else if _, err := file.Tests[0].Rows(test.Func, test.Signature); err != nil {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
