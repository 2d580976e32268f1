//go:build broken

package limits

import "sync/atomic"

// Limits is a range that can be changed while others read it.
type Limits struct{ low, high atomic.Int64 }

func (l *Limits) Set(low, high int64) {
	l.low.Store(low)
	l.high.Store(high)
}

func (l *Limits) Get() (low, high int64) {
	low = l.low.Load()
	high = l.high.Load()
	return low, high
}
