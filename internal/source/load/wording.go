package load

import (
	"bytes"
	"iter"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
)

// Wording tells the standard library's messages from those of a package and its dependencies.
// A message can be wrapped, printed and passed on in any way, so it goes by the text alone: two
// words in a row that the package does not have, within a phrase of the library's source.
type Wording struct {
	// own and library hold a set for each package.
	own     func() []map[wordPair]bool
	library func() []phrases
	sought  map[string]bool
}

// Wording returns that of a package, for one goroutine at a time.
func (p *Program) Wording(pkg *Package) *Wording {
	return &Wording{own: pkg.wording.own, library: pkg.wording.library, sought: map[string]bool{}}
}

// Sought returns in order the pairs of words of which it may have mattered whether the package has them.
func (w *Wording) Sought() []string { return slices.Sorted(maps.Keys(w.sought)) }

// HasWords reports whether the text of a string literal gives its package such a pair.
func HasWords(text, pair string) bool {
	return slices.ContainsFunc(wordPairs(gap.ReplaceAllString(text, "|")), func(has wordPair) bool { return has.String() == pair })
}

type wordPair [2]string

func (pair wordPair) String() string { return pair[0] + " " + pair[1] }

// phrases holds the constant parts of one package's strings, by each pair of words in them.
type phrases map[wordPair][]string

// QuotesLibrary reports whether a text quotes the standard library, and not one of the given texts.
func (w *Wording) QuotesLibrary(text string, given []string) bool {
	for _, pair := range wordPairs(text) {
		if slices.ContainsFunc(given, func(g string) bool { return strings.Contains(g, pair.String()) }) {
			continue
		} else if slices.ContainsFunc(w.own(), func(pairs map[wordPair]bool) bool { return pairs[pair] }) {
			w.sought[pair.String()] = true
			continue
		}
		for _, known := range w.library() {
			if slices.ContainsFunc(known[pair], func(phrase string) bool { return strings.Contains(text, phrase) }) {
				w.sought[pair.String()] = true
				return true
			}
		}
	}
	return false
}

var (
	words = regexp.MustCompile(`[A-Za-z]{2,}(?: [A-Za-z]{2,})+`)
	// gap matches what a message may not show as it is written: a verb, or what JSON escapes.
	gap = regexp.MustCompile(`%[-+# 0-9.*\[\]]*[a-zA-Z]|[\n"<>&\\]`)
)

// wordPairs leaves out those with two capitals, such as the names of HTTP statuses.
func wordPairs(text string) (pairs []wordPair) {
	if !strings.Contains(text, " ") {
		return nil
	}
	for _, run := range words.FindAllString(text, -1) {
		all := strings.Fields(run)
		for i := range len(all) - 1 {
			if all[i][0] >= 'a' || all[i+1][0] >= 'a' {
				pairs = append(pairs, wordPair{all[i], all[i+1]})
			}
		}
	}
	return pairs
}

// wording reads nothing until it is asked, which few packages need.
func (c *checker) wording(root *pending) *Wording {
	return &Wording{
		own: sync.OnceValue(func() (all []map[wordPair]bool) {
			for meta := range packages.Postorder([]*packages.Package{root.meta}) {
				if u := c.pending[meta.PkgPath]; u != nil && meta.Module != nil {
					all = append(all, u.wordPairs())
				}
			}
			return all
		}),
		library: sync.OnceValue(func() (all []phrases) {
			for meta := range packages.Postorder([]*packages.Package{root.meta}) {
				if meta.Module == nil {
					read, _ := libraryPhrases.LoadOrStore(meta.Dir, sync.OnceValue(func() phrases { return phrasesIn(meta.GoFiles) }))
					all = append(all, read.(func() phrases)())
				}
			}
			return all
		}),
	}
}

// libraryPhrases holds a func() phrases for each standard package, by its folder.
var libraryPhrases sync.Map

func (u *pending) findWordPairs() map[wordPair]bool {
	pairs := map[wordPair]bool{}
	for _, f := range u.files {
		for text := range textsIn(f.text()) {
			for _, pair := range wordPairs(gap.ReplaceAllString(text, "|")) {
				pairs[pair] = true
			}
		}
	}
	return pairs
}

func phrasesIn(paths []string) phrases {
	found := phrases{}
	for _, path := range paths {
		content, _ := os.ReadFile(path) // The go command has just listed it.
		for text := range textsIn(content) {
			for _, phrase := range gap.Split(text, -1) {
				for _, pair := range wordPairs(phrase) {
					found[pair] = append(found[pair], strings.TrimSpace(phrase))
				}
			}
		}
	}
	return found
}

// textsIn yields the strings in a file that have a space.
func textsIn(content []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; at < len(content); at++ {
			c, start := content[at], at
			if c != '"' && c != '`' && c != '/' && c != '\'' {
				continue
			}
			at = endOfText(content, at)
			if literal := content[start:min(at+1, len(content))]; c != '/' && bytes.IndexByte(literal, ' ') >= 0 {
				if text, _ := strconv.Unquote(string(literal)); !yield(text) { // It has compiled.
					return
				}
			}
		}
	}
}
