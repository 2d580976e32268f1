package sched

// This file holds what the rewrite puts in place of the parts of Go that choose
// by themselves: select, the order of a map, and random numbers.

import (
	"cmp"
	"fmt"
	oldrand "math/rand"
	"math/rand/v2"
	"reflect"
	"slices"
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

// dice is a source of random numbers that depends only on the schedule's seed.
type dice struct{}

func (dice) Uint64() uint64 {
	s := active
	if s == nil {
		return rand.Uint64()
	}
	s.rolls++
	return rand.NewPCG(s.plan.Seed, s.rolls).Uint64()
}

func (d dice) Int63() int64 { return int64(d.Uint64() >> 1) }
func (dice) Seed(int64)     {}

// Rand, OldRand and RandN stand in for the functions of math/rand/v2 and math/rand.
func Rand() *rand.Rand       { return rand.New(dice{}) }
func OldRand() *oldrand.Rand { return oldrand.New(dice{}) }
func RandN[N integer](n N) N { return N(Rand().Int64N(int64(n))) }

// An Iterator ranges over a map, in an order that the schedule's seed decides.
type Iterator[K comparable, V any] struct {
	Key   K
	Value V
	m     map[K]V
	keys  []K
}

// Range returns an iterator over m.
func Range[M ~map[K]V, K comparable, V any](m M) *Iterator[K, V] {
	keys := make([]K, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	return &Iterator[K, V]{m: m, keys: Shuffled(keys)}
}

// Next moves to the next entry that is still in the map, if there is one.
func (it *Iterator[K, V]) Next() (ok bool) {
	for !ok && len(it.keys) > 0 {
		it.Key, it.keys = it.keys[0], it.keys[1:]
		it.Value, ok = it.m[it.Key]
	}
	return ok
}

// Shuffled puts a map's keys in an order that does not depend on the one they came in.
func Shuffled[K comparable](keys []K) []K {
	if len(keys) < 2 {
		return keys
	}
	names := make(map[K]string, len(keys))
	for _, key := range keys {
		names[key] = nameOf(key)
	}
	slices.SortFunc(keys, func(a, b K) int { return cmp.Compare(names[a], names[b]) })
	Rand().Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys
}

// Key notes a key that is put in a map. Pointers and channels have addresses
// that differ from run to run, so they are named by the order of these calls.
func Key[K comparable](key K) K {
	name(key)
	return key
}

func name(key any) {
	if s := active; s != nil && !Race { // the detector would take s.keys for the program's map
		s.lock()
		defer s.unlock()
		if s.keys == nil {
			s.keys = map[any]int{}
		}
		if s.keys[key] == 0 {
			s.keys[key] = len(s.keys) + 1
		}
	}
}

func nameOf(key any) string {
	if s := active; s != nil {
		s.lock()
		n := s.keys[key]
		s.unlock()
		if n > 0 {
			return fmt.Sprint(n)
		}
	}
	if kind := reflect.ValueOf(key).Kind(); kind == reflect.Pointer || kind == reflect.Chan {
		return fmt.Sprintf("%p", key)
	}
	return fmt.Sprintf("%#v", key)
}
