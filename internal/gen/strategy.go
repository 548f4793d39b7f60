package gen

import "github.com/fencepost-go/fencepost/internal/pin"

// Strategy says how rows are chosen.
type Strategy struct {
	Name string
}

// choose adds the strategy's rows to the old ones.
func (p *plan) choose(_ *target, j *pin.Job, old []*pin.Row) []*pin.Row { return j.Choose(old) }
