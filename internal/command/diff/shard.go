package diff

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

// keepToShard drops the groups that no verdict of this shard's can rest on. A hunk's
// verdict may rest on any.
func (r *session) keepToShard() {
	if r.Shards == 1 || r.ByHunk {
		return
	}
	var keys []impact.Key
	for _, sub := range r.subjects {
		if r.InShard(sub.Package) && sub.Verdict != report.OnlyOld {
			keys = append(keys, sub.key)
		}
	}
	var reached map[impact.Key]bool
	if r.change != nil {
		reached = r.change.Reach(keys...)
	}
	r.groups = slices.DeleteFunc(r.groups, func(g *group) bool {
		return !slices.ContainsFunc(g.subjects, func(sub *subject) bool { return r.InShard(sub.Package) || reached[sub.key] })
	})
}
