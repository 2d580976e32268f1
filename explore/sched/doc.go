// Package sched runs goroutines one step at a time, in an order of its choosing.
// It is the part of the explorer that is compiled into a test program.
//
// Package rewrite puts a call to [G.Stop] before each statement that another
// goroutine could notice. A schedule runs in a testing/synctest bubble: the
// scheduler waits until every goroutine is at a stop or blocked, lets one of
// them go, and waits again. Channels, contexts and timers stay real.
//
// Start with goroutine.go and schedule.go. Then strategy.go chooses the orders,
// search.go tries them, and shorten.go simplifies the one that failed.
//
// The program runs on one processor. For the race detector this package is
// compiled without instrumentation, and hides its own lock and channels: they
// would otherwise put every access of the program in order.
package sched
