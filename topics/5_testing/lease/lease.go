// Package lease has something to test that depends on time.
package lease

import (
	"sync/atomic"
	"time"
)

// A Lease is a right that runs out.
type Lease struct{ expired atomic.Bool }

// New returns a lease that is held for d.
func New(d time.Duration) *Lease {
	l := new(Lease)
	time.AfterFunc(d, func() { l.expired.Store(true) })
	return l
}

// Held reports whether the lease still holds.
func (l *Lease) Held() bool { return !l.expired.Load() }
