package fuzz

import "strings"

// Fill returns a text that fits a pattern such as /a/{b}/:c/*, given the word for each wildcard.
func Fill(pattern string, word func(wildcard string) string) (text string) {
	for pattern != "" {
		if end := wildcardEnd(pattern, strings.HasSuffix(text, "/")); end > 0 {
			text, pattern = text+word(pattern[:end]), pattern[end:]
		} else {
			text, pattern = text+pattern[:1], pattern[1:]
		}
	}
	return text
}

// wildcardEnd returns the length of the wildcard that a text begins with, or 0.
func wildcardEnd(text string, afterSlash bool) int {
	switch {
	case text[0] == '*':
		return 1
	case text[0] == ':' && afterSlash:
		return strings.IndexByte(text+"/", '/')
	}
	for at, depth := 0, 0; at < len(text) && text[0] == '{'; at++ {
		switch text[at] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return 0
}

// fit fills most wildcards of a text, if it is a pattern. Now and then it gives the name in one.
func (m *mutator) fit(text string) string {
	if _, rest, found := strings.Cut(text, "{"); found && m.oneIn(8) {
		return rest[:strings.IndexAny(rest+"}", ":}")]
	}
	return Fill(text, func(wildcard string) string {
		return pick(m, []string{"1", "1", "a", "12", "ab", "", wildcard})
	})
}
