// Package standin holds Go that the interpreter runs in place of the runtime,
// and of library functions that are written in assembly or with reflection.
//
// Being interpreted, this code gets its terms and decisions for nothing. It is
// written for few and plain branches, not for speed. It is one file with no
// imports, so that it can be checked beside any version of the standard library.
package standin

// RuntimeError is the value of a run-time panic.
type RuntimeError string

func (e RuntimeError) Error() string { return string(e) }

// RuntimeError makes it a runtime.Error.
func (RuntimeError) RuntimeError() {}

const (
	replacement = 0xFFFD
	maxRune     = 0x10FFFF
)

// DecodeRune returns the rune at s[i] and its size, as a range loop does.
func DecodeRune(s string, i int) (rune, int) {
	first := s[i]
	size, least := 2, rune(0x80)
	switch {
	case first < 0x80:
		return rune(first), 1
	case first < 0xC2 || first > 0xF4:
		return replacement, 1
	case first >= 0xF0:
		size, least = 4, 0x10000
	case first >= 0xE0:
		size, least = 3, 0x800
	}
	r := rune(first & (0x7F >> size))
	for at := i + 1; at < i+size; at++ {
		if at >= len(s) || s[at]&0xC0 != 0x80 {
			return replacement, 1
		}
		r = r<<6 | rune(s[at]&0x3F)
	}
	if r < least || r > maxRune || r&^0x7FF == 0xD800 {
		return replacement, 1
	}
	return r, size
}

// RuneString is string(rune(r)), for an integer of any size.
func RuneString(r int64) string {
	switch {
	case r < 0 || r > maxRune || r&^0x7FF == 0xD800:
		return "\uFFFD"
	case r < 0x80:
		return string([]byte{byte(r)})
	case r < 0x800:
		return string([]byte{0xC0 | byte(r>>6), trailing(r)})
	case r < 0x10000:
		return string([]byte{0xE0 | byte(r>>12), trailing(r >> 6), trailing(r)})
	}
	return string([]byte{0xF0 | byte(r>>18), trailing(r >> 12), trailing(r >> 6), trailing(r)})
}

func trailing(r int64) byte { return 0x80 | byte(r)&0x3F }

// Runes is []rune(s).
func Runes(s string) []rune {
	runes := []rune{}
	for _, r := range s {
		runes = append(runes, r)
	}
	return runes
}

// RunesString is string(runes).
func RunesString(runes []rune) string {
	var bytes []byte
	for _, r := range runes {
		bytes = append(bytes, RuneString(int64(r))...)
	}
	return string(bytes)
}

// CompareStrings is strings.Compare.
func CompareStrings(a, b string) int {
	for i := 0; ; i++ {
		switch {
		case i >= len(a) && i >= len(b):
			return 0
		case i >= len(a):
			return -1
		case i >= len(b), a[i] > b[i]:
			return 1
		case a[i] < b[i]:
			return -1
		}
	}
}

// Compare is bytes.Compare.
func Compare(a, b []byte) int { return CompareStrings(string(a), string(b)) }

// IndexByteString is strings.IndexByte.
func IndexByteString(s string, c byte) int {
	for i := 0; i < len(s); i++ {
		if s[i] == c {
			return i
		}
	}
	return -1
}

// IndexByte is bytes.IndexByte.
func IndexByte(b []byte, c byte) int { return IndexByteString(string(b), c) }

// IndexString is strings.Index.
func IndexString(s, part string) int {
	for i := 0; i+len(part) <= len(s); i++ {
		if s[i:i+len(part)] == part {
			return i
		}
	}
	return -1
}

// Index is bytes.Index.
func Index(b, part []byte) int { return IndexString(string(b), string(part)) }

// CountString counts the bytes of s that are c.
func CountString(s string, c byte) (count int) {
	for i := 0; i < len(s); i++ {
		if s[i] == c {
			count++
		}
	}
	return count
}

