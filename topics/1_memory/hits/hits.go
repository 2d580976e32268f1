//go:build !broken

// Package hits counts from many goroutines at once.
package hits

import "sync/atomic"

// A Counter counts the requests that a server has had.
type Counter struct{ n atomic.Int64 }

func (c *Counter) Add()         { c.n.Add(1) }
func (c *Counter) Total() int64 { return c.n.Load() }
