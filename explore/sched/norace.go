//go:build !race

package sched

// Race reports whether the race detector is on.
const Race = false

func hide()   {}
func unhide() {}

func publish() {}
func collect() {}
