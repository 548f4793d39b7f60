package story

import "testing"

func TestExcerpt(t *testing.T) {
	for _, tt := range []struct{ text, other, want string }{
		{"SELECT id FROM e WHERE e.changed_at < $1 ORDER BY id", "SELECT id FROM e ORDER BY id", "e WHERE e.changed_at < $1 ORDER"},
		{"GET /entries?offset=0 Accept: json", "GET /entries?offset=0&limit=1 Accept: json", "/entries?offset=0 Accept:"},
		{"GET /entries?limit=1 Accept: json", "GET /entries Accept: json", "/entries?limit=1"},
		{"a b", "a b c", ""},
	} {
		if got := excerpt(tt.text, tt.other); got != tt.want {
			t.Errorf("excerpt(%q, %q) = %q, want %q", tt.text, tt.other, got, tt.want)
		}
	}
}
