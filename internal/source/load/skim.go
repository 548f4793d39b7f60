package load

import (
	"bytes"
	"slices"
	"strconv"
)

// span is the text between two braces, by offsets in a file.
type span struct{ start, end int }

// bracesIn returns what the outermost braces of a file hold, but for most of those of types. It
// is many times faster than the parser, but notices no mistake.
func bracesIn(content []byte) (all []span) {
	depth, start := 0, 0
	for at := 0; at < len(content); at++ {
		switch content[at] {
		case '/', '"', '\'', '`':
			at = endOfText(content, at)
		case '{':
			if depth++; depth == 1 {
				start = at + 1
			}
		case '}':
			if depth--; depth == 0 && at > start && !endsInKeyword(content[:start-1]) {
				all = append(all, span{start, at})
			}
		}
	}
	return all
}

func endsInKeyword(text []byte) bool {
	text = bytes.TrimRight(text, " ")
	text = text[bytes.LastIndexAny(text, " \t\n()[]*,=")+1:]
	return string(text) == "struct" || string(text) == "interface"
}

// endOfText returns the last byte of the comment, string or rune that starts at an offset. A
// slash that divides is its own last byte.
func endOfText(content []byte, at int) int {
	rest := content[at:]
	until := func(from int, end string) int {
		if found := bytes.Index(rest[from:], []byte(end)); found >= 0 {
			return at + from + found + len(end) - 1
		}
		return len(content) - 1
	}
	switch {
	case bytes.HasPrefix(rest, []byte("//")):
		return until(2, "\n")
	case bytes.HasPrefix(rest, []byte("/*")):
		return until(2, "*/")
	case rest[0] == '/':
		return at
	case rest[0] == '`':
		return until(1, "`")
	}
	for at++; at < len(content) && content[at] != rest[0]; at++ {
		if content[at] == '\\' {
			at++
		}
	}
	return at
}

// hasWord reports whether the code of a file, without its comments and strings, has one of some words.
func hasWord(content []byte, words []string) bool {
	for at := 0; at < len(content); at++ {
		switch c, start := content[at], at; {
		case c == '/' || c == '"' || c == '\'' || c == '`':
			at = endOfText(content, at)
		case isInWord(c):
			for at+1 < len(content) && isInWord(content[at+1]) {
				at++
			}
			if c > '9' && slices.Contains(words, string(content[start:at+1])) {
				return true
			}
		}
	}
	return false
}

func isInWord(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_'
}

// blanked returns a file with spaces in some spans. The rest stays on its lines and columns.
func blanked(content []byte, spans []span) []byte {
	if len(spans) == 0 {
		return content
	}
	content = bytes.Clone(content)
	for _, s := range spans {
		for at, c := range content[s.start:s.end] {
			if c != '\n' {
				content[s.start+at] = ' '
			}
		}
	}
	return content
}

// table is a list in which there are only numbers, and lists of them.
type table struct {
	// length is that of the array or slice that it makes.
	length int
	// rest holds all the elements but the first.
	rest span
}

// tableIn reports whether a span is a table of at most maxParts parts.
func tableIn(content []byte, list span) (t table, ok bool) {
	// start is where the current element does, or 0 between elements.
	depth, commas, index, start := 0, 0, 0, 0
	t.rest = span{list.end, list.end}
	for at := list.start; at < list.end; at++ {
		c := content[at]
		switch {
		case c == ' ' || c == '\t' || c == '\n' || c == '\r':
			continue
		case c == '/':
			at = endOfText(content, at)
			continue
		case start == 0:
			start = at
		}
		switch {
		case '0' <= c && c <= '9':
			for isInWord(content[at+1]) || content[at+1] == '.' {
				at++
			}
		case isInWord(c):
			// The only name may be that of an inner list's type.
			for isInWord(content[at+1]) {
				at++
			}
			if content[at+1] != '{' {
				return t, false
			}
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ':' && depth == 0:
			if index, ok = keyIn(content[start:at]); !ok {
				return t, false
			}
		case c == ',':
			if commas++; depth == 0 {
				index, start, t.rest.start = index+1, 0, min(t.rest.start, at+1)
				t.length = max(t.length, index)
			}
		case c != '-' && c != '+' && c != '|':
			return t, false
		}
	}
	if start != 0 {
		t.length = max(t.length, index+1)
	}
	return t, max(t.length, commas) < maxParts
}

// keyIn reads a whole number, or the difference of two.
func keyIn(text []byte) (key int, ok bool) {
	number := func(text []byte) (int, bool) {
		n, err := strconv.ParseInt(string(bytes.TrimSpace(text)), 0, 32)
		return int(n), err == nil && n >= 0
	}
	first, second, subtracts := bytes.Cut(text, []byte("-"))
	if key, ok = number(first); !ok || !subtracts {
		return key, ok
	}
	less, ok := number(second)
	return key - less, ok
}
