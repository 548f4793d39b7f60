package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/impact"
)

func (sub *subject) bound(bounds []string) { sub.Bounds = union(sub.Bounds, bounds...) }

func union(bounds []string, others ...string) []string {
	for _, other := range others {
		if !slices.Contains(bounds, other) {
			bounds = append(bounds, other)
		}
	}
	return bounds
}

// narrowed returns the bounds within which two proofs both hold.
func narrowed(bounds, others []string) []string {
	for _, other := range others {
		kind, _, _ := strings.Cut(other, " up to ")
		switch at := slices.IndexFunc(bounds, func(bound string) bool { return bound == other || strings.HasPrefix(bound, kind+" up to ") }); {
		case at < 0:
			bounds = append(bounds, other)
		case cmp.Or(len(other)-len(bounds[at]), strings.Compare(other, bounds[at])) < 0:
			bounds[at] = other
		}
	}
	return bounds
}

// assumptions returns what limits a proof for the subject, besides lengths.
func (sub *subject) assumptions() (bounds []string) {
	for _, fn := range sub.funcs {
		for _, cond := range fn.Assumes {
			bounds = union(bounds, cond.Text)
		}
	}
	if fn := sub.funcs[impact.New]; fn.Object != fn.Origin {
		bounds = append(bounds, instanceBound([]string{fn.Instance()}))
	}
	return bounds
}

func instanceBound(instances []string) string {
	if len(instances) == 1 {
		return "the instance " + instances[0]
	}
	return "the instances " + strings.Join(instances, ", ")
}
