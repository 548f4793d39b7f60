package fuzz

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// usualText is the length past which a text tends to shrink again.
const usualText = 48

// edgeRunes are at the edges of UTF-8's lengths, or in a class of their own.
var edgeRunes = []rune{
	'é', 'É', '世', '😀', '٣', 0x7f, 0x80, 0xa0, 0x7ff, 0x800, 0x2028, 0xd7ff, 0xe000, utf8.RuneError, 0xffff, 0x10000, utf8.MaxRune,
}

func ofText(text string) value.Value { return value.Value{Text: text[:min(len(text), maxText)]} }

// char returns a byte that is worth a try.
func (m *mutator) char() byte {
	switch m.IntN(8) {
	case 0, 1, 2:
		if n := hint(m, m.words.Ints); 0 < n && n < 256 {
			return byte(uint64(n) + m.nearby()*m.Uint64N(2))
		}
	case 3:
		if word := hint(m, m.words.Strings); word != "" {
			return word[m.IntN(len(word))]
		}
	case 4:
		return byte(m.IntN(256))
	case 5:
		return byte(' ' + m.IntN(95))
	}
	const common = "aaabzAZ00119  .-/\n\t\x00"
	return common[m.IntN(len(common))]
}

func (m *mutator) rune() rune {
	switch n := hint(m, m.words.Ints); {
	case utf8.RuneSelf <= n && n <= utf8.MaxRune:
		return rune(uint64(n) + m.nearby())
	case m.oneIn(3):
		return rune(m.IntN(utf8.MaxRune >> m.IntN(12)))
	default:
		return pick(m, edgeRunes)
	}
}

// word returns a short piece of text.
func (m *mutator) word() string {
	switch m.IntN(12) {
	case 0, 1:
		if word := hint(m, m.words.Strings); word != "" {
			return word
		}
	case 2:
		return string(m.rune())
	case 3:
		n := m.integer(&value.Shape{Kind: value.Uint, Bits: 64})
		return strconv.FormatUint(n, pick(m, []int{10, 10, 10, 16}))
	case 4:
		if text := m.donor[m.find(m.donor, isText)].Text; text != "" {
			from, to := m.chunk(text)
			return text[from:to]
		}
	}
	return byteText(uint64(m.char()))
}

// text returns a short random text.
func (m *mutator) text() string {
	if m.oneIn(3) {
		return hint(m, m.words.Strings)
	}
	var text string
	for n := m.early(8); n > 0; n-- {
		text += m.word()
	}
	return text
}

// chunk picks a short part of a text that is not empty.
func (m *mutator) chunk(text string) (from, to int) {
	from = m.IntN(len(text))
	return from, from + 1 + m.early(min(len(text)-from, usualLength))
}

func (m *mutator) changeText(text string) string {
	if text == "" {
		if m.oneIn(4) {
			return strings.Repeat("a", m.size(maxText))
		}
		return m.text()
	}
	from, to := m.chunk(text)
	if len(text) > usualText && m.oneIn(4) {
		return text[:from] + text[from+m.IntN(len(text)-from):]
	}
	switch m.IntN(24) {
	case 0, 1, 2, 3:
		return text[:from] + m.word() + text[from:]
	case 4, 5, 6:
		return text + m.word()
	case 7:
		return m.word() + text
	case 8, 9, 10:
		return text[:from] + byteText(uint64(m.char())) + text[from+1:]
	case 11:
		return text[:from] + m.word() + text[to:]
	case 12:
		return text[:from] + byteText(uint64(text[from])+uint64(m.sign())) + text[from+1:]
	case 13:
		return text[:from] + byteText(uint64(text[from])^1<<m.IntN(8)) + text[from+1:]
	case 14:
		return text[:from] + text[from+1:]
	case 15:
		return text[:from] + text[to:]
	case 16:
		return pick(m, []string{text[:from], text[from:], text[:len(text)-1]})
	case 17:
		return text[:from] + strings.Repeat(text[from:to], 1+m.early(usualLength)) + text[from:]
	case 18:
		return text[:from] + strings.Repeat(byteText(uint64(m.char())), m.size(maxText)) + text[from:]
	case 19:
		other := m.donor[m.find(m.donor, isText)].Text
		return text[:m.IntN(len(text)+1)] + other[m.IntN(len(other)+1):]
	case 20:
		return m.peers[m.find(m.peers, isText)].Text + pick(m, []string{"", m.word()})
	case 21:
		return resized(&value.Shape{Kind: value.String}, value.Value{Text: text}, from, m.size(maxText)).Text
	case 22:
		return strings.ReplaceAll(text, text[from:from+1], byteText(uint64(m.char())))
	default:
		return m.text()
	}
}
