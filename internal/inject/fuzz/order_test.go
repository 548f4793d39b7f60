package fuzz

import (
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/monitor"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

type orderedFunction struct{ *function }

func (orderedFunction) OrderMaps(direction int) bool { return monitor.OrderMaps(direction) }

func TestCatchesHoldInBothOrders(t *testing.T) {
	// Past 5 the result is any key of a map, so only the row on the border can be asserted. It
	// catches the shift that takes it past, unless one of the keys is its own result.
	for otherwise, want := range map[int64]int{2: 0, 3: 0, 4: 1} {
		f := &function{params: []value.Shape{intShape}, ops: []border.Op{border.Gt}, body: func(f *function, args []value.Value) int64 {
			if f.holds(0, integer(args[0]), 5) {
				if cursor, key, isSet := monitor.Iterate(first, map[int64]bool{2: true, 3: true}); cursor.Next(&key, &isSet) {
					return key
				}
			}
			return otherwise
		}}
		target, mutants := f.target()
		target.Subject = orderedFunction{f}
		if found := target.Fuzz(Request{Mutants: mutants}); len(found) != want {
			t.Errorf("with a result of %d, found %v, want %d inputs", otherwise, found, want)
		}
		if caught := target.Judge(numbers(5), mutants).Caught; len(caught) != want {
			t.Errorf("with a result of %d, caught %v, want %d mutants", otherwise, caught, want)
		}
	}
}
