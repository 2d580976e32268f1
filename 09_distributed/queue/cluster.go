package queue

// When a cluster's servers lose power together, they come back with copies of a
// stream that differ. NATS may then elect no leader or, worse, go on as if they
// were alike. So the crawl never goes on in such streams. It moves to new ones,
// the next generation, and takes along what can still be read. To the rest of
// this package, that is a power cut like any other.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

func (q *Queue) inCluster() bool { return q.conn.ConnectedClusterName() != "" }

// findGeneration turns to the crawl's latest streams, and reports whether a
// cluster has any.
func (q *Queue) findGeneration() (found bool, err error) {
	if !q.inCluster() {
		return false, nil
	}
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

// followOthers turns to the streams in which the other processes work.
func (q *Queue) followOthers() error {
	if _, err := q.findGeneration(); err != nil {
		return err
	}
	return q.retry(q.checkCanary)
}

// chooseStreams is for the first process. It moves the crawl, unless it can trust
// the streams that it finds.
func (q *Queue) chooseStreams(found bool) error {
	err := q.openStreams()
	if err == nil {
		err = q.retry(q.checkLeaders)
	}
	leaderless := errors.Is(err, errGaveUp)
	if err != nil && !leaderless {
		return err
	}
	q.failure.Store(nil) // give the broker another chance

	// Streams that the cluster had forgotten may come back with their old files.
	urls, pages := q.readCopies("urls"), q.readCopies("pages")
	isNew := !found && urls.empty() && pages.empty()
	restarted := !isNew && q.withTimeout(q.checkCanary) != nil

	switch {
	case q.ctx.Err() != nil:
		return q.ctx.Err()
	case q.anotherHasResumed(): // it started at the same moment
		return q.followOthers()
	case leaderless || restarted || urls.differ || pages.differ:
		whole := !leaderless && urls.hasAllOf(q.urls) && pages.hasAllOf(q.pages)
		if err := q.move(urls.msgs, pages.msgs, whole); err != nil {
			return fmt.Errorf("the cluster has restarted or lost data, and the crawl could not move to new streams: %w", err)
		}
		return nil
	}
	return q.placeCanary()
}

// move makes the next generation. It deletes the old one if the messages are the whole of it.
func (q *Queue) move(urls, pages []message, whole bool) error {
	old := q.streamName("")
	q.generation = max(q.generation+1, int(time.Now().Unix())) // not a name that the cluster may have half forgotten
	if err := q.refill(urls, pages); err != nil {
		return err
	}
	if err := q.placeCanary(); err != nil {
		return err
	}
	for _, stream := range streams {
		if whole {
			err := q.withTimeout(func(ctx context.Context) error { return q.js.DeleteStream(ctx, old+stream) })
			whole = err == nil || errors.Is(err, jetstream.ErrStreamNotFound)
		}
	}
	if !whole {
		fmt.Fprintf(os.Stderr, "The streams %s* are damaged. The crawl goes on\nin new ones, with what could be read. You may delete the old.\n", old)
	}
	return nil
}

func (q *Queue) refill(urls, pages []message) error {
	if err := q.openStreams(); err != nil {
		return err
	}
	if err := q.store("urls", urls); err != nil {
		return err
	}
	// A record names its task by number. So leave out those that rest on a URL
	// which now has another, as all do after a gap.
	stored, same := q.readCopies("urls").msgs, 0
	for same < min(len(urls), len(stored)) && urls[same].equal(stored[same]) {
		same++
	}
	return q.store("pages", slices.DeleteFunc(pages, func(msg message) bool {
		var r record
		unsure := json.Unmarshal(msg.data, &r) != nil || r.After.Seq == 0 || r.After.Seq > uint64(same)
		return same < len(urls) && unsure && msg.key != startKey
	}))
}

func (q *Queue) store(stream string, msgs []message) error {
	for batch := range slices.Chunk(msgs, 256) {
		var out []*nats.Msg
		for _, msg := range batch {
			out = append(out, &nats.Msg{Subject: q.subject(stream, msg.key), Header: msg.header, Data: msg.data})
		}
		if err := q.retry(func(ctx context.Context) error {
			_, _, err := q.publish(ctx, out...)
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}
