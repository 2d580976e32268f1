//go:build ignore

package main

import (
	"maps"
	"sync"
)

// An Order says how many of each item a customer wants.
type Order map[string]int

// A Stock counts the items in a shop. Any goroutine may call any method.
type Stock struct {
	mu     sync.Mutex
	counts map[string]int // guarded by mu; none is below 0
}

func NewStock() *Stock { return &Stock{counts: map[string]int{}} }

// Add puts n more of an item in stock.
func (s *Stock) Add(item string, n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[item] += n
}

// Take removes a whole order or, if anything is short, returns false and removes
// nothing. Nobody can see a part of an order gone.
func (s *Stock) Take(order Order) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for item, n := range order {
		if s.counts[item] < n {
			return false
		}
	}
	for item, n := range order {
		s.counts[item] -= n
	}
	return true
}

// Counts returns the stock as it is now. Later changes do not show in the result.
func (s *Stock) Counts() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.counts)
}
