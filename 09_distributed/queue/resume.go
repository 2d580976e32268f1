package queue

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// resume saves the pages that the crawl has so far, and sees to it that every
// other task is handed out. A new crawl is one that has nothing so far.
func (q *Queue) resume() error {
	if err := q.measure(); err != nil {
		return err
	}
	if err := q.add(q.known.missing([]string{q.job.Start})); err != nil {
		return err
	}
	pages, err := q.state(q.pages)
	if err != nil {
		return err
	}
	// Only a process that finds no other at work tries the failures again, and
	// only those from before it asked: the others have them in their output.
	retryUpTo, anyone := pages.LastSeq, q.subject("processes", "anyone")
	if _, err := q.conn.Request(anyone, nil, attemptTimeout); err == nil {
		retryUpTo = 0
	}

	if q.server != nil {
		err = q.resumeAlone(retryUpTo)
	} else {
		err = q.resumeShared(retryUpTo)
	}
	if err != nil {
		return err
	}
	if _, err := q.conn.Subscribe(anyone, func(msg *nats.Msg) { _ = msg.Respond(nil) }); err != nil {
		return err
	}
	q.flush()
	return nil
}

// measure reads the URLs, and finds the gaps that power cuts left among them.
func (q *Queue) measure() error {
	urls, err := q.state(q.urls)
	if err != nil {
		return err
	}
	q.gaps = urls.LastSeq - urls.Msgs
	if err := q.readURLs(); err != nil {
		return err
	}
	q.lastAllowed = uint64(q.part.MaxPages)
	for n := uint64(1); n <= min(q.lastAllowed, urls.LastSeq); n++ {
		if q.isGap(n) {
			q.lastAllowed++
		}
	}
	return nil
}

// resumeAlone is for a broker inside this process. No other can hold a task, so
// there is no deadline to wait for, and the records alone say what is left to do.
func (q *Queue) resumeAlone(retryUpTo uint64) (err error) {
	if err := q.importRecords(retryUpTo); err != nil {
		return err
	}
	if err := q.rewind(q.firstUnsaved()); err != nil {
		return err
	}
	q.workers, err = q.consume(q.urls, q.workersConfig(1))
	return err
}

// resumeShared leaves the tasks with their holders, unless some were lost.
func (q *Queue) resumeShared(retryUpTo uint64) (err error) {
	if q.workers, err = q.consume(q.urls, q.workersConfig(1)); err != nil {
		return err
	}
	return q.requeue(retryUpTo)
}

// RequeueLost reports whether any of tasks 1 to n lacks a sound record. If so,
// it has the broker hand those out again.
func (q *Queue) RequeueLost(n uint64) (lost bool, err error) {
	if q.firstUnsaved() <= n {
		err = q.requeue(0)
	}
	return q.firstUnsaved() <= n, err
}

// requeue imports the new records, and rewinds if an acknowledged task has none.
func (q *Queue) requeue(retryUpTo uint64) error {
	acked, err := q.Acked() // first: the records of these tasks are then in the stream
	if err != nil {
		return err
	}
	if err := q.importRecords(retryUpTo); err != nil {
		return err
	}
	first := q.firstUnsaved()
	if first > min(acked, q.lastAllowed) || q.tasks.get(first) == running {
		return nil
	}
	q.pagesRead = 0 // if the pages stream lost its end, it uses those numbers again
	return q.rewind(first)
}

// firstUnsaved returns the lowest number of a task, present or future, whose
// page this process lacks.
func (q *Queue) firstUnsaved() uint64 {
	n := uint64(1)
	for q.isGap(n) || q.tasks.get(n) == saved {
		n++
	}
	return n
}

// rewind has the broker hand out every task from the nth on. Take passes over
// those that have a record.
func (q *Queue) rewind(n uint64) error {
	config := q.workersConfig(n)
	if err := q.retry(func(ctx context.Context) error {
		if err := q.urls.DeleteConsumer(ctx, config.Durable); !errors.Is(err, jetstream.ErrConsumerNotFound) {
			return err
		}
		return nil
	}); err != nil {
		return err
	}
	_, err := q.consumer(q.urls, config)
	return err
}

// workersConfig describes the consumer that hands out the tasks from the nth on.
func (q *Queue) workersConfig(n uint64) jetstream.ConsumerConfig {
	return jetstream.ConsumerConfig{
		Durable: "workers", DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: n,
		MemoryStorage: q.server != nil, // resumeAlone has no use for an earlier run's
	}
}
