package sched

import (
	"cmp"
	"fmt"
	oldrand "math/rand"
	"math/rand/v2"
	"reflect"
	"slices"
)

// This file holds what the rewrite puts in place of random numbers, and of the order of a map.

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