// Count counts the bytes of b that are c.
func Count(b []byte, c byte) int { return CountString(string(b), c) }

// MakeBytes returns n bytes.
func MakeBytes(n int) []byte { return make([]byte, n) }

const maxFloat = 0x1p1023 * (2 - 0x1p-52)

func isNaN(x float64) bool { return !(x <= 0 || x > 0) }

func isInf(x float64) bool { return x > maxFloat || x < -maxFloat }

// Min is the built-in min of floats.
func Min(x, y float64) float64 {
	switch {
	case x < y:
		return x
	case y < x:
		return y
	case x == 0 && y == 0:
		return -(-x - y)
	case x == y:
		return x
	}
	return x + y
}

// Max is the built-in max of floats.
func Max(x, y float64) float64 { return -Min(-x, -y) }

// MathMin is math.Min, in which an infinity outranks NaN.
func MathMin(x, y float64) float64 {
	switch {
	case x < -maxFloat:
		return x
	case y < -maxFloat:
		return y
	}
	return Min(x, y)
}

// MathMax is math.Max.
func MathMax(x, y float64) float64 { return -MathMin(-x, -y) }

// MultiplyComplex returns the parts of (a+bi) * (c+di).
func MultiplyComplex(a, b, c, d float64) (re, im float64) { return a*c - b*d, a*d + b*c }

// DivideComplex returns the parts of (a+bi) / (c+di), by Smith's method, with the
// results that C99 gives to infinities and zeros.
func DivideComplex(a, b, c, d float64) (re, im float64) {
	if abs(c) >= abs(d) {
		ratio := d / c
		scale := c + ratio*d
		re, im = (a+b*ratio)/scale, (b-a*ratio)/scale
	} else {
		ratio := c / d
		scale := d + ratio*c
		re, im = (a*ratio+b)/scale, (b*ratio-a)/scale
	}
	if !isNaN(re) || !isNaN(im) {
		return re, im
	}
	huge := maxFloat
	huge *= 2
	switch {
	case c == 0 && d == 0 && !(isNaN(a) && isNaN(b)):
		return a * (1 / c), b * (1 / c)
	case (isInf(a) || isInf(b)) && !isNaN(c-c) && !isNaN(d-d):
		re, im = MultiplyComplex(direction(a), direction(b), c, -d)
		return huge * re, huge * im
	case (isInf(c) || isInf(d)) && !isNaN(a-a) && !isNaN(b-b):
		re, im = MultiplyComplex(a, b, direction(c), -direction(d))
		return 0 * re, 0 * im
	}
	return re, im
}

// direction returns 1 for an infinity and otherwise 0, with the sign of x.
func direction(x float64) float64 {
	if isInf(x) {
		return copysign(1, x)
	}
	return copysign(0, x)
}

// Error is an error that wraps nothing.
type Error struct{ message string }

func (e *Error) Error() string { return e.message }

type wrapError struct {
	message string
	cause   error
}

func (e *wrapError) Error() string { return e.message }
func (e *wrapError) Unwrap() error { return e.cause }

type joinError struct {
	message string
	causes  []error
}

func (e *joinError) Error() string   { return e.message }
func (e *joinError) Unwrap() []error { return e.causes }

// NewError returns the result of fmt.Errorf with one %w, or with none where causes is empty.
func NewError(message string, causes []error) error {
	if len(causes) == 0 {
		return &Error{message}
	}
	return &wrapError{message, causes[0]}
}

// NewJoinedError returns the result of fmt.Errorf with several %w, however few errors they name.
func NewJoinedError(message string, causes []error) error { return &joinError{message, causes} }

// anyInChain reports whether an error, or one that it wraps, passes a test.
func anyInChain(err error, test func(error) bool) bool {
	if err == nil {
		return false
	}
	if test(err) {
		return true
	}
	switch err := any(err).(type) {
	case interface{ Unwrap() error }:
		return anyInChain(err.Unwrap(), test)
	case interface{ Unwrap() []error }:
		for _, cause := range err.Unwrap() {
			if anyInChain(cause, test) {
				return true
			}
		}
	}
	return false
}

