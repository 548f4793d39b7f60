package literal

import (
	"fmt"
	"go/types"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// limits are the integer constants of package math that values are written by.
var limits = []struct {
	name      string
	negative  bool
	magnitude uint64
}{
	{"MaxInt16", false, math.MaxInt16}, {"MinInt16", true, -math.MinInt16}, {"MaxUint16", false, math.MaxUint16},
	{"MaxInt32", false, math.MaxInt32}, {"MinInt32", true, -math.MinInt32}, {"MaxUint32", false, math.MaxUint32},
	{"MaxInt64", false, math.MaxInt64}, {"MinInt64", true, -math.MinInt64}, {"MaxUint64", false, math.MaxUint64},
}

var floatLimits = map[float64]string{
	math.MaxFloat64: "MaxFloat64", math.SmallestNonzeroFloat64: "SmallestNonzeroFloat64",
	math.MaxFloat32: "MaxFloat32", math.SmallestNonzeroFloat32: "SmallestNonzeroFloat32",
}

var units = []struct {
	name string
	size time.Duration
}{
	{"Hour", time.Hour}, {"Minute", time.Minute}, {"Second", time.Second},
	{"Millisecond", time.Millisecond}, {"Microsecond", time.Microsecond}, {"Nanosecond", time.Nanosecond},
}

func (s *Scope) integer(t types.Type, shape *value.Shape, bits uint64) string {
	if text, ok := s.sized(t, shape, bits); ok {
		return text
	}
	sign, magnitude := "", bits
	if shape.Kind == value.Int && int64(bits) < 0 {
		sign, magnitude = "-", -bits
	}
	if magnitude == 0 {
		return "0"
	}
	isChar := shape.Char && sign == "" && len(s.enumOf(t)) == 0
	if r := rune(magnitude); isChar && readable(r) && (shape.Bits > 8 || r < utf8.RuneSelf) {
		return strconv.QuoteRune(r)
	}
	if limit := s.nearLimit(shape, sign != "", magnitude); limit != "" {
		return limit
	}
	switch {
	case isDuration(t):
		return s.Duration(time.Duration(bits))
	case shape.Mask:
		return fmt.Sprintf("%#x", magnitude)
	case isChar && magnitude > 9, rounderInHex(magnitude):
		return fmt.Sprintf("%s%#02x", sign, magnitude)
	default:
		return sign + strconv.FormatUint(magnitude, 10)
	}
}

// nearLimit writes a number that is within one of a limit of package math.
func (s *Scope) nearLimit(shape *value.Shape, negative bool, magnitude uint64) string {
	up, down := " + 1", " - 1"
	if negative {
		up, down = down, up
	}
	for _, limit := range limits {
		// In a wider type, 65535 is more likely a port than a limit.
		if limit.negative != negative || limit.magnitude <= math.MaxUint16 && shape.Bits != 16 {
			continue
		}
		switch magnitude {
		case limit.magnitude:
			return s.Std("math", limit.name)
		case limit.magnitude + 1:
			return s.Std("math", limit.name) + up
		case limit.magnitude - 1:
			return s.Std("math", limit.name) + down
		}
	}
	return ""
}

// rounderInHex picks out masks and large powers of two, with their neighbours.
func rounderInHex(n uint64) bool {
	significant := func(base int, top string) int {
		digits := strconv.FormatUint(n, base)
		return min(len(strings.ReplaceAll(digits, "0", "")), len(strings.ReplaceAll(digits, top, "")))
	}
	return n > 1<<16+1 && significant(16, "f")+3 < significant(10, "9")
}

func isDuration(t types.Type) bool {
	return types.TypeString(types.Unalias(t), nil) == "time.Duration"
}

// Duration writes a length of time in its plainest unit.
func (s *Scope) Duration(d time.Duration) string {
	if d.Abs() > time.Microsecond {
		switch {
		case (d-1)%time.Millisecond == 0:
			return s.inUnits(d-1, "*") + " + " + s.Std("time", "Nanosecond")
		case (d+1)%time.Millisecond == 0:
			return s.inUnits(d+1, "*") + " - " + s.Std("time", "Nanosecond")
		}
	}
	return s.inUnits(d, " * ")
}

func (s *Scope) inUnits(d time.Duration, times string) string {
	i := 0
	for d%units[i].size != 0 {
		i++
	}
	switch count, unit := int64(d/units[i].size), s.Std("time", units[i].name); count {
	case 1:
		return unit
	case -1:
		return "-" + unit
	default:
		return strconv.FormatInt(count, 10) + times + unit
	}
}

// isConstant reports whether a float can be written as a Go constant.
func isConstant(f float64) bool {
	return !math.IsNaN(f) && !math.IsInf(f, 0) && (f != 0 || !math.Signbit(f))
}

func (s *Scope) float(t types.Type, bits int, f float64) string {
	sign := ""
	if math.Signbit(f) {
		sign = "-"
	}
	switch name := floatLimits[math.Abs(f)]; {
	case name != "":
		return sign + s.Std("math", name)
	case isConstant(f):
		return decimal(f, bits)
	case math.IsNaN(f):
		return s.convertFrom(types.Float64, t, s.Std("math", "NaN()"))
	case f == 0:
		return s.convertFrom(types.Float64, t, s.Std("math", "Copysign(0, -1)"))
	default:
		return s.convertFrom(types.Float64, t, s.Std("math", "Inf("+sign+"1)"))
	}
}

func decimal(f float64, bits int) string {
	if size := math.Abs(f); size >= 1e-5 && size < 1e9 {
		return strconv.FormatFloat(f, 'f', -1, bits)
	}
	return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(f, 'g', -1, bits))
}

func (s *Scope) complex(t types.Type, bits int, re, im float64) string {
	switch wide := types.Typ[types.Float64]; {
	case !isConstant(re) || !isConstant(im):
		call := s.Builtin("complex") + "(" + s.float(wide, 64, re) + ", " + s.float(wide, 64, im) + ")"
		return s.convertFrom(types.Complex128, t, call)
	case im == 0:
		return decimal(re, bits)
	case re == 0:
		return decimal(im, bits) + "i"
	case im < 0:
		return decimal(re, bits) + " - " + decimal(-im, bits) + "i"
	default:
		return decimal(re, bits) + " + " + decimal(im, bits) + "i"
	}
}
