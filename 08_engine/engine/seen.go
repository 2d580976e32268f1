package engine

import "github.com/bits-and-blooms/bloom/v3"

// A SeenSet remembers requests by a key made of their method, URL and body.
// Only one goroutine calls it.
type SeenSet interface {
	// Add notes key, and reports whether it is new.
	Add(key string) bool
}

type exactSet map[string]bool

func (seen exactSet) Add(key string) bool {
	if seen[key] {
		return false
	}
	seen[key] = true
	return true
}

// Bloom returns a seen set of fixed size, for one run of up to n requests. Its
// cost is pages: it takes up to the share loss of new requests for duplicates,
// and those are never fetched. Past n that share climbs quickly.
//
// With a loss of 0.001 it takes 1.8 bytes for each of the n, where the exact
// set keeps every URL. It panics unless n > 0 and 0 < loss < 1.
func Bloom(n int, loss float64) SeenSet {
	if valid := n > 0 && 0 < loss && loss < 1; !valid {
		panic("engine.Bloom needs n > 0 and 0 < loss < 1")
	}
	return bloomSet{bloom.NewWithEstimates(uint(n), loss)}
}

type bloomSet struct{ filter *bloom.BloomFilter }

func (b bloomSet) Add(key string) bool { return !b.filter.TestOrAddString(key) }
