// Package sync stands in for the standard one while a program is explored.
//
// Each type waits, where the scheduler can see it, until the real operation
// would not block, and then does it. So the race detector sees just what it
// would in the unchanged program.
package sync

import (
	"sync"

	"example.com/spiderlab/explore/sched"
)

// These need no stand-in. A Cond locks through its Locker.
type (
	Cond   = sync.Cond
	Locker = sync.Locker
	Pool   = sync.Pool
)

func NewCond(l Locker) *Cond { return sync.NewCond(l) }

func await(what string, ok func() bool) {
	g := sched.Enter()
	defer g.Leave()
	g.Await(what, ok)
}

// fatal is for the mistakes that end a real program, with no way to recover.
func fatal(mistake string) {
	if g := sched.Self(); g != nil {
		g.Crash(mistake)
	}
}

type Mutex struct {
	real sync.Mutex
	held bool
}

func (m *Mutex) Lock() {
	await("waiting for a lock", func() bool { return !m.held })
	m.real.Lock()
	m.held = true
}

func (m *Mutex) TryLock() bool {
	ok := m.real.TryLock()
	m.held = m.held || ok
	return ok
}

func (m *Mutex) Unlock() {
	if !m.held {
		fatal("sync: unlock of unlocked mutex")
	}
	m.held = false
	m.real.Unlock()
}

type RWMutex struct {
	real    sync.RWMutex
	writer  bool // one holds it, or waits for the readers to leave
	readers int
}

func (m *RWMutex) Lock() {
	await("waiting for a lock", func() bool { return !m.writer })
	m.writer = true // which holds back new readers, as in Go
	await("waiting for a lock's readers to leave", func() bool { return m.readers == 0 })
	m.real.Lock()
	m.writer = true
}

func (m *RWMutex) TryLock() bool {
	ok := !m.writer && m.real.TryLock()
	m.writer = m.writer || ok
	return ok
}

func (m *RWMutex) Unlock() {
	if !m.writer || m.readers > 0 {
		fatal("sync: Unlock of unlocked RWMutex")
	}
	m.writer = false
	m.real.Unlock()
}

func (m *RWMutex) RLock() {
	await("waiting to read, behind a writer", func() bool { return !m.writer })
	m.real.RLock()
	m.readers++
}

func (m *RWMutex) TryRLock() bool {
	ok := !m.writer && m.real.TryRLock()
	if ok {
		m.readers++
	}
	return ok
}

func (m *RWMutex) RUnlock() {
	if m.readers == 0 {
		fatal("sync: RUnlock of unlocked RWMutex")
	}
	m.readers--
	m.real.RUnlock()
}

func (m *RWMutex) RLocker() Locker { return readLocker{m} }

type readLocker struct{ m *RWMutex }

func (r readLocker) Lock()   { r.m.RLock() }
func (r readLocker) Unlock() { r.m.RUnlock() }

type WaitGroup struct {
	real  sync.WaitGroup
	count int
	zeros int // how often count has come down to 0
}

func (w *WaitGroup) Add(n int) {
	w.real.Add(n)
	if w.count += n; w.count == 0 {
		w.zeros++
	}
}

func (w *WaitGroup) Done() { w.Add(-1) }

func (w *WaitGroup) Go(f func()) {
	w.Add(1)
	go func() {
		g := sched.Enter()
		defer g.Leave()
		defer w.Done()
		f()
	}()
}

// Wait ends once the count has touched 0, even if it has gone up again since.
func (w *WaitGroup) Wait() {
	zeros := w.zeros
	await("waiting for a WaitGroup", func() bool { return w.count == 0 || w.zeros > zeros })
	if w.count == 0 || sched.Self() == nil {
		w.real.Wait()
	}
}

// A gate lets one call at a time into a real Once, which then never blocks.
type gate struct{ busy bool }

func (g *gate) pass(f func()) {
	await("waiting for a Once", func() bool { return !g.busy })
	g.busy = true
	defer func() { g.busy = false }()
	f()
}

type Once struct {
	real sync.Once
	gate gate
}

func (o *Once) Do(f func()) { o.gate.pass(func() { o.real.Do(f) }) }

func OnceFunc(f func()) func() {
	once, g := sync.OnceFunc(f), new(gate)
	return func() { g.pass(once) }
}

func OnceValue[T any](f func() T) func() T {
	once, g := sync.OnceValue(f), new(gate)
	return func() (v T) {
		g.pass(func() { v = once() })
		return v
	}
}

func OnceValues[T, U any](f func() (T, U)) func() (T, U) {
	once, g := sync.OnceValues(f), new(gate)
	return func() (v T, w U) {
		g.pass(func() { v, w = once() })
		return v, w
	}
}

// Map differs from the real one only in that the schedule decides Range's order.
type Map struct{ sync.Map }

func (m *Map) Range(f func(key, value any) bool) {
	var keys []any
	for key := range m.Map.Range {
		keys = append(keys, key)
	}
	for _, key := range sched.Shuffled(keys) {
		if value, ok := m.Load(key); ok && !f(key, value) {
			return
		}
	}
}
