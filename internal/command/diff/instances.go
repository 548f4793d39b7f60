package diff

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

// judgeInstances tries a generic function, which is the same for one instance, on the other kinds
// of type that it allows. The bound then names all those for which it is proved.
func (r *session) judgeInstances(ctx context.Context, g *group, sub *subject) {
	fn := sub.funcs[impact.New]
	if len(fn.Instances) == 0 {
		return
	}
	proved := []string{fn.Instance()}
	for _, instance := range fn.Instances {
		res := r.compare(ctx, g.versions, unitKey{name: sub.Name, instance: instance.Instance()}, []impact.Key{sub.key}, compare.Options{Brief: g.hasState()})
		switch {
		case res.isSame():
			proved, sub.Bounds = append(proved, instance.Instance()), narrowed(sub.Bounds, res.Bounds)
		case len(res.differences) > 0 && !g.hasState():
			sub.adopt(res, res.differences)
			g.differing = append(g.differing, res)
			return
		case len(res.differences) > 0:
			sub.unknown(report.Partial, reason.InstanceDiffers.Of(instance.Instance()))
			sub.Proof, sub.Bounds, sub.Suspect = "", nil, &res.differences[0].Contrast
			return
		case res.entry.Status == "" && res.Suspicious:
			sub.adopt(res, nil)
			sub.Reason = reason.InstanceUnknown.Of(instance.Instance()).Because(sub.Reason)
			return
		}
	}
	if at := slices.Index(sub.Bounds, instanceBound(proved[:1])); at >= 0 {
		sub.Bounds[at] = instanceBound(proved)
	}
}
