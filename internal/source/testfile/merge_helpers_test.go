package testfile

import (
	"strings"
	"testing"
)

func TestEditedHelpers(t *testing.T) {
	spec := specOf(t, "p.go", plain)
	content := rendered(t, spec, plainTest(spec))
	with := func(body string) *outline {
		return stored(t, strings.Replace(content, "for _,", "sameBox := func(got, want Box) bool {\n"+body+"\n}\nfor _,", 1))[0].outline()
	}
	const (
		field = "return got.K == want.K"
		guard = "if got == nil || want == nil {\nreturn got == want\n}\n"
		loop  = "for i := range want {\nif %s {\nreturn false\n}\n}\nreturn true"
		cases = "switch want := want.(type) {\ncase A:\ngot, ok := got.(A)\nreturn ok && got == want\n%s}\nreturn (got == nil) == (want == nil)"
	)
	fill := func(form, text string) string { return strings.Replace(form, "%s", text, 1) }
	for _, tt := range []struct {
		old, fresh string
		isEdited   bool
	}{
		{"return true", "return got.N.String() == want.N.String() && sameRat(got.R, want.R)", false},
		{field + " && sameAnys(got.Args, want.Args) && got.At.Equal(want.At)", field, false},
		{guard + field + " && (got.Err == nil) == (want.Err == nil)", guard + field, false},
		{field + " && sameFloat(float64(got.F), float64(want.F))", field + " && got.F == want.F", false},
		{"return sameAny(got.V, want.V)", "return true", false},
		{fill(loop, "!reflect.DeepEqual(got[i], want[i])"), fill(loop, "got[i] != want[i]"), false},
		{fill(cases, "case *B:\ngot, ok := got.(*B)\nreturn ok && sameB(got, want)\n"), fill(cases, ""), false},

		{"return true", field, true},
		{field + " || true", field, true},
		{"return got.K == got.K && want.K == want.K", field, true},
		{"return got.K/10 == want.K/10", field, true},
		{"return got.K >= want.K", field, true},
		{"if got.K > 5 {\nreturn true\n}\n" + field, field, true},
		{fill(loop, "i > 0 && got[i] != want[i]"), fill(loop, "got[i] != want[i]"), true},
		{fill(cases, "case B:\nreturn true\n"), fill(cases, ""), true},
	} {
		m := &merger{old: with(tt.old), fresh: with(tt.fresh)}
		if m.compareHelpers(); (m.Replaced != "") != tt.isEdited {
			t.Errorf("%q, which is now %q: edited = %v", tt.old, tt.fresh, !tt.isEdited)
		}
	}
}
