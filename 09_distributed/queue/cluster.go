package queue

// When a cluster's servers lose power together, they come back with copies of a
// stream that differ. NATS may then elect no leader or, worse, go on as if they
// were alike. So the crawl never goes on in such streams. It moves to new ones,
// the next generation, and takes along what can still be read. To the rest of
// this package, that is a power cut like any other.

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// chooseStreams finds the streams to work in. The first process moves the crawl
// unless it can trust them, and the others follow it.
func (q *Queue) chooseStreams(first bool) error {
	hadStreams, err := q.findGeneration()
	if err != nil {
		return err
	}
	if !first {
		return q.retry(q.checkCanary)
	}

	if err = q.openStreams(); err == nil {
		err = q.retry(q.checkLeaders)
	}
	leaderless := errors.Is(err, errGaveUp)
	if err != nil && !leaderless {
		return err
	}
	q.failure.Store(nil) // give the broker another chance
	if q.urls != nil {
		q.options.Replicas = q.urls.CachedInfo().Config.Replicas // new streams get as many
	}

	urls, pages := q.readCopies("urls"), q.readCopies("pages")
	if q.ctx.Err() != nil {
		return q.ctx.Err()
	}
	if (urls.failed || pages.failed) && (!leaderless || q.withTimeout(q.checkLeaders) == nil) {
		return fmt.Errorf("no server let the streams %s be read: run the command again, or begin anew with -name", q.streamName("*"))
	}

	// A stream that the cluster has forgotten may still have its files, so one that was just made may not be empty.
	trusted := !hadStreams && urls.isEmpty() && pages.isEmpty()
	if !trusted && !leaderless && !urls.differ && !pages.differ {
		if trusted, err = q.canaryLives(); err != nil {
			return err
		}
	}
	if trusted && !leaderless {
		return q.placeCanary()
	}
	if q.askOthers() != nobody { // it was slow to answer before, and the copies differ because it writes
		return q.chooseStreams(false)
	}
	if err := q.move(urls.msgs, pages.msgs, !leaderless && !urls.serverMissing && !pages.serverMissing); err != nil {
		return fmt.Errorf("the cluster has restarted or lost data, and the crawl could not move to new streams: %w", err)
	}
	return nil
}

// findGeneration turns to the crawl's latest streams, and reports whether it has any.
func (q *Queue) findGeneration() (found bool, err error) {
	err = q.retry(func(ctx context.Context) error {
		names := q.js.StreamNames(ctx)
		for name := range names.Name() {
			rest, ours := strings.CutPrefix(name, "spiderlab-"+q.id+"-")
			found = found || ours
			// A move makes this stream last, so one that was cut short does not count.
			if number, ok := strings.CutSuffix(rest, "-turns"); ours && ok {
				n, _ := strconv.Atoi(number)
				q.generation = max(q.generation, n)
			}
		}
		return names.Err()
	})
	return found, err
}
