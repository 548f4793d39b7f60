package interp

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// synchronising returns the locks of package sync, for one goroutine.
func (m *Machine) synchronising(_ *ssa.Function, name string) native {
	switch name {
	case "sync.Mutex.Lock", "sync.RWMutex.Lock":
		return locking(writing, true)
	case "sync.Mutex.TryLock", "sync.RWMutex.TryLock":
		return locking(writing, false)
	case "sync.RWMutex.RLock":
		return locking(reading, true)
	case "sync.RWMutex.TryRLock":
		return locking(reading, false)
	case "sync.Mutex.Unlock", "sync.RWMutex.Unlock":
		return unlocking(writing)
	case "sync.RWMutex.RUnlock":
		return unlocking(reading)
	case "sync.Once.Do":
		return (*Machine).doOnce
	}
	return nil
}

// What one holder adds to the count of a lock.
const (
	writing = -1
	reading = 1
)

// lockChange is what was added to the count of a lock.
type lockChange struct {
	at address
	by int
}

func (m *Machine) changeLock(at address, by int) {
	if m.locks == nil {
		m.locks = map[address]int{}
	}
	if m.locks[at] += by; m.Encoding.Scope == AcrossRuns && at.in.(*object).lifetime != ofLibrary {
		m.lockChanges = append(m.lockChanges, lockChange{at, by})
	}
}

func (m *Machine) addressOf(pointer Value) address { return address{m.target(pointer), pointer.Bits} }

func locking(mode int, waits bool) native {
	return func(m *Machine, args []Value) Value {
		at := m.addressOf(args[0])
		free := m.locks[at] == 0 || m.locks[at] > 0 && mode == reading
		if !waits && free && at.in.(*object).lifetime != ofRun {
			m.doubt(reason.TryLock)
		}
		switch {
		case free:
			m.changeLock(at, mode)
		case waits:
			panic(refusal(reason.Deadlock))
		}
		return boolValue(free)
	}
}

func unlocking(mode int) native {
	return func(m *Machine, args []Value) Value {
		at := m.addressOf(args[0])
		if m.locks[at]*mode <= 0 {
			panic(refusal(reason.NotLocked))
		}
		m.changeLock(at, -mode)
		return Value{}
	}
}

// noteReturnTo rules out a proof where a run comes back to a mutex or an atomic variable that
// others can reach. A second look, which here always finds the same, is there for their sake.
func (m *Machine) noteReturnTo(at address) {
	switch made := at.in.(*object).lifetime; {
	case made == ofRun || made == ofLibrary || m.trace.Doubt != reason.None:
	case slices.Contains(m.synchronised, at):
		m.doubt(reason.Revisits.Of("memory"))
	default:
		m.synchronised = append(m.synchronised, at)
	}
}

// checkLocks stops a run that would make the next call wait for ever.
func (m *Machine) checkLocks() {
	for at, count := range m.locks {
		if count != 0 && at.in.(*object).lifetime > ofArgument {
			panic(refusal(reason.Deadlock))
		}
	}
}

func (m *Machine) doOnce(args []Value) Value {
	flag, lasting := m.basicType(types.Bool), m.target(args[0]).lifetime > ofArgument && m.lifetime < ofLibrary
	if m.load(flag, args[0]).Bits != 0 {
		return Value{}
	}
	// What a lasting Once makes from a call's own variables shows in later calls.
	if f, ok := args[1].Ref.(*closure); ok && lasting && !m.frame.fn.standard &&
		slices.ContainsFunc(f.env, func(v Value) bool { o, ok := v.Ref.(*object); return ok && o.lifetime <= ofArgument }) {
		panic(refusal(reason.SharedState))
	}
	locking(writing, true)(m, args)
	once, lifetime := m.once, m.lifetime
	if lasting {
		m.once, m.lifetime = once+1, ofOnce
	}
	p := m.catch(func() { m.callValue(args[1]) })
	m.store(flag, args[0], boolValue(true))
	m.once, m.lifetime = once, lifetime
	unlocking(writing)(m, args)
	switch {
	case p != nil && lasting:
		panic(refusal(reason.SharedState))
	case p != nil:
		panic(p)
	}
	return Value{}
}
