package diff

import (
	"context"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// instanceOf returns one of a generic function's other instances, or nil.
func instanceOf(fn *load.Func, instance string) *load.Func {
	for i := 0; fn != nil && i < len(fn.Instances); i++ {
		if fn.Instances[i].Instance() == instance {
			return fn.Instances[i]
		}
	}
	return nil
}

// judgeInstances tries a generic function, which is the same for one instance, on the other kinds
// of type that it allows. The bound then names all those for which it is proved.
func (r *session) judgeInstances(ctx context.Context, g *group, sub *subject, madeUp bool) {
	fn := sub.funcs[impact.New]
	if len(fn.Instances) == 0 {
		return
	}
	proved := []string{fn.Instance()}
	for _, instance := range fn.Instances {
		f := r.compare(ctx, g.arena, unitKey{name: sub.Name, instance: instance.Instance()}, []impact.Key{sub.key}, compare.Options{Brief: madeUp})
		switch {
		case f.isSame():
			proved, sub.Bounds = append(proved, instance.Instance()), narrowed(sub.Bounds, f.Bounds)
		case len(f.differences) > 0 && !madeUp:
			sub.adopt(f, f.differences)
			g.findings = append(g.findings, f)
			return
		case len(f.differences) > 0:
			sub.unknown(report.Partial, reason.InstanceDiffers.Of(instance.Instance()))
			sub.Proof, sub.Bounds, sub.Suspect = "", nil, &f.differences[0].Contrast
			return
		case f.entry.Status == "" && f.Suspicious:
			sub.adopt(f, nil)
			sub.Reason = reason.InstanceUnknown.Of(instance.Instance()).Because(sub.Reason)
			return
		}
	}
	if at := slices.Index(sub.Bounds, instanceBound(proved[:1])); at >= 0 {
		sub.Bounds[at] = instanceBound(proved)
	}
}

func instanceBound(instances []string) string {
	if len(instances) == 1 {
		return "the instance " + instances[0]
	}
	return "the instances " + strings.Join(instances, ", ")
}
