package model

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Numeral is the pattern of a decimal number.
const Numeral = `[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`

var (
	numeral    = regexp.MustCompile(`^` + Numeral + `$`)
	identifier = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)
)

// ParseNumber reads a finite decimal number.
func ParseNumber(text string) (x float64, ok bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && numeral.MatchString(text)
}

// Exact writes a number so that it reads back the same, with an exponent only where
// plain digits would be very long.
func Exact(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-20 || size > 1e20) {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strconv.FormatFloat(x+0, 'f', -1, 64)
}

// Rounded returns x to so many significant digits.
func Rounded(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}

// Short writes a number for people, to six digits but with all of its whole part.
func Short(x float64) string {
	if math.Abs(x) >= 1e5 {
		return Exact(math.Round(x))
	}
	return Exact(Rounded(x, 6))
}

// Digits returns how many significant digits it takes to write x.
func Digits(x float64) int {
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
	return len(strings.Trim(strings.Replace(mantissa, ".", "", 1), "0"))
}

// Roundest returns the number from low to high, both included, that has the fewest digits.
func Roundest(low, high float64) float64 {
	if low <= 0 && 0 <= high {
		return 0
	}
	middle := low + (high-low)/2
	for digits := 1; digits < 17; digits++ {
		if x := Rounded(middle, digits); low <= x && x <= high {
			return x
		}
	}
	return middle
}

// Near returns a round value of the axis in an interval, about a share of the way along it.
func (a Axis) Near(in Interval, share, slack float64) float64 {
	low, high := a.Ends(in)
	x := in.From + share*in.Width()
	if a.Integer {
		x = math.Round(x)
	} else {
		x = Roundest(max(low, x-slack*in.Width()), min(high, x+slack*in.Width()))
	}
	return min(max(x, low), high)
}

// Check says what is wrong with an input's name or range.
func (a Axis) Check() error {
	const widest = 1e150
	switch {
	case !identifier.MatchString(a.Name):
		return fmt.Errorf("%q is not a name: use letters, digits and _", a.Name)
	case a.Name == "state" || a.Name == "output" || a.Name == "seconds":
		return fmt.Errorf("the name %s has a meaning of its own: choose another", a.Name)
	case !(a.Min < a.Max):
		return fmt.Errorf("the range of %s must go from a lower number to a higher", a.Name)
	case max(-a.Min, a.Max) > widest:
		return fmt.Errorf("the range of %s must lie within ±%g", a.Name, widest)
	case a.Integer && (a.Min != math.Trunc(a.Min) || a.Max != math.Trunc(a.Max) || max(-a.Min, a.Max) >= 1<<52):
		return fmt.Errorf("%s takes whole numbers, so its range needs whole ends within ±2^52", a.Name)
	}
	return nil
}

// DescribePoint writes a point as "x = 3, state = 1".
func DescribePoint(axes []Axis, point []float64) string {
	return describe(axes, func(i int) float64 { return point[i] }, func(i int) string { return axes[i].Name + " = " + Exact(point[i]) })
}

// DescribeBox writes a box as "0 <= x < 22, state = 1".
func DescribeBox(axes []Axis, box Box) string {
	tally := func(i int) float64 { return math.Ceil(box[i].To) - 1 }
	return describe(axes, tally, func(i int) string { return axes[i].Describe(box[i]) })
}

// describe joins the texts of the axes, leaving out the numbers that a state does not hold.
func describe(axes []Axis, tally func(axis int) float64, text func(axis int) string) string {
	var parts []string
	held := math.Inf(1)
	for i, axis := range axes {
		if axis.Tally {
			if held = tally(i); held == 0 {
				parts = append(parts, strings.Replace(strings.TrimSuffix(axis.Name, TallyName), ".", " ", 1)+"at reset")
			}
		} else if held--; held >= 0 {
			parts = append(parts, text(i))
		}
	}
	return strings.Join(parts, ", ")
}

// TallyName is the name of a component's tally.
const TallyName = "stored"

// Describe writes an interval of the axis as a comparison.
func (a Axis) Describe(in Interval) string {
	low, high := a.Ends(in)
	if low == high || !a.Integer && in.Width() < 1e-11*a.Width() {
		return a.Name + " = " + Exact(Roundest(low, high))
	}
	first, second := "<=", "<="
	if !a.Integer {
		if Digits(Below(low)) < Digits(low)-2 || low == Above(0) {
			low, first = Below(low), "<"
		}
		if high != 0 && Digits(high) > Digits(in.To)-3 {
			high, second = in.To, "<"
		}
		// Enough digits to tell the ends apart.
		digits := 6
		for digits < 17 && math.Abs(Rounded(low, digits)-low)+math.Abs(Rounded(high, digits)-high) > in.Width()/100 {
			digits++
		}
		low, high = Rounded(low, digits), Rounded(high, digits)
	}
	return fmt.Sprintf("%s %s %s %s %s", Exact(low), first, a.Name, second, Exact(high))
}

// Describe writes the function as a sum.
func (a Affine) Describe(axes []Axis) string {
	var text strings.Builder
	add := func(factor float64, name string) {
		switch {
		case factor == 0:
			return
		case text.Len() == 0 && factor < 0:
			text.WriteString("-")
		case factor < 0:
			text.WriteString(" - ")
		case text.Len() > 0:
			text.WriteString(" + ")
		}
		size := Short(math.Abs(factor))
		if size == "1" && name != "" {
			size = ""
		}
		text.WriteString(strings.TrimSpace(size + " " + name))
	}
	add(a.Constant, "")
	for i, slope := range a.Slopes {
		add(slope, axes[i].Name)
	}
	if text.Len() == 0 {
		return "0"
	}
	return text.String()
}
