package queue

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	"example.com/spiderlab/internal/pause"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/web"
)

// A Task is a URL that this process holds. Until it is acknowledged, the broker
// gives it to another if this process closes its Queue or falls silent.
type Task struct {
	URL string

	q   *Queue
	msg *nats.Msg
	n   uint64   // its sequence number in the stream of URLs
	via []string // for its one link, if it is a redirect: see viaHeader
}

// Take waits for a task, until ctx ends.
func (q *Queue) Take(ctx context.Context) (*Task, error) {
	for {
		msg, err := q.workers.take(ctx)
		if err != nil {
			return nil, err
		}
		meta, err := msg.Metadata()
		if err != nil {
			return nil, err
		}
		task := &Task{URL: q.base + string(msg.Data), q: q, msg: msg, n: meta.Sequence.Stream}
		q.advance(task.n, msg.Header.Get(batchHeader))

		switch ready, err := task.isReady(ctx); {
		case err != nil:
			return nil, err
		case !ready:
			// Ask again now and then: a process that dies may yet leave an earlier task.
			q.workers.giveBack(msg, 0)
			pause.For(ctx, 250*time.Millisecond)
			continue
		}

		switch q.tasks.claim(task.n, running) {
		case running:
			q.workers.drop(msg) // a renewal was lost; the first one's Ack will do for both
		case saved:
			task.Ack() // only that was missing
		case unclaimed:
			if recorded, err := task.isRecorded(meta); err != nil || !recorded {
				return task, err
			}
			task.Ack()
		}
	}
}

// isReady reports false for a task that is past -max-pages, or that must wait
// for the start page.
func (t *Task) isReady(ctx context.Context) (bool, error) {
	if t.n > t.q.lastAllowed {
		return false, nil
	}
	if t.URL == t.q.job.Start {
		return true, nil
	}
	return t.q.loadStartPage(ctx)
}

// isRecorded reports whether another process has stored the task's page. It asks
// the broker only after a fault: until then, the nth delivery is of task n. A
// reconnection counts too, since a server that crashes forgets its last deliveries.
func (t *Task) isRecorded(meta *nats.MsgMetadata) (bool, error) {
	if t.q.server != nil {
		return false, nil // no other process
	}
	if meta.NumDelivered == 1 && meta.Sequence.Consumer == t.n && t.q.conn.Stats().Reconnects == 0 {
		return false, nil
	}
	record, err := t.q.get(strconv.FormatUint(t.n, 10))
	return record != nil, err
}

// Add queues those of the task's links that no process has seen, and returns
// once the broker has stored them.
func (t *Task) Add(ctx context.Context, links []string) error {
	q := t.q
	if t.URL == q.job.Start { // first: the other processes need it for its links
		if err := q.storeStartPage(); err != nil {
			return err
		}
	}
	// A barred URL is no task, so that it does not count towards -max-pages.
	return q.add(t.via, slices.DeleteFunc(q.known.missing(links), func(link string) bool {
		barred := errors.Is(q.part.Client.Allowed(ctx, link), web.ErrBarred)
		if barred {
			q.barred.add(link)
		}
		return barred
	}))
}

// Record stores the task's page. It must follow Add: a task that has a record
// is not fetched again.
func (t *Task) Record(page web.Page) error {
	// A context derived from the job's hears of its end a moment later.
	if err := t.q.ctx.Err(); err != nil && errors.Is(page.Err, lesson.ErrSkipped) {
		return err // cut off, so it must not be acknowledged
	}
	if err := put(t.q, strconv.FormatUint(t.n, 10), t.q.newRecord(page)); err != nil {
		return err
	}
	t.q.tasks.set(t.n, saved)
	return nil
}

// Ack ends the task. If the broker does not hear of it, the task comes back and
// Take finds its record.
func (t *Task) Ack() {
	t.q.tasks.release(t.n)
	if last := t.q.workers.drop(t.msg); !last {
		_ = t.msg.Ack()
		return
	}
	_ = t.msg.AckSync(nats.AckWait(attemptTimeout)) // so that Acked counts it
	t.q.signalIdle()
}
