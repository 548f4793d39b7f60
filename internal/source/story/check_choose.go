package story

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
)

// A test checks each call's error, the main result of its last call, and what it takes to tell the
// story from each of its rivals and from those across its border. Anything more would fail on changes
// that have no bearing on that border.

const (
	// maxSimple is the size, roughly in characters, up to which a value is simple enough to check unasked.
	maxSimple = 100
	// maxSampled bounds the fields of a record that stand for it, where no rival calls for any.
	maxSampled = 2
)

func sizeOf(v value.Value) int {
	size := len(v.Text) + 3
	for _, elem := range v.Elems {
		size += sizeOf(elem)
	}
	return size
}

func (t *Sequence) isSimple(p place) bool { return t.mask[p] == nil && sizeOf(t.at(p)) <= maxSimple }

// choose returns the checks of the sequence's test.
func (t *Sequence) choose() Checks {
	if len(t.actions) == 0 {
		return nil
	}
	chosen := slices.Concat(t.required(), t.customary(), t.usualLooks(), t.kept)
	unasked := len(chosen)
	var rivals []rival
	for i := range t.rivals {
		r := t.rival(&t.rivals[i])
		if t.isTold(r, chosen) {
			continue
		}
		options := t.options(r)
		if at := slices.IndexFunc(options, func(c check) bool { return t.tells(c, r) }); at >= 0 {
			chosen, rivals = append(chosen, options[at]), append(rivals, r)
		}
	}
	// A check that a later rival called for may serve an earlier one too.
	for at := len(chosen) - 1; at >= unasked; at-- {
		rest := slices.Delete(slices.Clone(chosen), at, at+1)
		if !slices.ContainsFunc(rivals, func(r rival) bool { return !t.isTold(r, rest) }) {
			chosen = rest
		}
	}
	chosen = append(chosen, t.sample(chosen)...)
	return append(chosen, t.contrasts(chosen)...)
}

func (t *Sequence) last() *action { return &t.actions[len(t.actions)-1] }

// Shows reports whether the sequence's test has something to say of its last call.
func (t *Sequence) Shows() bool { return len(t.actions) > 0 && t.checksEnding(t.choose()) }

// IsCutShort reports whether some rival panics where the sequence does not, or never ends.
func (t *Sequence) IsCutShort() bool {
	return slices.ContainsFunc(t.rivals, func(o value.Outcome) bool { return t.rival(&o).fails })
}

// Answer measures how much the test would say of the last call's results. It is 0 where they are empty.
func (t *Sequence) Answer() (size int) {
	for _, c := range t.choose() {
		if v := t.at(c.place); c.step == t.last().step && t.isSimple(c.place) && !t.isZero(c.place) && t.shapeAt(c.place).Kind != value.Bool && !t.hasFailed(t.last()) {
			size += sizeOf(v)
		}
	}
	return size
}

func (t *Sequence) isZero(p place) bool {
	return value.Key(t.at(p)) == value.Key(value.Zero(t.shapeAt(p)))
}

// checksEnding reports whether some check comes after the last call.
func (t *Sequence) checksEnding(all Checks) bool {
	return slices.ContainsFunc(all, func(c check) bool { return c.late || c.step == t.last().step })
}

// required returns the checks that the story's test has in every release, whatever its rivals.
func (t *Sequence) required() (checks Checks) {
	for at := range t.actions {
		s := &t.actions[at]
		if s.end() != played {
			return append(checks, check{place: place{s.step, t.operations.message()}, extent: atAll})
		}
		o := t.operations.ops[s.op]
		for _, r := range o.results {
			if r.role == failure && output(s.entry, r.slot).Bits == otherError {
				checks = append(checks, check{place: place{s.step, r.slot}, extent: atAll})
			} else if r.role == failure {
				checks = append(checks, check{place: place{s.step, r.slot}})
			}
		}
		checks = append(checks, slices.DeleteFunc(t.mainResults(s), func(c check) bool { return !t.isSimple(c.place) })...)
	}
	if t.endsWell() && t.written != "" && t.isSimple(writer) {
		checks = append(checks, check{place: writer, late: true})
	}
	return checks
}

