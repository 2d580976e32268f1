package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
)

// move stores the messages in the next generation of streams. It deletes the old
// streams only if they were read whole.
func (q *Queue) move(urls, pages []message, readWhole bool) error {
	old := q.streamName("")
	// Not just one more: an earlier move may have used that name, and left files behind.
	q.generation = max(q.generation+1, int(time.Now().Unix()))
	if err := q.openStreams(); err != nil {
		return err
	}
	if err := q.store("urls", urls); err != nil {
		return err
	}
	stored, err := q.readAfter(q.urls, 0)
	if err != nil {
		return err
	}
	if err := q.store("pages", stillValid(pages, urls, stored)); err != nil {
		return err
	}
	if err := q.placeCanary(); err != nil {
		return err
	}
	if !readWhole || q.deleteStreams(old) != nil {
		fmt.Fprintf(os.Stderr, "The crawl has moved to new streams, with what could be read of\n%s*. Those are no longer used.\n", old)
	}
	return nil
}

// stillValid returns the pages whose records hold for the new URLs. A record
// names URLs by number, and all those after a gap have got new numbers.
func stillValid(pages, oldURLs, newURLs []message) []message {
	kept := 0 // how many URLs have kept their numbers
	for kept < min(len(oldURLs), len(newURLs)) && oldURLs[kept].equal(newURLs[kept]) {
		kept++
	}
	if kept == len(oldURLs) {
		return pages
	}
	return slices.DeleteFunc(pages, func(msg message) bool {
		var r record
		valid := json.Unmarshal(msg.data, &r) == nil && 0 < r.After.Seq && r.After.Seq <= uint64(kept)
		return !valid && msg.key != startKey
	})
}

func (q *Queue) store(stream string, msgs []message) error {
	for batch := range slices.Chunk(msgs, 256) {
		var out []*nats.Msg
		for _, msg := range batch {
			out = append(out, &nats.Msg{Subject: q.subject(stream, msg.key), Header: msg.header, Data: msg.data})
		}
		if err := q.ensure(out...); err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) deleteStreams(prefix string) error {
	for _, stream := range []string{"urls", "pages", "turns"} {
		err := q.withTimeout(func(ctx context.Context) error { return q.js.DeleteStream(ctx, prefix+stream) })
		if err != nil && !isNotFound(err) {
			return err
		}
	}
	return nil
}
