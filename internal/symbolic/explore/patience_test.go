package explore_test

import (
	"testing"

	"github.com/fencepost-go/fencepost/internal/reason"
)

func TestPassesThroughALibraryWithoutExploringIt(t *testing.T) {
	s := exploreAll(t, `import ("strconv"; "strings")
func Port(address string) int {
	_, port, found := strings.Cut(strings.TrimSpace(address), ":")
	n, err := strconv.Atoi(port)
	if !found || err != nil || n > 7 {
		return -1
	}
	return n
}`)["Port"]
	caught, _ := s.judge(s.Inputs)
	for _, shift := range s.shifts {
		if !caught[shift] {
			t.Errorf("%s by %d is not caught", s.target.Sites[shift.Site].Text, shift.By)
		}
	}
	if len(s.shifts) == 0 || s.Exhaustive || s.Partial == reason.None {
		t.Errorf("with %d shifts, a search that ended early says: exhaustive %t, partial %q", len(s.shifts), s.Exhaustive, s.Partial.Text())
	}
}
