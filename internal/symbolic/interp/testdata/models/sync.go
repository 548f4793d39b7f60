package models

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

func (c Case) Locks() string {
	var plain sync.Mutex
	var shared sync.RWMutex
	if c.A%2 == 0 {
		plain.Lock()
		shared.Lock()
	} else {
		shared.RLock()
	}
	if c.B%2 == 0 && c.A%2 == 0 {
		plain.Unlock()
		shared.Unlock()
	} else if c.B%2 == 0 {
		shared.RUnlock()
	}
	return say(plain.TryLock(), shared.TryLock(), shared.TryRLock())
}

func (c Case) Once() string {
	var once sync.Once
	calls := 0
	do := func() any {
		once.Do(func() {
			if calls++; c.A%2 == 0 {
				panic(c.S)
			}
		})
		return calls
	}
	return each(do, do)
}

func (c Case) Pools() string {
	var pool sync.Pool
	if c.A%2 == 0 {
		pool.New = func() any { return c.S }
	}
	defer pool.Put(c.T)
	return say(pool.Get())
}

func (c Case) UnprovedReuse() string {
	var pool sync.Pool
	pool.Put(c.S)
	return say(pool.Get())
}

func (c Case) Maps() string {
	var m sync.Map
	a, b, count := c.A%3, c.B%3, 0
	m.Store(a, c.S)
	text := say(m.Load(b)) + say(m.LoadOrStore(b, c.T)) + say(m.Swap(int64(0), "")) + say(m.CompareAndSwap(a, c.T, "x"), m.CompareAndDelete(b, c.S)) +
		say(m.LoadAndDelete(int64(1)))
	if m.Delete(int64(2)); c.B%4 == 0 {
		m.Clear()
	}
	m.Range(func(_, _ any) bool { count++; return c.A%2 == 0 })
	return text + say(count)
}

func (c Case) Values() string {
	var v atomic.Value
	pick := func(n int64) any { return choose[any](n, nil, 1, 2, "1", int8(1)) }
	steps := []func() any{
		func() any { v.Store(pick(c.A)); return nil },
		func() any { return v.Swap(pick(c.B)) },
		func() any { return v.CompareAndSwap(pick(c.A/5), pick(c.B/5)) },
	}
	return each(choose(c.A, steps...), choose(c.B, steps...), steps[2], v.Load)
}

// operate uses one size of integer.
func operate[T int32 | int64 | uint32 | uint64 | uintptr](c Case, store func(*T, T), load func(*T) T, swaps func(*T, T, T) bool, changes ...func(*T, T) T) (text string) {
	var n T
	for _, change := range changes {
		store(&n, T(c.A))
		text += say(change(&n, T(c.B)), swaps(&n, T(c.B), 7), load(&n))
	}
	return text
}

func (c Case) Atomics() string {
	var p atomic.Pointer[int64]
	p.Store(choose(c.A, nil, &c.A))
	var raw unsafe.Pointer
	return operate(c, atomic.StoreInt32, atomic.LoadInt32, atomic.CompareAndSwapInt32, atomic.SwapInt32, atomic.AddInt32, atomic.AndInt32, atomic.OrInt32) +
		operate(c, atomic.StoreInt64, atomic.LoadInt64, atomic.CompareAndSwapInt64, atomic.SwapInt64, atomic.AddInt64, atomic.AndInt64, atomic.OrInt64) +
		operate(c, atomic.StoreUint32, atomic.LoadUint32, atomic.CompareAndSwapUint32, atomic.SwapUint32, atomic.AddUint32, atomic.AndUint32, atomic.OrUint32) +
		operate(c, atomic.StoreUint64, atomic.LoadUint64, atomic.CompareAndSwapUint64, atomic.SwapUint64, atomic.AddUint64, atomic.AndUint64, atomic.OrUint64) +
		operate(c, atomic.StoreUintptr, atomic.LoadUintptr, atomic.CompareAndSwapUintptr, atomic.SwapUintptr, atomic.AddUintptr, atomic.AndUintptr, atomic.OrUintptr) +
		say(p.CompareAndSwap(&c.A, &c.B), p.Swap(&c.A) == &c.B, *p.Load(), atomic.LoadPointer(&raw) == nil)
}
