package seeds

import (
	"encoding/json"
	"go/token"
	"go/types"
	"regexp"
	"regexp/syntax"
	"testing"
)

func TestMatchMatches(t *testing.T) {
	for _, pattern := range []string{`^v(\d+)\.(\d+)(-\w+)?$`, `^[^@\s]+@[a-z]{2,}\.(com|org)$`, `(?i)^[α-ω]{3}.x*$`} {
		parsed, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		if text := match(parsed.Simplify()); !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("%s does not match %q", pattern, text)
		}
	}
}

func TestDocumentFillsEveryField(t *testing.T) {
	const source = "*struct{ Count int `json:\"n,omitempty\"`; Tags []string; Seen map[int]bool; Secret int `json:\"-\"`; own int }"
	typ, err := types.Eval(token.NewFileSet(), nil, token.NoPos, source)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := document(typ.Type, 0), `{"n":1,"Tags":["a"],"Seen":{"1":true}}`; got != want || !json.Valid([]byte(got)) {
		t.Errorf("got %s, want %s", got, want)
	}
}
