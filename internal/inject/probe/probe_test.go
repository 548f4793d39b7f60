package probe

import (
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/monitor"
)

const first border.Key = 1 << 40

var sink int

// BenchmarkRun times runs of 32 visits, which is where a search spends its time.
func BenchmarkRun(b *testing.B) {
	monitor.Watch(border.Numbering{{First: first, Sites: 64}})
	for _, c := range []struct {
		name  string
		visit func(i int) bool
	}{
		{"tick", func(int) bool { monitor.Enter(first); monitor.Round(first); return true }},
		{"integers", func(i int) bool { return CompareSigned(first+1, border.Lt, int64(i), 20) < 0 }},
		{"floats", func(i int) bool { return CompareFloat64(first+1, border.Lt, float64(i), 20) < 0 }},
		{"strings", func(i int) bool { return CompareStrings(first+1, border.Lt, "abcdefgh"[i%8:], "d") < 0 }},
		{"condition", func(i int) bool { return Condition(first+1, i&1 == 0) != 0 }},
		{"quotient", func(i int) bool { return Quotient(first+1, i, 10).Result != 0 }},
		{"remainder", func(i int) bool { return Remainder(first+1, i, 10).Dropped(first+1, 1, 2).Result != 0 }},
		{"firstvisits", func(i int) bool { return CompareSigned(first+border.Key(i), border.Lt, int64(i), 20) < 0 }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				monitor.Start(border.ShiftOf(2, 1), 1000)
				for i := range 32 {
					if c.visit(i) {
						sink++
					}
				}
				monitor.Stop()
			}
		})
	}
}