func (t *Sequence) hasFailed(s *action) bool {
	return slices.ContainsFunc(t.operations.ops[s.op].results, func(r result) bool { return r.role == failure && output(s.entry, r.slot).Bits != 0 })
}

// mainResults returns what the last call gives, and what any call was given that is then written to.
func (t *Sequence) mainResults(s *action) (checks Checks) {
	o, isLast := t.operations.ops[s.op], s == t.last()
	add := func(slot int, late bool) { checks = append(checks, check{place: place{s.step, slot}, late: late}) }
	for _, r := range o.results {
		switch {
		case !isLast || t.hasFailed(s):
		case s.isNil(r):
			add(r.isNil, false)
		case t.operations.isToken(r.typ) && len(output(s.entry, r.slot).Text) >= minToken:
		case r.role == plain, r.role == dynamic && !output(s.entry, r.slot).Nil:
			add(r.slot, false)
		}
	}
	for _, m := range o.measures {
		if isLast && output(s.entry, m.slot).Bits != 0 {
			add(m.slot, false)
		}
	}
	codes := t.codes(s)
	checks = append(checks, codes[:min(len(codes), 1)]...)
	for i, p := range o.params {
		if isLast && p.echo >= 0 && !sameContent(s.args[i], output(s.entry, p.echo)) {
			add(p.echo, false)
		}
		if t.changesLater(s, i, p) {
			add(p.late[0], true)
		}
	}
	return checks
}

// codes returns a check of each recorder's code. Only the first is required, since older stories have no other.
func (t *Sequence) codes(s *action) (checks Checks) {
	shown, late := t.operations.ops[s.op].recorded(facility.Code)
	// An error with a code is the answer in itself.
	for i := 0; i < len(shown) && len(t.codeChecks(s)) == 0; i++ {
		if s == t.last() && t.endsWell() {
			checks = append(checks, check{place: place{s.step, shown[i]}})
		} else if late != nil && t.endsWell() && t.made(s) >= 0 {
			checks = append(checks, check{place: place{s.step, late[i]}, late: true})
		}
	}
	return slices.DeleteFunc(checks, func(c check) bool { return !t.isSimple(c.place) })
}

func (s *action) isNil(r result) bool { return r.isNil >= 0 && output(s.entry, r.isNil).Bits != 0 }

// customary returns the further checks that a reader would miss, though a test is sound without them.
func (t *Sequence) customary() (checks Checks) {
	if message, ok := t.message(); ok {
		checks = append(checks, check{place: message})
	}
	for at := range t.actions {
		s := &t.actions[at]
		o := t.operations.ops[s.op]
		if checks = slices.Concat(checks, t.codes(s), t.codeChecks(s)); s == t.last() && t.endsWell() {
			checks = append(checks, t.promised(s)...)
		}
		stub := t.stubMade(s)
		if stub == nil || !t.endsWell() || t.uses(at) == 0 {
			continue
		}
		calls := check{place: place{s.step, o.results[0].slot}, late: true}
		isCommanded := slices.ContainsFunc(t.at(calls.place).Elems, func(call value.Value) bool { return stub.isCommand(call.Text) })
		switch {
		case stub.watched() >= 0 && t.isWrapped(at) && t.mask[calls.place] == nil:
			checks = append(checks, t.handedOn(s, calls)...)
		case !isCommanded || t.mask[calls.place] != nil:
		case !stub.isCounted() && t.isSimple(calls.place) && !t.isBrittle(stub, calls) && !strings.Contains(textOf(t.at(calls.place)), countedItems):
			checks = append(checks, calls)
		case stub.isCounted() && facilities.All.IsHandler(stub.of), t.isLastUse(at):
			// A status does not say whether the request got through, nor a call that returns nothing what it did.
			calls.extent = byCount
			checks = append(checks, calls)
		}
	}
	return checks
}

func (t *Sequence) isBrittle(stub *Stub, calls check) bool {
	return stub.declared != nil && stub.declared.IsBrittle != nil && stub.declared.IsBrittle(textOf(t.at(calls.place)))
}

