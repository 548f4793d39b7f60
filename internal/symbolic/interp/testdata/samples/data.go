package samples

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
	"unicode"
)

func Slicing(s string, b []byte, i, j int8) (string, []byte, byte) { return s[i:j], b[1:], s[len(s)-1] }

func Compares(a, b string) (bool, bool, bool, string, string) {
	return a == b, a < b, a >= "b", a + "-" + b, max(a, b)
}

func Runes(s string) (offsets []int, runes []rune, back string) {
	for i := range s {
		offsets = append(offsets, i)
	}
	runes = []rune(s)
	return offsets, runes, string(runes)
}

func Strings(s, part string) (int, []string, string, bool, string) {
	return strings.Index(s, part), strings.Split(s, "a"), strings.ToUpper(s), strings.EqualFold(s, part), strings.TrimSpace(s)
}

func Buffers(b []byte, r rune) (string, int, bool) {
	var buffer bytes.Buffer
	var builder strings.Builder
	buffer.Write(b)
	builder.WriteRune(r)
	fmt.Fprintf(&buffer, "%5s|", builder.String())
	return buffer.String(), bytes.IndexByte(b, 'a'), unicode.IsLetter(r)
}

func Parses(s string) (int, float64, error) {
	f, _ := strconv.ParseFloat(s, 64)
	n, err := strconv.Atoi(s)
	return n, f, err
}

type level int

func (l level) String() string { return "L" + strconv.Itoa(int(l)) }

func Formats(n int32, f float32, s string, d time.Duration) string {
	return fmt.Sprintf("%d %x %q %.2f %v %v %d %*d %v", n, s, s, f, f, level(n), level(n), 4, uint8(n), []int32{n}) + fmt.Sprint(n, n, s, d)
}

func Aliases(s []int, n uint8) ([]int, []int, int) {
	whole := make([]int, n%4, 4)
	first := append(whole, 1)
	second := append(whole, s...)
	return first, second, copy(s, first)
}

func Sorts(s []int8, words []string) ([]int8, int) {
	sort.Slice(s, func(i, j int) bool { return s[i] > s[j] })
	slices.Sort(words)
	return slices.Insert(slices.Clone(s), 0, 7), sort.SearchStrings(words, "a")
}

func Arrays(s []uint16) (a [2]uint16, equal bool) {
	a = [2]uint16(s)
	clear(s[1:])
	return a, a == [2]uint16{}
}

func Maps(m map[string]int, key string, n int8) (int, bool, map[string]int, map[[2]int8]bool) {
	v, ok := m[key]
	clone := maps.Clone(m)
	delete(m, "a")
	if n > 0 {
		m[key]++
	}
	return v + len(m), ok, clone, map[[2]int8]bool{{n, 1}: true, {1, 2}: false}
}

type List struct {
	Value int
	Next  *List
}

func (l *List) Bump(limit int) (length int) {
	for ; l != nil && l.Value < limit; l = l.Next {
		l.Value++
		length++
	}
	return length
}

type Box struct {
	Min, Max struct{ X, Y int8 }
	Label    string
	Tags     []string
}

func Structs(a Box, b *Box) (Box, bool) {
	c := a
	c.Min, c.Max = b.Max, a.Min
	b.Label = a.Label
	return c, a.Min == b.Min && a.Tags == nil
}
