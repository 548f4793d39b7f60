package story

import (
	"fmt"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// The interpreter knows these helpers by the ends of their names. It passes over those that
// end in Natively. The native build sets the variables.
const (
	stageHelpers = `
var (
	$T        *{{testing}}.T
	$Trusting func(bool)
	$Spending func(int)
)

func $Tester() *{{testing}}.T { return $T }
func $Trust(on bool)          { $Trusting(on) }
func $Spend(steps int)        { $Spending(steps) }
`
	secretsHelper = `
func $SecretsNatively(source {{io}}.Reader) (old {{io}}.Reader) {
	if old, {{crypto/rand}}.Reader = {{crypto/rand}}.Reader, source; source == nil {
		{{crypto/rand}}.Reader = {{math/rand}}.New({{math/rand}}.NewSource(1))
	}
	return old
}
`
	jsonHelper = `
func $JSON(document interface{}) string {
	text, _ := {{encoding/json}}.Marshal(document)
	return string(text)
}
`
	replyHelpers = `
func $Status(choice int16) int {
	if choice < FIRST {
		return 200
	}
	return int(choice)
}

func $Header(keys, words []string) (header []string) {
	for i, key := range keys {
		if words[i] != "" {
			header = append(header, key[1:], words[i])
		}
	}
	return header
}
`
	requestHelper = `
func $Request(routes []string, route, method int16, path string, keys, words []string, body string, line *string) *{{net/http}}.Request {
	$Spend(150)
	verb, start := "GET", "/"
	if body != "" {
		verb = "POST"
	}
	if route > 0 {
		parts := {{strings}}.Fields(routes[route-1])
		if start = parts[len(parts)-1]; len(parts) > 1 {
			verb = parts[0]
		}
	}
	if method > 0 {
		verb = METHODS[method-1]
	}
	query, filled := {{net/url}}.Values{}, []string{"{\x24}", ""}
	for i, key := range keys {
		if word := words[i]; key[0] == '?' && word != "" {
			query.Set(key[1:], word)
		} else if key[0] == '/' {
			if word == "" {
				word = "1"
			}
			filled = append(filled, "{"+key[1:]+"}", word, "{"+key[1:]+"...}", word)
		}
	}
	for i := 0; i < len(filled); i += 2 {
		start = {{strings}}.ReplaceAll(start, filled[i], filled[i+1])
	}
	target := (&{{net/url}}.URL{Path: start + path, RawQuery: query.Encode()}).RequestURI()
	*line = verb + " " + target
	var content {{io}}.Reader
	if body != "" {
		content = {{strings}}.NewReader(body)
	}
	req := {{net/http/httptest}}.NewRequest(verb, target, content)
	for i, key := range keys {
		switch word := words[i]; {
		case key[0] == '/' && len(routes) == 0 && word == "":
			req.SetPathValue(key[1:], "1")
		case key[0] == '/' && len(routes) == 0:
			req.SetPathValue(key[1:], word)
		case key[0] == ':' && word != "":
			req.Header.Set(key[1:], word)
		case key[0] == '=' && word != "":
			req.AddCookie(&{{net/http}}.Cookie{Name: key[1:], Value: word})
		}
	}
	return req
}
`
)

// worldHelpers returns those that some story uses.
func worldHelpers(prefix string, imports Imports, operationSets []*Operations) string {
	used := map[string]bool{}
	for _, c := range operationSets {
		for helper, part := range map[string]value.World{stageHelpers: value.Staged, secretsHelper: value.Secrets} {
			used[helper] = used[helper] || c.world.Has(part)
		}
		for _, s := range c.inputs {
			if s.message != nil {
				used[jsonHelper] = used[jsonHelper] || s.message.documents() > 0
				used[requestHelper] = used[requestHelper] || !s.message.isReply
				used[replyHelpers] = used[replyHelpers] || s.message.isReply
			}
		}
	}
	var source strings.Builder
	for _, helper := range []string{stageHelpers, secretsHelper, jsonHelper, replyHelpers, requestHelper} {
		if used[helper] {
			source.WriteString(imports.expand(helper))
		}
	}
	return strings.NewReplacer("$", prefix, "FIRST", fmt.Sprint(firstStatus), "METHODS", fmt.Sprintf("%#v", needs.Methods)).Replace(source.String())
}
