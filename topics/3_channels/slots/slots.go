// Package slots makes a semaphore of a channel.
package slots

// Slots has a value in its buffer for each slot that is taken. make(Slots, 10)
// is a semaphore of ten.
type Slots chan struct{}

// Release gives back a slot that Acquire took.
func (s Slots) Release() { <-s }
