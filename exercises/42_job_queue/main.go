//go:build ignore

// Review: the heart of a broker. A worker takes a job on a lease, renews that
// while it works, and acknowledges the job at the end.
//
//   - Every method may be called from any goroutine.
//   - A job whose lease runs out is offered again. One that is acknowledged is not.
//   - After Take or Renew has returned true, the job is that worker's alone for
//     the time ttl.
//   - Once a job has been offered again, its old receipt is refused.
//
// The code breaks one of these promises. Find the bug by reading, then mend it.
//
//	go run exercises/42_job_queue/main.go
//	go run ./exercises check 42
package main

import (
	"fmt"
	"sync"
	"time"
)

// A Receipt names one lease of one job.
type Receipt int

type lease struct {
	job   string
	timer *time.Timer
}

type Queue struct {
	ttl time.Duration

	mu     sync.Mutex
	ready  []string
	leases map[Receipt]*lease
	latest Receipt
}

func NewQueue(ttl time.Duration, jobs ...string) *Queue {
	return &Queue{ttl: ttl, ready: jobs, leases: map[Receipt]*lease{}}
}

// Take lends the next job, if there is one.
func (q *Queue) Take() (job string, r Receipt, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.ready) == 0 {
		return "", 0, false
	}
	job, q.ready = q.ready[0], q.ready[1:]
	q.latest++
	receipt := q.latest
	q.leases[receipt] = &lease{job: job, timer: time.AfterFunc(q.ttl, func() { q.expire(receipt) })}
	return job, receipt, true
}

// Renew extends a lease, and reports whether the worker still has it.
func (q *Queue) Renew(r Receipt) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	l, ok := q.leases[r]
	if !ok {
		return false
	}
	l.timer.Reset(q.ttl)
	return true
}

// Ack ends a job, and reports whether the worker still had it.
func (q *Queue) Ack(r Receipt) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	l, ok := q.leases[r]
	if ok {
		l.timer.Stop()
		delete(q.leases, r)
	}
	return ok
}

func (q *Queue) expire(r Receipt) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if l, ok := q.leases[r]; ok {
		delete(q.leases, r)
		q.ready = append(q.ready, l.job)
	}
}

func main() {
	queue := NewQueue(200*time.Millisecond, "encode film.mp4")
	job, ann, _ := queue.Take()
	fmt.Println("ann takes:", job)
	for _, work := range []time.Duration{100, 100, 300} {
		time.Sleep(work * time.Millisecond)
		fmt.Println("ann renews after", work*time.Millisecond, queue.Renew(ann))
	}
	job, bob, _ := queue.Take()
	fmt.Println("bob takes:", job)
	fmt.Println("ann acknowledges:", queue.Ack(ann), "bob acknowledges:", queue.Ack(bob))
}
