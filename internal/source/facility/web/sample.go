package web

import (
	"regexp"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

var (
	addresses = []string{"203.0.113.7", "198.51.100.4", "10.0.0.1", "2001:db8::1"}
	dates     = []string{"Sat, 01 Jan 2000 00:00:00 GMT"}
	origins   = []string{"https://example.com", "https://example.org"}
)

// headerSamples has what headers usually hold, by their names or the ends of those, in lower case.
var headerSamples = []struct {
	names   string
	samples []string
}{
	{"forwarded-for", append([]string{addresses[0], addresses[0] + ", " + addresses[1], addresses[0] + ", " + addresses[2]}, addresses[1:]...)},
	{"-ip", addresses},
	{"forwarded", []string{"for=" + addresses[0]}},
	{"-proto -scheme", []string{"https", "http"}},
	{"host", []string{"example.com", "example.com:8080"}},
	{"authorization", []string{"Bearer token", "Basic YWxpY2U6c2VjcmV0", "Bearer", "Bearer "}},
	{"content-type accept", []string{"application/json", "text/plain; charset=utf-8", "text/html"}},
	{"-encoding", []string{"gzip", "gzip, deflate", "br"}},
	{"-language", []string{"en", "en-US,en;q=0.9"}},
	{"origin referer location", origins},
	{"etag -match", []string{`"v1"`, `W/"v1"`}},
	{"-since last-modified expires date", dates},
	{"cache-control", []string{"max-age=60", "no-cache"}},
	{"content-range", []string{"bytes 0-9/100"}},
	{"range", []string{"bytes=0-9"}},
	{"user-agent", []string{"curl/8.0"}},
	{"-method -override", []string{"PUT", "DELETE"}},
}

var numeric = regexp.MustCompile(`(^id|[a-z]ID|[a-z]Id|_id|(?i:count|limit|offset|page|size|number|quantity))$`)

// numerals returns some for a key that is named as a number is. Code often takes a letter for 0, and a reader would not.
func numerals(key needs.Key) []string {
	if numeric.MatchString(key.Name) {
		return []string{"1", "0", "2", "-1"}
	}
	return nil
}

// samplesOf returns what a person would send for a key, where a digit or a letter would look wrong.
func samplesOf(key needs.Key) []string {
	switch {
	case key == user:
		return []string{"alice", "admin"}
	case key == password:
		return []string{"secret"}
	case key == remoteAddr:
		return []string{addresses[0] + ":1234", addresses[1] + ":1234", addresses[2] + ":1234", "[" + addresses[3] + "]:1234"}
	case key.Kind != library.Header && key != host:
		return nil
	}
	for _, header := range headerSamples {
		for ending := range strings.FieldsSeq(header.names) {
			if strings.HasSuffix(strings.ToLower(key.Name), ending) {
				return header.samples
			}
		}
	}
	return nil
}
