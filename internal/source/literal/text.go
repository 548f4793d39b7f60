package literal

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// longRun is the fewest bytes of repetition that are written as a count.
	longRun = 24
	// maxPeriod is the longest piece whose repetition is looked for.
	maxPeriod = 4
)

var bytesAsList = value.Shape{Kind: value.Slice, Parts: []value.Shape{{Kind: value.Uint, Bits: 8, Char: true}}}

// Quote writes a string literal: a raw one where that saves escapes.
func Quote(text string) string {
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) && !strings.ContainsFunc(text, unprintable) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// unprintable includes what an invalid byte is read as.
func unprintable(r rune) bool { return r == utf8.RuneError || !strconv.IsPrint(r) }

func readable(r rune) bool { return !unprintable(r) || r == '\n' || r == '\r' || r == '\t' }

// piece is a text repeated count times.
type piece struct {
	text  string
	count int
}

// split cuts a text at its long runs.
func split(text string) (pieces []piece) {
	start := 0
	for i := 0; i < len(text); {
		run := runAt(text[i:])
		if run.count == 0 {
			_, size := utf8.DecodeRuneInString(text[i:])
			i += size
			continue
		}
		if start < i {
			pieces = append(pieces, piece{text[start:i], 1})
		}
		pieces = append(pieces, run)
		i += len(run.text) * run.count
		start = i
	}
	if start < len(text) || len(pieces) == 0 {
		pieces = append(pieces, piece{text[start:], 1})
	}
	return pieces
}

func runAt(text string) piece {
	for period := 1; period <= min(maxPeriod, len(text)); period++ {
		end := period
		for strings.HasPrefix(text[end:], text[:period]) {
			end += period
		}
		if end >= longRun {
			return piece{text[:period], end / period}
		}
	}
	return piece{}
}

func (s *Scope) join(pieces []piece) string {
	terms := make([]string, len(pieces))
	for i, p := range pieces {
		if terms[i] = Quote(p.text); p.count > 1 {
			terms[i] = fmt.Sprintf("%s(%s, %d)", s.Std("strings", "Repeat"), terms[i], p.count)
		}
	}
	return strings.Join(terms, " + ")
}

func (s *Scope) text(t types.Type, text string) string {
	pieces := split(text)
	if len(pieces) == 1 && pieces[0].count == 1 {
		return Quote(text)
	}
	return s.convertFrom(types.String, t, s.join(pieces))
}

// bytes leaves no spare capacity, as in a native run: with some, slicing past
// the end would not panic.
func (s *Scope) bytes(t types.Type, text string, elide bool) string {
	pieces := split(text)
	switch first := pieces[0]; {
	case text == "" || isBinary(pieces):
		elems := make([]value.Value, len(text))
		for i := range elems {
			elems[i].Bits = uint64(text[i])
		}
		return s.list(t, &bytesAsList, elems, elide)
	case len(pieces) > 1:
		return fmt.Sprintf("%s[:%d:%[2]d]", s.convert(t, s.join(pieces)), len(text))
	case first.count > 1:
		unit := s.convert(types.NewSlice(types.Universe.Lookup("byte").Type()), Quote(first.text))
		return fmt.Sprintf("%s(%s, %d)", s.Std("bytes", "Repeat"), unit, first.count)
	default:
		return s.convert(t, Quote(text))
	}
}

// isBinary reports whether bytes read better as numbers: most are not text,
// and their only long runs are of zeros.
func isBinary(pieces []piece) bool {
	balance := 0
	for _, p := range pieces {
		if p.count > 1 && p.text != "\x00" {
			return false
		}
		for _, r := range p.text {
			if !readable(r) {
				balance++
			} else {
				balance--
			}
		}
	}
	return balance > 0
}
