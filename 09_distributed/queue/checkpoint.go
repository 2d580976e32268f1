package queue

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"
)

// batchHeader holds a random ID on each URL's message, new for each batch.
const batchHeader = "Batch"

// A checkpoint stands for the stream of URLs up to one message.
//
// The broker does not wait for its disk, so a power cut takes the end off each
// stream, at a different moment for each. A page's record may outlast its links,
// and the lost sequence numbers then go to other URLs. So each record holds a
// checkpoint from after its links were added, and counts only while the stream
// still matches that.
type checkpoint struct {
	Seq   uint64 `json:"seq"`
	Batch string `json:"batch"`         // tells the message from a later one with the same number
	Gaps  uint64 `json:"gaps,omitzero"` // how many numbers below Seq had no message
}

// checkpoints tracks the latest URL that this process has heard of. All that it
// knows of the crawl holds for as long as the broker has that checkpoint.
type checkpoints struct {
	gaps       uint64        // in the stream of URLs, from earlier power cuts; set by resume
	reconnects atomic.Uint64 // the connection's count at the last verify

	latestMu sync.Mutex
	latest   checkpoint
}

func (c *checkpoints) checkpoint() checkpoint {
	c.latestMu.Lock()
	defer c.latestMu.Unlock()
	return c.latest
}

// advance notes a message that is newer than any gap, or no newer than the latest.
func (c *checkpoints) advance(seq uint64, batch string) {
	c.advanceTo(checkpoint{seq, batch, c.gaps})
}

func (c *checkpoints) advanceTo(to checkpoint) {
	c.latestMu.Lock()
	defer c.latestMu.Unlock()
	if to.Seq > c.latest.Seq {
		c.latest = to
	}
}

var errLostData = errors.New("the broker has restarted, and may have lost some or all of the crawl: " +
	"run the command again, which fetches whatever is missing")

// verify returns errLostData if the broker no longer has this process's
// checkpoint. Its task numbers would then mean other URLs.
func (q *Queue) verify(ctx context.Context) error {
	want, reconnects := q.checkpoint(), q.conn.Stats().Reconnects
	if want.Seq == 0 {
		return nil
	}
	urls, err := q.fromLeader(ctx, nameOf(q.urls))
	if errors.Is(err, jetstream.ErrStreamNotFound) && !q.inCluster {
		return errLostData // a cluster may also say that during an election
	} else if err != nil {
		return err
	}
	if q.inCluster {
		if err := q.checkCanary(ctx); err != nil {
			return err
		}
	}
	state := urls.CachedInfo().State
	msg, err := q.urls.GetMsg(ctx, want.Seq)
	if err != nil && !errors.Is(err, jetstream.ErrMsgNotFound) {
		return err
	}
	if err != nil || msg.Header.Get(batchHeader) != want.Batch || state.LastSeq-state.Msgs > q.gaps {
		return errLostData
	}
	q.reconnects.Store(reconnects)
	return nil
}