// Is is errors.Is.
func Is(err, target error) bool {
	if target == nil {
		return err == nil
	}
	return anyInChain(err, func(link error) bool {
		return isComparable(target) && any(link) == any(target) || claimsToBe(link, target)
	})
}

func claimsToBe(err, target error) bool {
	matcher, ok := err.(interface{ Is(error) bool })
	return ok && matcher.Is(target)
}

// As is errors.As.
func As(err error, target any) bool {
	if err == nil {
		return false
	}
	if message := targetFault(target); message != "" {
		panic(message)
	}
	return anyInChain(err, func(link error) bool { return assign(target, link) || assignsItself(link, target) })
}

func assignsItself(err error, target any) bool {
	matcher, ok := err.(interface{ As(any) bool })
	return ok && matcher.As(target)
}

// Time is a time.Time with no monotonic reading, which only the clock could give it.
type Time struct {
	nanoseconds uint64
	seconds     int64
	_           *byte // the zone
}

// SubTimes is time.Time.Sub, which would check its result by adding it back.
func SubTimes(t, u Time) int64 {
	const second, longest, half = 1_000_000_000, 1<<63 - 1, 1 << 62
	switch {
	case t.seconds > half && u.seconds < 0, u.seconds < -half && t.seconds >= 0:
		return longest
	case u.seconds > half && t.seconds < 0, t.seconds < -half && u.seconds >= 0:
		return -longest - 1
	}
	seconds, rest := t.seconds-u.seconds, int64(t.nanoseconds)-int64(u.nanoseconds)
	switch {
	case seconds > longest/second+1, seconds >= longest/second && (seconds-longest/second)*second+rest > longest%second:
		return longest
	case seconds < -longest/second-1, seconds <= -longest/second && (seconds+longest/second)*second+rest < -longest%second:
		return -longest - 1
	}
	return seconds*second + rest
}

// Writer is io.Writer.
type Writer interface {
	Write(p []byte) (int, error)
}

// Fprint is fmt.Fprint.
func Fprint(w Writer, args ...any) (int, error) { return w.Write([]byte(sprint(args))) }

// Fprintln is fmt.Fprintln.
func Fprintln(w Writer, args ...any) (int, error) { return w.Write([]byte(sprintln(args))) }

// Fprintf is fmt.Fprintf.
func Fprintf(w Writer, format string, args ...any) (int, error) {
	return w.Write([]byte(sprintf(format, args)))
}

// Appendf is fmt.Appendf.
func Appendf(b []byte, format string, args ...any) []byte { return append(b, sprintf(format, args)...) }

// State is a fmt.State.
type State struct {
	text             []byte
	flags            string
	width, precision int
}

// NewState takes -1 for a width or precision that is not given.
func NewState(flags string, width, precision int) any { return &State{nil, flags, width, precision} }

// Written returns all that was written to a State.
func Written(s any) string { return string(s.(*State).text) }

func (s *State) Write(p []byte) (int, error) {
	s.text = append(s.text, p...)
	return len(p), nil
}

// Width is the directive's width.
func (s *State) Width() (int, bool) { return max(s.width, 0), s.width >= 0 }

// Precision is the directive's precision.
func (s *State) Precision() (int, bool) { return max(s.precision, 0), s.precision >= 0 }

// Flag reports whether the directive has a flag.
func (s *State) Flag(c int) bool { return IndexByteString(s.flags, byte(c)) >= 0 }

// Type is as much of a reflectlite.Type as package context needs.
type Type struct{ of any }

// TypeOf is reflectlite.TypeOf.
func TypeOf(v any) any { return Type{v} }

