//go:build race

package sched

import (
	"runtime"
	"unsafe"
)

// Race reports whether the race detector is on.
const Race = true

// Between hide and unhide, the race detector sees no synchronisation.
func hide()   { runtime.RaceDisable() }
func unhide() { runtime.RaceEnable() }

// What a goroutine did before publish happens before what follows collect.
func publish() { runtime.RaceReleaseMerge(unsafe.Pointer(&active)) }
func collect() { runtime.RaceAcquire(unsafe.Pointer(&active)) }
