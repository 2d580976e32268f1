package sched

// This file holds what the rewrite puts in place of select, and in and around other statements.

import (
	"math/rand/v2"
	"reflect"
)

// Then stops between two operations of one statement, and passes on the result
// of the first.
func Then[T any](g *G, site int, result T) T {
	g.Stop(site)
	return result
}

// A Case is one case of a select.
type Case interface {
	try() bool
	selectCase() reflect.SelectCase
	received(value reflect.Value, ok bool)
}

// Select returns the index of the case that went ahead, or -1 for the default.
// Of those that are ready, it takes the first from the scheduler's pick on.
func (g *G) Select(hasDefault bool, cases ...Case) int {
	first := rand.IntN(len(cases))
	if g != nil {
		first, g.s.selected = g.pick, true
	}
	for n := range cases {
		if i := (first + n) % len(cases); cases[i].try() {
			if g != nil && first > 0 {
				g.picked = i
			}
			return i
		}
	}
	if hasDefault {
		return -1
	}
	all := make([]reflect.SelectCase, len(cases))
	for i, c := range cases {
		all[i] = c.selectCase()
	}
	i, value, ok := reflect.Select(all)
	cases[i].received(value, ok)
	return i
}

// A Receive is a case that receives.
type Receive[T any] struct {
	Value T
	OK    bool
	from  <-chan T
}

// From returns the case that receives from c.
func From[T any](c <-chan T) *Receive[T] { return &Receive[T]{from: c} }

func (r *Receive[T]) try() bool {
	select {
	case r.Value, r.OK = <-r.from:
		return true
	default:
		return false
	}
}

func (r *Receive[T]) selectCase() reflect.SelectCase {
	return reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(r.from)}
}

func (r *Receive[T]) received(value reflect.Value, ok bool) {
	reflect.ValueOf(&r.Value).Elem().Set(value)
	r.OK = ok
}

// A Send is a case that sends.
type Send[T any] struct {
	value T
	to    chan<- T
}

// To returns the case that sends on c, once [Send.With] has given it a value.
func To[T any](c chan<- T) *Send[T] { return &Send[T]{to: c} }

// With sets the value to send.
func (s *Send[T]) With(value T) *Send[T] {
	s.value = value
	return s
}

func (s *Send[T]) try() bool {
	select {
	case s.to <- s.value:
		return true
	default:
		return false
	}
}

func (s *Send[T]) selectCase() reflect.SelectCase {
	return reflect.SelectCase{Dir: reflect.SelectSend, Chan: reflect.ValueOf(s.to), Send: reflect.ValueOf(&s.value).Elem()}
}

func (s *Send[T]) received(reflect.Value, bool) {}

// HugeBuffer is the size past which a channel's buffer may be made small, so
// that a small input can fill it.
const HugeBuffer = 2048

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Buffer returns the size for a channel's buffer.
func Buffer(site, size int) int {
	if s := active; s != nil && size > HugeBuffer {
		if s.hugeBuffer = site; s.SmallBuffers {
			return 1
		}
	}
	return size
}

// Cores stands in for runtime.GOMAXPROCS and NumCPU, so that a pool sized by
// them is concurrent, and alike on every machine.
const Cores = 2
