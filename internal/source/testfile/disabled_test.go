package testfile

import (
	"strings"
	"testing"
)

// TestEdits puts a statement before a test's check, or rewrites a part of the test.
func TestEdits(t *testing.T) {
	spec := specOf(t, "p.go", plain)
	test := plainTest(spec)
	test.Rows[0].Name = "n > 1: on"
	content := rendered(t, spec, test)
	if s := stored(t, content)[0]; s.Edited() {
		t.Error("an untouched test counts as edited")
	}
	const check = "if got := F("
	for _, tt := range []struct {
		old, text string
		disables  bool
	}{
		{check, "t.SkipNow()\n" + check, true},
		{check, "if tt.n == 1 {\nreturn\n}\n" + check, true},
		{check, "tt.want = F(tt.n)\n" + check, true},
		{check, "if os.Getenv(\"CI\") != \"\" {\nt.Skip()\n}\n" + check, true},
		{"t.Run(", "if tt.n > 0 {\ncontinue\n}\nt.Run(", true},
		{"for _,", "tests = tests[:0]\nfor _,", true},
		{"range tests", "range tests[1:]", true},
		{"; !reflect", "; tt.n != 1 && !reflect", true},
		{"t.Errorf", "fmt.Printf", true},
		{"t.Errorf", "// t.Errorf", true},
		{"{name:", "// Flaky.\n// {name:", true},

		{check, "t.Parallel()\n" + check, false},
		{check, "if testing.Short() {\nt.Skip()\n}\n" + check, false},
		{check, "if F(0) != nil {\nt.Error()\nreturn\n}\n" + check, false},
		{check, "for range F(0) {\nbreak\n}\n" + check, false},
		{"t.Run(", "tt := tt\nt.Run(", false},
		{"for _,", "tests = append(tests, tests[0])\nfor _,", false},
		{"t.Errorf", "t.Fatalf", false},
		{"{name:", "// {name: \"mine\", n: 5},\n{name:", false},
	} {
		edited := &stored(t, strings.Replace(content, tt.old, tt.text, 1))[0]
		enabled, undone := edited.Enabled()
		if (len(undone) > 0) != tt.disables {
			t.Errorf("%q: got %q", tt.text, undone)
		}
		if rows, err := enabled.Rows(test.Func, test.Signature); err != nil || len(rows) != 1 || len(rows[0].expectations) != 1 {
			t.Errorf("%q leaves the rows %+v, %v", tt.text, rows, err)
		}
		if tt.disables && !enabled.Same(&stored(t, content)[0]) {
			t.Errorf("%q is undone as:\n%s", tt.text, enabled.file.content)
		}
	}
}
