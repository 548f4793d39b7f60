package corpus

import (
	"go/token"
	"testing"

	"github.com/fencepost-go/fencepost/bench/mutant"
)

func TestAgreement(t *testing.T) {
	for _, tt := range []struct {
		name   string
		to     string
		said   audited
		judged judged
		want   agreement
	}{
		{"both catch", "a+b < 9", audited{result: "caught"}, judged{byOwn: true}, agreement{agreed: 1}},
		{"another shift", "a+b <= 10", audited{result: "caught"}, judged{byOwn: true}, agreement{}},
		{"unknown", "a+b < 9", audited{result: "unknown"}, judged{}, agreement{gaps: 1}},
		{"equivalent", "a+b < 9", audited{result: "equivalent"}, judged{}, agreement{agreed: 1, gaps: 1, equivalent: 1}},
		{"good offer", "a+b < 9", audited{result: "missed", offered: true}, judged{byOffer: true}, agreement{agreed: 1, gaps: 1, closable: 1, offered: 1}},
		{"bad offer", "a+b < 9", audited{result: "missed", offered: true}, judged{byGen: true}, agreement{agreed: 1, gaps: 1, closable: 1}},
	} {
		tt.judged.Shift = &mutant.Shift{Func: &mutant.Func{}, Start: token.Position{Filename: "p/f.go", Line: 3, Column: 5}, To: "a + b < 10-1"}
		var got agreement
		got.add(&checkedAudit{audit: audit{shifts: map[move]audited{{"f.go:3:5", canonical(tt.to)}: tt.said}}, mutants: []judged{tt.judged}})
		if tt.want.mutants = 1; got != tt.want {
			t.Errorf("%s: got %+v, want %+v", tt.name, got, tt.want)
		}
	}
}
