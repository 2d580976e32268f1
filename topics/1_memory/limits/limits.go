//go:build !broken

// Package limits changes two values as one, without a lock.
package limits

import "sync/atomic"

// Limits is a range that can be changed while others read it.
type Limits struct{ current atomic.Pointer[pair] }

type pair struct{ low, high int64 } // never changed once it is stored

func (l *Limits) Set(low, high int64) { l.current.Store(&pair{low, high}) }

func (l *Limits) Get() (low, high int64) {
	p := l.current.Load()
	if p == nil {
		return 0, 0
	}
	return p.low, p.high
}
