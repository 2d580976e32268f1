package queue

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"example.com/spiderlab/internal/pause"
)

// copies is what a cluster's servers have of one stream.
type copies struct {
	msgs          []message // from all of them
	differ        bool
	serverMissing bool // one did not answer
	failed        bool // none did
}

func (c copies) isEmpty() bool { return len(c.msgs) == 0 && !c.serverMissing }

// readCopies reads a stream on each server. One that is merely behind gets a few
// seconds to catch up.
func (q *Queue) readCopies(stream string) (c copies) {
	for after, servers, patience := uint64(0), q.options.Replicas, 3; ; {
		batches := q.readBatches(q.streamName(stream), after, servers)
		if len(batches) < servers {
			servers = len(batches) // wait no more for the others
			c.serverMissing, c.failed = true, servers == 0
		}
		if slices.ContainsFunc(batches, func(b []message) bool { return !slices.EqualFunc(b, batches[0], message.equal) }) {
			if patience > 0 && pause.For(q.ctx, time.Second) {
				patience--
				continue
			}
			c.differ = true
		}
		merged, last := merge(batches)
		if last == 0 {
			return c
		}
		c.msgs, after = append(c.msgs, merged...), last
	}
}

// readBatches reads a batch from each of so many servers, if they answer. The
// broker picks the server at random, so that takes some tries.
func (q *Queue) readBatches(stream string, after uint64, servers int) [][]message {
	byServer := map[string][]message{}
	for tries, failures := 0, 0; len(byServer) < servers && tries < 10*servers && failures < 6; tries++ {
		ctx, cancel := context.WithTimeout(q.ctx, attemptTimeout)
		if batch, server, err := q.readBatch(ctx, stream, after); err != nil {
			failures++
			pause.For(ctx, retryPause)
		} else {
			byServer[server] = batch
		}
		cancel()
	}
	return slices.Collect(maps.Values(byServer))
}

// merge returns the messages of all batches, in order, and the highest number. It
// leaves out a number under which they have different messages.
func merge(batches [][]message) (merged []message, last uint64) {
	all := slices.Concat(batches...)
	slices.SortFunc(all, func(a, b message) int { return cmp.Compare(a.seq, b.seq) })
	all = slices.CompactFunc(all, message.equal)
	for i, msg := range all {
		if msg.seq != last && (i+1 == len(all) || msg.seq != all[i+1].seq) {
			merged = append(merged, msg)
		}
		last = msg.seq
	}
	return merged, last
}
