package requestqueue

import (
	"example.com/spiderlab/internal/goid"
	"example.com/spiderlab/internal/guard"
)

// userCode runs parse steps and callbacks, and turns their panics into errors.
const userCode guard.Library = "example.com/spiderlab/07_futures/requestqueue"

// A role is what one of a queue's goroutines does.
type role int

const (
	runsRequests role = iota + 1
	runsCallbacks
)

// spawn runs loop on a new goroutine, and notes that goroutine's role. Roles
// serve only to turn a wait that could never end into a panic that says why.
func (q *Queue[T]) spawn(r role, loop func()) {
	guard.Restart(func(run func()) { go run() }, func() {
		id := goid.Get()
		q.roles.Store(id, r)
		defer q.roles.Delete(id)
		loop()
	})
}

// calledFrom reports whether the calling goroutine is one of q's, with role r.
func (q *Queue[T]) calledFrom(r role) bool {
	own, _ := q.roles.Load(goid.Get())
	return own == r
}