// message returns the place of the message that the last call panics with, if a test can check one.
func (t *Sequence) message() (at place, ok bool) {
	if len(t.actions) == 0 || t.endsWell() || len(t.last().entry.Elems) == 0 {
		return at, false
	}
	at = place{t.last().step, t.operations.message()}
	return at, t.mask[at] == nil && t.at(at).Text != ""
}

// promised returns the texts in a recorder that its code is about, such as where a redirect leads.
func (t *Sequence) promised(s *action) (checks Checks) {
	o := t.operations.ops[s.op]
	codes, _ := o.recorded(facility.Code)
	for _, p := range o.params {
		for i := 0; p.role == recorder && i < len(p.shown); i++ {
			at, goesWith := place{s.step, p.shown[i]}, p.recorder.Fields[i].GoesWith
			if goesWith != nil && goesWith(int(output(s.entry, codes[0]).Bits)) && t.isSimple(at) && !t.isZero(at) {
				checks = append(checks, check{place: at})
			}
		}
	}
	return checks
}

func (t *Sequence) isLastUse(made int) bool {
	return len(t.operations.ops[t.last().op].results) == 0 && slices.Contains(slices.Concat(t.last().from...), made)
}

// sample returns a few fields of each record that the last call gives, unless some are checked already.
func (t *Sequence) sample(chosen Checks) (checks Checks) {
	s := t.last()
	for _, r := range t.operations.ops[s.op].results {
		if !t.endsWell() || t.hasFailed(s) || slices.ContainsFunc(r.leaves, func(l leaf) bool { return len(chosen.of(place{s.step, l.slot})) > 0 }) {
			continue
		}
		for _, l := range r.leaves {
			// A list that is longer than the story, such as a table of options, is not its doing.
			if p := (place{s.step, l.slot}); len(checks) < maxSampled && t.isSimple(p) && !t.isZero(p) && (!l.measured || t.at(p).Bits <= uint64(t.Calls())) {
				checks = append(checks, check{place: p})
			}
		}
	}
	return checks
}

