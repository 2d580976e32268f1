package queue

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

// resume saves the pages that the crawl has so far, and sees to it that every
// other task is handed out. A new crawl is one that has nothing so far.
func (q *Queue) resume() error {
	first, resumed, err := q.announce()
	if err != nil {
		return err
	}
	defer resumed()
	if q.inCluster {
		if err := q.chooseStreams(first); err != nil {
			return err
		}
	}
	if err := q.openStreams(); err != nil {
		return err
	}

	// Only the first process tries the failures again: one that is at work has them in its output.
	var retryUpTo uint64
	if first {
		pages, err := q.state(q.pages)
		if err != nil {
			return err
		}
		retryUpTo = pages.LastSeq
	}
	if err := q.measure(); err != nil {
		return err
	}
	if err := q.add(nil, q.known.missing([]string{q.job.Start})); err != nil {
		return err
	}
	if first && q.server == nil && !q.inCluster {
		// After a power cut, a lone server's consumer may count tasks as handed out, and
		// never offer them again. Make it first, so that deleting it removes its file too.
		if _, err := q.consumer(q.urls, q.workersConfig(1)); err != nil {
			return err
		}
	} else if q.server == nil {
		// Other processes may hold tasks, and keep them unless some were lost.
		if q.workers, err = q.consume(q.urls, q.workersConfig(1)); err != nil {
			return err
		}
		return q.requeue(retryUpTo)
	}

	// No other process holds a task, so there is no deadline to wait for.
	if err := q.importRecords(retryUpTo); err != nil {
		return err
	}
	if err := q.deleteWorkers(); err != nil {
		return err
	}
	q.workers, err = q.consume(q.urls, q.workersConfig(q.firstUnsaved()))
	return err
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

// RequeueLost reports whether this process lacks the page of any task. If so, it
// imports those that have a sound record, and has the others handed out again.
func (q *Queue) RequeueLost() (lacking bool, err error) {
	first := q.firstUnsaved() // before Added, which then counts the links of all those saved
	added, err := q.Added()
	if err != nil || first > added {
		return false, err
	}
	if err := q.requeue(0); err != nil {
		return true, err
	}
	if q.firstUnsaved() > added {
		q.signalIdle()
	}
	return true, nil
}

// requeue imports the new records, and starts the consumer over if an
// acknowledged task has none.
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

	// Have every task from that one on handed out. Take passes over those with a record.
	if err := q.deleteWorkers(); err != nil {
		return err
	}
	_, err = q.consumer(q.urls, q.workersConfig(first))
	return err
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

func (q *Queue) deleteWorkers() error {
	return q.retry(func(ctx context.Context) error {
		if err := q.urls.DeleteConsumer(ctx, "workers"); !errors.Is(err, jetstream.ErrConsumerNotFound) {
			return err
		}
		return nil
	})
}

// workersConfig describes the consumer that hands out the tasks from the nth on.
func (q *Queue) workersConfig(n uint64) jetstream.ConsumerConfig {
	return jetstream.ConsumerConfig{
		Durable: "workers", DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: n,
		MemoryStorage: q.server != nil, // a resume has no use for an earlier run's
	}
}
