//go:build !broken

package main

import "sync/atomic"

type flag struct{ up atomic.Bool }

func (f *flag) raise()       { f.up.Store(true) }
func (f *flag) raised() bool { return f.up.Load() }
