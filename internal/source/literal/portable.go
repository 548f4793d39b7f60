package literal

import (
	"fmt"
	"go/ast"
	"go/types"
	"go/version"
	"math"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Portable makes the scope write only what compiles wherever the package does: on 32-bit
// systems, and with the oldest Go that its module allows, such as "1.22".
func (s *Scope) Portable(goVersion string) { s.goVersion = "go" + goVersion }

// Allows reports whether the file may use what came with a release of Go, such as "1.17".
func (s *Scope) Allows(release string) bool {
	return !version.IsValid(s.goVersion) || version.Compare(s.goVersion, "go"+release) >= 0
}

// NeedsWideInt reports whether writing some values calls for an int of 64 bits.
func (s *Scope) NeedsWideInt(write func()) bool {
	before := s.wideInts
	write()
	return s.wideInts > before
}

// widePrefix begins the name of a helper that converts a constant at run time, since the
// compiler refuses one that is too large for an int.
const widePrefix = "wide"

// sized writes a number of a type that is only as wide as the system's int, if it needs 64 bits.
func (s *Scope) sized(t types.Type, shape *value.Shape, bits uint64) (string, bool) {
	basic, _ := t.Underlying().(*types.Basic)
	if s.goVersion == "" || basic == nil || !ExceedsInt32(basic, bits) {
		return "", false
	}
	for _, limit := range intLimits {
		if step := int64(bits - limit.bits); s.Allows("1.17") && limit.signed == (shape.Kind == value.Int) && limit.least <= step && step <= limit.most {
			return s.Std("math", limit.name) + strings.NewReplacer("+0", "", "+", " + ", "-", " - ").Replace(fmt.Sprintf("%+d", step)), true
		}
	}
	from := types.Typ[types.Uint64]
	if shape.Kind == value.Int {
		from = types.Typ[types.Int64]
	}
	s.wideInts++
	helper := s.Declare(widePrefix+Noun(t), fmt.Sprintf("func(n %s) %s { return %[2]s(n) }", s.Type(from), s.Type(t)))
	return helper + "(" + s.integer(from, shape, bits) + ")", true
}

// ExceedsInt32 reports whether a number of some type would not fit in it on a 32-bit system.
func ExceedsInt32(t *types.Basic, bits uint64) bool {
	switch t.Kind() {
	case types.Int:
		return int64(bits) != int64(int32(bits))
	case types.Uint, types.Uintptr:
		return bits > math.MaxUint32
	}
	return false
}

// nearness is how far from a limit of int a number is still written by that limit.
const nearness = 1024

// intLimits are the limits that go by the system's int, with the steps from each that a type holds.
var intLimits = []struct {
	name        string
	signed      bool
	bits        uint64
	least, most int64
}{
	{"MaxInt", true, math.MaxInt64, -nearness, 0}, {"MinInt", true, -math.MinInt64, 0, nearness},
	{"MaxInt", false, math.MaxInt64, -nearness, nearness}, {"MaxUint", false, math.MaxUint64, -nearness, 0},
}

// widened returns the constant that a call of such a helper is given.
func widened(expr ast.Expr) (ast.Expr, bool) {
	call, ok := expr.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 || !strings.HasPrefix(types.ExprString(call.Fun), widePrefix) {
		return nil, false
	}
	return call.Args[0], true
}

// older returns what stands for a member of a standard package that the file may not use, or "".
func (s *Scope) older(name string) string {
	const unwrap = "wrapper, ok := err.(interface{ Unwrap() error })\nif !ok {\nreturn false\n}\nerr = wrapper.Unwrap()"
	switch {
	case !s.Allows("1.16") && (name == "io.Discard" || name == "io.NopCloser"):
		return s.Import("io/ioutil", "ioutil") + strings.TrimPrefix(name, "io")
	case !s.Allows("1.13") && name == "errors.Is":
		return s.Declare("errorsIs", "func(err, target error) bool {\nfor err != target {\n"+
			"if matcher, ok := err.(interface{ Is(error) bool }); ok && matcher.Is(target) {\nreturn true\n}\n"+unwrap+"\n}\nreturn true\n}")
	case !s.Allows("1.13") && name == "errors.As":
		return s.Declare("errorsAs", fmt.Sprintf("func(err error, target interface{}) bool {\nfor %s(err) != %[1]s(target).Elem() {\n%s\n}\nreturn true\n}", s.Std("reflect", "TypeOf"), unwrap))
	}
	return ""
}
