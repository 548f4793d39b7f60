package term

// Evaluator computes terms under one model at a time, each shared subterm
// once. The zero value is ready for Reset.
type Evaluator struct {
	model  Model
	epoch  uint32
	stamps []uint32
	values []uint64
	count  int
}

// Computed returns how many operations the evaluator has ever carried out.
func (e *Evaluator) Computed() int { return e.count }

// Reset forgets what was computed and turns to a model. A variable past the
// model's end is 0.
func (e *Evaluator) Reset(m Model) {
	e.model = m
	e.epoch++
}

// Eval returns the value of t.
func (e *Evaluator) Eval(t *Term) uint64 {
	switch {
	case t == nil:
		return 0
	case t.Op == Const:
		return t.Value
	case t.Op == Var:
		if t.Value < uint64(len(e.model)) {
			return e.model[t.Value]
		}
		return 0
	}
	if missing := int(t.ID) + 1 - len(e.stamps); missing > 0 {
		e.stamps = append(e.stamps, make([]uint32, missing)...)
		e.values = append(e.values, make([]uint64, missing)...)
	}
	if e.stamps[t.ID] != e.epoch {
		v := Step(t, e.Eval(t.A), e.Eval(t.B), e.Eval(t.C))
		e.stamps[t.ID], e.values[t.ID] = e.epoch, v
		e.count++
	}
	return e.values[t.ID]
}

// Eval returns the value of one term under a model.
func Eval(t *Term, m Model) uint64 {
	var e Evaluator
	e.Reset(m)
	return e.Eval(t)
}
