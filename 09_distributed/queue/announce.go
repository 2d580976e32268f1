package queue

import (
	"math/rand/v2"
	"sync/atomic"

	"github.com/nats-io/nats.go"

	"example.com/spiderlab/internal/pause"
)

// What a process hears when it asks the others how far they are.
const (
	nobody   = ""
	starting = "starting"
	working  = "working"
)

// announce reports whether this is the only process of the crawl. It waits for
// any that is still starting, as later ones wait until this one calls resumed.
//
// A process begins to answer before it asks. So of two that start together, at
// least one hears of the other, steps back, and tries again.
func (q *Queue) announce() (first bool, resumed func(), err error) {
	var atWork atomic.Bool
	resumed = func() { atWork.Store(true) }
	for q.server == nil { // else there can be no other
		answering, err := q.conn.Subscribe(q.processesSubject(), func(msg *nats.Msg) {
			answer := starting
			if atWork.Load() {
				answer = working
			}
			_ = msg.Respond([]byte(answer))
		})
		if err != nil {
			return false, nil, err
		}
		answer := q.askOthers()
		if answer == nobody && q.inCluster && pause.For(q.ctx, retryPause) {
			answer = q.askOthers() // it takes a moment until every server knows who answers
		}
		if answer != starting {
			atWork.Store(answer == working)
			return answer == nobody, resumed, nil
		}
		_ = answering.Unsubscribe()
		if !pause.For(q.ctx, rand.N(2*retryPause)) {
			return false, nil, q.ctx.Err()
		}
	}
	return true, resumed, nil
}

func (q *Queue) askOthers() (answer string) {
	msg, err := q.conn.Request(q.processesSubject(), nil, attemptTimeout)
	if err != nil {
		return nobody
	}
	return string(msg.Data)
}

func (q *Queue) processesSubject() string { return "spiderlab." + q.id + ".processes.state" }
