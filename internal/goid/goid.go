// Package goid tells goroutines apart.
//
// Go hides goroutine IDs so that programs don't come to depend on them. Use
// them only to describe a program, as a timeline or an error message does.
package goid

import (
	"runtime"

	"github.com/petermattis/goid"
)

var get = checked(goid.Get)

// Get returns the calling goroutine's ID, as a stack trace prints it.
func Get() int64 { return get() }

// checked returns fast if it gives the right ID, and fromStack if not. The fast
// way reads a private field of the runtime, which any release of Go may move.
func checked(fast func() int64) func() int64 {
	// Ask a new goroutine too: this one's ID is 1, as another field may be.
	agrees := make(chan bool)
	go func() { agrees <- fast() == fromStack() }()
	if <-agrees && fast() == fromStack() {
		return fast
	}
	return fromStack
}

// fromStack reads the ID from a trace's first line, "goroutine 7 [running]:".
// It takes microseconds, where the fast way takes nanoseconds.
func fromStack() int64 {
	var line [64]byte
	return goid.ExtractGID(line[:runtime.Stack(line[:], false)])
}