// Comparable reports whether values of the type can be compared.
func (t Type) Comparable() bool { return isComparable(t.of) }

// Map lies over the first cell of a sync.Map.
type Map struct{ entries map[any]any }

// MapLoad is sync.Map.Load.
func MapLoad(m *Map, key any) (any, bool) {
	hidden()
	v, ok := m.entries[key]
	return v, ok
}

// MapSwap is sync.Map.Swap.
func MapSwap(m *Map, key, v any) (any, bool) {
	old, ok := MapLoad(m, key)
	if m.entries == nil {
		m.entries = map[any]any{}
	}
	m.entries[key] = v
	return old, ok
}

// MapLoadOrStore is sync.Map.LoadOrStore.
func MapLoadOrStore(m *Map, key, v any) (any, bool) {
	if old, ok := MapLoad(m, key); ok {
		return old, true
	}
	MapSwap(m, key, v)
	return v, false
}

// MapDelete is sync.Map.LoadAndDelete.
func MapDelete(m *Map, key any) (any, bool) {
	old, ok := MapLoad(m, key)
	delete(m.entries, key)
	return old, ok
}

// MapCompareAndSwap is sync.Map.CompareAndSwap.
func MapCompareAndSwap(m *Map, key, old, v any) bool {
	now, ok := MapLoad(m, key)
	if ok = ok && now == old; ok {
		m.entries[key] = v
	}
	return ok
}

// MapCompareAndDelete is sync.Map.CompareAndDelete.
func MapCompareAndDelete(m *Map, key, old any) bool {
	now, ok := MapLoad(m, key)
	if ok = ok && now == old; ok {
		delete(m.entries, key)
	}
	return ok
}

// MapClear is sync.Map.Clear.
func MapClear(m *Map) {
	hidden()
	clear(m.entries)
}

// MapRange is sync.Map.Range.
func MapRange(m *Map, visit func(key, v any) bool) {
	hidden()
	for key, v := range m.entries {
		if !visit(key, v) {
			return
		}
	}
}

// Value is atomic.Value.
type Value struct{ held any }

// ValueLoad is atomic.Value.Load.
func ValueLoad(v *Value) any { return v.held }

// ValueStore is atomic.Value.Store.
func ValueStore(v *Value, next any) {
	checkValue(v, next, "store")
	v.held = next
}

// ValueSwap is atomic.Value.Swap.
func ValueSwap(v *Value, next any) (old any) {
	checkValue(v, next, "swap")
	old, v.held = v.held, next
	return old
}

// ValueCompareAndSwap is atomic.Value.CompareAndSwap.
func ValueCompareAndSwap(v *Value, old, next any) bool {
	if old != nil && next != nil && !sameType(old, next) {
		panic("sync/atomic: compare and swap of inconsistently typed values")
	}
	checkValue(v, next, "compare and swap")
	if v.held != old {
		return false
	}
	v.held = next
	return true
}

func checkValue(v *Value, next any, operation string) {
	if next == nil {
		panic("sync/atomic: " + operation + " of nil value into Value")
	}
	if v.held != nil && !sameType(v.held, next) {
		panic("sync/atomic: " + operation + " of inconsistently typed value into Value")
	}
}

// The interpreter carries out the functions below itself.

const builtIn = "standin: only the interpreter can call this"

func abs(float64) float64           { panic(builtIn) }
func copysign(_, _ float64) float64 { panic(builtIn) }
func isComparable(any) bool         { panic(builtIn) }
func sameType(_, _ any) bool        { panic(builtIn) }
func targetFault(any) string        { panic(builtIn) }
func assign(any, error) bool        { panic(builtIn) }
func sprint([]any) string           { panic(builtIn) }
func sprintln([]any) string         { panic(builtIn) }
func sprintf(string, []any) string  { panic(builtIn) }

// hidden says that a symbolic outcome cannot show what is about to be used.
func hidden() { panic(builtIn) }
