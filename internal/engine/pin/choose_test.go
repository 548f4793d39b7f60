package pin

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
)

func randomRow(r *rand.Rand) *Row {
	row := &Row{Case: &unit.Case{}, ranks: map[requirement]int{}, catches: map[requirement]*fuzz.Catch{}, cost: r.IntN(5), Ejected: r.IntN(8) == 0, kept: r.IntN(8) == 0}
	for range r.IntN(4) {
		n := requirement{kind: []requirementKind{toCatch, toApproach, toTake}[r.IntN(3)], site: border.ID(r.IntN(2)), way: int32(r.IntN(2))}
		if row.ranks[n] = r.IntN(3); n.kind != toTake {
			row.catches[n] = &fuzz.Catch{}
		}
	}
	return row
}

// TestPruneKeepsJustWhatIsNeeded holds the tally's shortcut to the definition, on random rows.
func TestPruneKeepsJustWhatIsNeeded(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 500 {
		var rows []*Row
		for range r.IntN(12) {
			rows = append(rows, randomRow(r))
		}
		c := &Chooser{rows: slices.Clone(rows)}
		c.prune()
		if got, want := bestRanks(c.rows), bestRanks(rows); !maps.Equal(got, want) {
			t.Fatalf("trial %d: the rows that are left meet %v, want %v", trial, got, want)
		}
		for _, row := range rows {
			pins := slices.ContainsFunc(sortedRequirements(row.catches), func(n requirement) bool { return n.kind == toCatch })
			others := slices.DeleteFunc(slices.Clone(c.rows), func(other *Row) bool { return other == row })
			required := row.Ejected || row.kept && pins || !maps.Equal(bestRanks(others), bestRanks(rows))
			if stays := slices.Contains(c.rows, row); stays != required {
				t.Fatalf("trial %d: a row that meets %v stays = %v, want %v", trial, row.ranks, stays, required)
			}
		}
	}
}
