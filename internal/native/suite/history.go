package suite

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/mapped"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

// History is the runs of one measurement, as plain data. A run would go the same way again while the
// functions that it entered are the same, with all that is outside the bodies of the Funcs.
//
// Runs are kept, and not verdicts, so that a measurement takes the same steps with a history as
// without. Each verdict then rests on all that it did before: which tests could notice the move, the
// code that only the move leads to, and what earlier tests leave behind.
type History struct {
	Funcs []instrument.Func
	Runs  map[string]*pastRun
}

// pastRun is an outcome, with no number that an edit elsewhere could change.
type pastRun struct {
	// Entered has a bit for each of the Funcs.
	Entered []byte
	Failed  []string `json:",omitempty"`
	Cause   Cause    `json:",omitempty"`
	CutOff  bool     `json:",omitempty"`
	// Moved is in the order of the plan's moves.
	Moved []movedSite `json:",omitempty"`
}

// samples are stored as bytes, since JSON has no infinite distance.
type samples []mapped.Sample

func (s *samples) MarshalJSON() ([]byte, error) {
	data, err := binary.Append(nil, binary.LittleEndian, []mapped.Sample(*s))
	if err != nil {
		return nil, err
	}
	return json.Marshal(data)
}

func (s *samples) UnmarshalJSON(text []byte) error {
	var data []byte
	if err := json.Unmarshal(text, &data); err != nil {
		return err
	}
	*s = make(samples, len(data)/binary.Size(mapped.Sample{}))
	_, err := binary.Decode(data, binary.LittleEndian, []mapped.Sample(*s))
	return err
}

// Forget drops the runs that entered an edited function, given by its place in Funcs.
func (h *History) Forget(isEdited func(i int) bool) {
	edited := new(big.Int)
	for i := range h.Funcs {
		if isEdited(i) {
			edited.SetBit(edited, i, 1)
		}
	}
	maps.DeleteFunc(h.Runs, func(_ string, r *pastRun) bool { return new(big.Int).And(edited, r.entered()).Sign() != 0 })
}

func (r *pastRun) entered() *big.Int { return new(big.Int).SetBytes(r.Entered) }

// historian answers from an earlier history, and writes the next.
type historian struct {
	earlier *History
	// places gives those that each of the earlier Funcs has now, and names a lasting one for each site.
	places [][]int
	names  []string

	mu   sync.Mutex
	next History
	// unsteady holds the plans that have gone two ways, or a way that may not recur.
	unsteady map[string]bool
	// recalled counts the plans that the earlier history held.
	recalled int
}

// newHistorian returns nil if no history is wanted, or the functions do not say when they run.
func newHistorian(earlier *History, funcs []instrument.Func, sites []border.Site) *historian {
	if earlier == nil || funcs == nil {
		return nil
	}
	h := &historian{earlier: earlier, next: History{funcs, map[string]*pastRun{}}, unsteady: map[string]bool{}, names: SiteNames(sites)}
	places := map[instrument.Func][]int{}
	for i, fn := range funcs {
		places[fn] = append(places[fn], i)
	}
	for _, fn := range earlier.Funcs {
		h.places = append(h.places, places[fn])
	}
	return h
}

// SiteNames returns a name for each of a package's sites that outlasts any edit to another function.
func SiteNames(sites []border.Site) (names []string) {
	counts := map[string]int{}
	for i := range sites {
		holder := sites[i].File + ":" + sites[i].Func
		counts[holder]++
		names = append(names, fmt.Sprint(holder, "#", counts[holder]))
	}
	return names
}

// keyOf spells out all of a plan that is the same in every audit. It is empty for a run that must be
// made, since more is read from it than a history keeps.
func (s *suite) keyOf(p *plan) string {
	if s.historian == nil || p.records() || p.trend || p.binary != "" {
		return ""
	}
	key := sha256.New()
	_, _ = fmt.Fprintln(key, p.limits.fuel, p.limits.stack > 0, p.inCopy)
	// A shuffled order depends on the tests that are left out too.
	isShuffled := slices.ContainsFunc(s.flags.binary, func(flag string) bool { return strings.HasPrefix(flag, "-test.shuffle=") })
	for _, t := range s.tests[1:] {
		if isChosen := s.whyAside(t) == reason.None && (p.only == nil || slices.Contains(p.only, t)); isChosen || isShuffled {
			_, _ = fmt.Fprintln(key, t.name, t.ran, isChosen)
		}
	}
	for _, c := range p.moves {
		_, _ = fmt.Fprintln(key, s.historian.names[c.site], c.move)
	}
	return fmt.Sprintf("%.16x", key.Sum(nil))
}

// recall returns the outcome of a plan in the earlier history, or nil.
func (h *historian) recall(key string, p *plan, tests []*test) *outcome {
	h.mu.Lock()
	defer h.mu.Unlock()
	past := h.earlier.Runs[key]
	if past == nil {
		return nil
	}
	out := &outcome{cause: past.Cause, cutOff: past.CutOff, moved: map[border.ID]movedSite{}}
	for _, t := range tests {
		if slices.Contains(past.Failed, t.name) {
			out.failed = append(out.failed, t)
		}
	}
	if len(out.failed) != len(past.Failed) {
		return nil
	}
	for i, c := range p.moves {
		out.moved[c.site] = past.Moved[i]
	}
	kept, then, now := *past, past.entered(), new(big.Int)
	for i, places := range h.places {
		for _, place := range places {
			now.SetBit(now, place, then.Bit(i)|now.Bit(place))
		}
	}
	kept.Entered = now.Bytes()
	if h.next.Runs[key] == nil {
		h.next.Runs[key] = &kept
		h.recalled++
	}
	return out
}

// note adds a run that was made to the next history.
func (h *historian) note(key string, p *plan, out *outcome) {
	past := &pastRun{Failed: names(out.failed), Cause: out.cause, CutOff: out.cutOff}
	for _, c := range p.moves {
		past.Moved = append(past.Moved, out.moved[c.site])
	}
	// Of the limits, only fuel is the same in every audit. What a refusal means depends on other runs.
	isOutOfFuel := p.limits.fuel > 0 && out.state.Ticks.Load() > p.limits.fuel
	isSteady := !out.late && (!out.cutOff || isOutOfFuel) && len(out.refusals) == 0 && out.state.Processes.Load() == 1

	h.mu.Lock()
	defer h.mu.Unlock()
	entered := new(big.Int)
	if twin := h.next.Runs[key]; twin != nil {
		entered, past.Entered = twin.entered(), twin.Entered
		isSteady = isSteady && reflect.DeepEqual(twin, past)
	}
	if h.unsteady[key] = h.unsteady[key] || !isSteady; h.unsteady[key] {
		delete(h.next.Runs, key)
		return
	}
	for i := range h.next.Funcs {
		if out.state.Ran[i%mapped.FuncMarks] {
			entered.SetBit(entered, i, 1)
		}
	}
	past.Entered = entered.Bytes()
	h.next.Runs[key] = past
}