// options returns every check that the test could make to tell a rival, the best first: simple values
// before large ones, and late ones before those of the set-up.
func (t *Sequence) options(r rival) (checks Checks) {
	for at := range slices.Backward(t.actions) {
		checks = append(checks, t.optionsOf(&t.actions[at], r)...)
	}
	if t.endsWell() {
		checks = append(checks, t.textOptions(check{place: writer, late: true}, r)...)
	}
	checks = append(checks, t.lookOptions(r)...)
	rank := func(c check) (rank int) {
		if c.extent == byExcerpt || c.extent == byStart || c.extent == byEnd {
			rank = 2
		} else if c.extent == entirely && !t.isSimple(c.place) {
			rank = 4
		}
		if !c.late && c.step != t.last().step {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(checks, func(a, b check) int { return cmp.Compare(rank(a), rank(b)) })
	return checks
}

func (t *Sequence) optionsOf(s *action, r rival) (checks Checks) {
	o := t.operations.ops[s.op]
	add := func(slot int, e extent, late bool) {
		if c := (check{place: place{s.step, slot}, extent: e, late: late}); slot >= 0 && (t.mask[c.place] == nil || e == deliberately) && (!late || t.endsWell()) {
			checks = append(checks, c)
		}
	}
	if message := t.operations.message(); s.end() != played {
		if len(s.entry.Elems) > 0 && output(s.entry, message).Text != "" {
			add(message, entirely, false)
		}
		add(message, deliberately, false)
		return checks
	}
	for _, result := range o.results {
		switch c := (check{place: place{s.step, result.slot}, extent: atAll}); {
		case result.role == failure && t.at(c.place).Bits == otherError:
			if checks = append(checks, c); r.shows(c) && c.in(r.Outcome).Bits >= firstSentinel {
				checks = append(checks, check{place: c.place, extent: unlike, text: t.operations.Failures()[c.in(r.Outcome).Bits]})
			}
		case s.isNil(result), result.role == dynamic && t.at(c.place).Nil:
			add(result.isNil, entirely, false)
		case result.role == handle:
			if !t.hasFailed(s) {
				add(result.isNil, entirely, false)
			}
		default:
			add(result.slot, entirely, false)
			for _, l := range result.leaves {
				add(l.slot, entirely, false)
			}
			add(result.isNil, entirely, false)
		}
	}
	if stub := t.stubMade(s); stub != nil {
		if calls := o.results[0].slot; stub.isCounted() || !t.isSimple(place{s.step, calls}) {
			add(calls, byCount, true)
		}
		checks = append(checks, t.sightChecks(s)...)
		switch calls := (check{place: place{s.step, o.results[0].slot}, late: true}); {
		case stub.declared == nil || !t.endsWell() || t.mask[calls.place] != nil:
			add(calls.slot, entirely, true)
		case !t.isBrittle(stub, calls):
			checks = append(checks, t.textOptions(calls, r)...)
		case r.shows(calls):
			add(calls.slot, byCount, true)
			if calls.extent, calls.text = byExcerpt, excerpt(textOf(t.at(calls.place)), textOf(*calls.in(r.Outcome))); calls.text != "" {
				checks = append(checks, calls)
			}
		}
	}
	checks = slices.Concat(checks, t.codeChecks(s), t.excerpts(s, r))
	for _, m := range o.measures {
		add(m.slot, entirely, false)
	}
	for i, p := range o.params {
		if p.role == recorder {
			checks = append(checks, t.recorderOptions(s, p, r)...)
		} else if add(p.echo, entirely, false); p.late != nil && !s.args[i].Nil && (p.echo < 0 || s != t.last()) {
			add(p.late[0], entirely, true)
		}
	}
	return checks
}

func (t *Sequence) recorderOptions(s *action, p param, r rival) (checks Checks) {
	if p.late != nil && s != t.last() && t.endsWell() {
		for _, slot := range p.late {
			checks = append(checks, t.textOptions(check{place: place{s.step, slot}, late: true}, r)...)
		}
	}
	for _, slot := range p.shown {
		checks = append(checks, t.textOptions(check{place: place{s.step, slot}}, r)...)
	}
	return checks
}

// textOptions returns a check of the whole of some output, or those of its parts that may do instead.
func (t *Sequence) textOptions(whole check, r rival) (checks Checks) {
	add := func(e extent, text string) {
		if text != "" {
			checks = append(checks, check{whole.place, e, text, whole.late})
		}
	}
	if m := t.mask[whole.place]; m != nil {
		add(byStart, m.start)
		add(byEnd, m.end)
		return checks
	}
	if !t.isSimple(whole.place) && r.shows(whole) {
		add(byExcerpt, excerpt(textOf(t.at(whole.place)), textOf(*whole.in(r.Outcome))))
	}
	return append(checks, whole)
}

// excerpt returns the few words in which a text differs from another, with as many round them as it takes for
// the other not to have them. It is empty if there are none.
func excerpt(text, other string) string {
	const breaks = " \t\n,<>{}"
	start, end := 0, len(text)
	for start < min(len(text), len(other)) && text[start] == other[start] {
		start++
	}
	for rest := len(other); end > start && rest > start && text[end-1] == other[rest-1]; rest-- {
		end--
	}
	// Of a long difference, the beginning will do.
	end = min(end, start+maxSimple/3)
	for reach := 1; reach < maxSimple; reach *= 2 {
		from, to := strings.LastIndexAny(text[:max(start-reach, 0)], breaks)+1, len(text)
		if rest := strings.IndexAny(text[min(end+reach-1, to):], breaks); rest >= 0 {
			to = end + reach - 1 + rest
		}
		if words := strings.TrimSpace(text[from:to]); len(words) <= maxSimple && !strings.Contains(other, words) && (len(words) >= minExcerpt || reach > minExcerpt) {
			return words
		}
	}
	return ""
}

// minExcerpt is the length below which an excerpt would say too little, or be found by chance.
const minExcerpt = 8
