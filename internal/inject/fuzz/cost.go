package fuzz

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// letterCost is that of one plain letter, and sets the scale.
	letterCost = 100
	// spelledRun is how many equal elements are read before they are one run.
	spelledRun = 8
	// smallOutcome is the size up to which an outcome costs nothing.
	smallOutcome = 24
)

// Cost measures how odd an input looks. It is 0 for zero values, and about 100
// for each plain letter or digit that a reader has to take in.
func Cost(params []value.Shape, args []value.Value) int {
	return valueCost(argsShape(params), value.Value{Elems: args}) + zeroTimesCost(params, args)
}

// zeroTimesCost charges for each argument that is the zero time. In a field it is
// free, since it need not be written.
func zeroTimesCost(params []value.Shape, args []value.Value) (cost int) {
	for i := range params {
		if params[i].Form == value.AsTime && args[i].Nil {
			cost += zeroTimeCost
		}
	}
	return cost
}

func outcomeCost(o *value.Outcome) int { return max(outcomeSize(o)-smallOutcome, 0) * letterCost / 10 }

func valueCost(s *value.Shape, v value.Value) int {
	cost := ownCost(s, v)
	for i, elem := range v.Elems {
		if isWritten(s, v, i) {
			cost += valueCost(s.At(i), elem)
		}
	}
	return cost + textCost(v.Text)
}

// ownCost is that of a value without its parts and its text.
func ownCost(s *value.Shape, v value.Value) int {
	switch s.Kind {
	case value.Bool:
		return int(v.Bits) * letterCost / 2
	case value.Int, value.Uint:
		return integerCost(s, v)
	case value.Float:
		return floatCost(s, v.Float64())
	case value.Bytes, value.Slice, value.Map, value.Pointer:
		if !v.Nil && !s.NonNil {
			return letterCost/2 + letterCost*len(v.Elems)
		}
	default:
		if s.Detours != nil && s.Detours[v.Elems[0].Bits] {
			return 20 * letterCost
		}
	}
	return 0
}

// isWritten reports whether a test spells out Elems[i]. The zeros in an array need not be
// written, even where they are NULs.
func isWritten(s *value.Shape, v value.Value, i int) bool {
	return s.Counts(v, i) && (s.Kind != value.Array || !isInteger(s.At(i)) || v.Elems[i].Bits != 0)
}

func integerCost(s *value.Shape, v value.Value) int {
	size, negative := magnitude(s, v)
	switch {
	case s.Form == value.AsSeconds:
		return secondsCost(int64(v.Bits))
	case s.Form == value.AsSummerTime:
		return int(size) * 10 * letterCost
	case s.Form == value.AsOffset:
		return secondsCost(int64(size))
	case s.Form == value.AsNanoseconds && size != 0:
		return 4*letterCost + numberCost(size, false)
	case !s.Char:
		return numberCost(size, negative)
	case negative || size > utf8.MaxRune || size >= utf8.RuneSelf && s.Bits == 8:
		return 7*letterCost + numberCost(size, negative)
	default:
		return runeCost(rune(size)) - letterCost
	}
}

// numberCost charges for each digit, and more for those before the last zeros.
func numberCost(size uint64, negative bool) int {
	if size == 0 {
		return 0
	}
	digits, significant := 0, 0
	for rest := size; rest > 0; rest /= 10 {
		digits++
		if significant > 0 || rest%10 != 0 {
			significant++
		}
	}
	if size&(size-1) == 0 || size&(size+1) == 0 {
		significant = min(significant, 3)
	}
	cost := 50*significant + 30*digits + logarithm(size)
	if negative {
		cost += 70
	}
	return cost
}

// logarithm is about 8 times the binary one, and rises at each step up to 16.
func logarithm(n uint64) int {
	if n == 0 {
		return 0
	}
	return 8*(bits.Len64(n)-1) + int(n<<bits.LeadingZeros64(n)>>60&7)
}

// decimal returns the shortest digits of a finite float's size, and the power
// of ten of the first.
func decimal(s *value.Shape, f float64) (digits string, exponent int) {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(math.Abs(f), 'e', -1, int(s.Bits)), "e")
	exponent, _ = strconv.Atoi(power)
	return strings.Replace(mantissa, ".", "", 1), exponent
}

func floatCost(s *value.Shape, f float64) int {
	cost := 0
	if math.Signbit(f) {
		cost = 70
	}
	switch {
	case math.IsNaN(f):
		return 32 * letterCost
	case math.IsInf(f, 0):
		return cost + 30*letterCost
	case f == 0:
		return cost * 12
	}
	digits, exponent := decimal(s, f)
	if exponent < 0 {
		cost += letterCost / 2
		exponent = -exponent
	}
	return cost + 80*len(digits) + 2*int(digits[0]-'0') + 25*min(exponent, 20) + exponent
}

func textCost(text string) int {
	cost, run, last := 0, 0, ""
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if text[:size] != last {
			run = 0
		}
		run++
		switch {
		case run > spelledRun:
			cost += 2
		case r == utf8.RuneError && size == 1:
			cost += 9*letterCost + byteCost(text[0])
		default:
			cost += runeCost(r)
		}
		last, text = text[:size], text[size:]
	}
	return cost
}

// byteCost orders bytes that are not UTF-8: the familiar 0xff, then from the least.
func byteCost(c byte) int { return int(c+1) / 4 }

// plainRunes are familiar ones of each length in UTF-8.
const plainRunes = "é世😀"

func runeCost(r rune) int {
	switch {
	case 'a' <= r && r <= 'z':
		return letterCost + int(r-'a')
	case '0' <= r && r <= '9':
		return letterCost + 26 + int(r-'0')
	case 'A' <= r && r <= 'Z':
		return letterCost + 36 + int(r-'A')
	case strings.ContainsRune(" .-", r):
		return letterCost + 65
	case ' ' < r && r <= '~':
		return letterCost + 70
	case r == '\n' || r == '\t':
		return 2 * letterCost
	case r < utf8.RuneSelf:
		return 4*letterCost + int(r)/2
	case strings.ContainsRune(plainRunes, r):
		return 3*letterCost + logarithm(uint64(r))/2
	case strconv.IsPrint(r):
		return 5*letterCost + logarithm(uint64(r))
	default:
		return 6*letterCost + logarithm(uint64(r))
	}
}
