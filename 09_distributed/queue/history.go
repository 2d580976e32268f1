package queue

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// history is what this process has read of the two streams.
type history struct {
	urlsRead    []checkpoint // task n's is at n-1, and is zero if its message is lost
	urlsFound   uint64       // how many of those are not lost
	startTask   uint64       // the start URL's number
	lastAllowed uint64       // the number of the last task within -max-pages; set by resume

	pagesRead    uint64 // the sequence number of the last message read
	hasStartInfo bool
}

// matches reports whether the stream of URLs has checkpoint c.
func (h *history) matches(c checkpoint) bool {
	return 0 < c.Seq && c.Seq <= uint64(len(h.urlsRead)) && h.urlsRead[c.Seq-1] == c
}

// isGap reports whether the message with number n is lost.
func (h *history) isGap(n uint64) bool {
	return 0 < n && n <= uint64(len(h.urlsRead)) && h.urlsRead[n-1].Seq == 0
}

// readURLs reads the URLs that were added since the last call.
func (q *Queue) readURLs() error {
	state, err := q.state(q.urls)
	for err == nil && q.urlsFound < state.Msgs {
		var batch []message
		err = q.retry(func(ctx context.Context) (err error) {
			if batch, _, err = q.readBatch(ctx, nameOf(q.urls), uint64(len(q.urlsRead))); err == nil && len(batch) == 0 {
				return fmt.Errorf("the stream %s is damaged: it counts %d URLs, and has %d", nameOf(q.urls), state.Msgs, q.urlsFound)
			}
			return err
		})
		for _, msg := range batch {
			q.urlsFound++
			q.skipTo(msg.seq)
			q.urlsRead[msg.seq-1] = checkpoint{msg.seq, msg.header.Get(batchHeader), msg.seq - q.urlsFound}
			q.advanceTo(q.urlsRead[msg.seq-1])
			url := q.base + string(msg.data)
			q.known.add(url)
			if url == q.job.Start {
				q.startTask = msg.seq
			}
		}
	}
	q.skipTo(state.LastSeq)
	return err
}

// skipTo adds gaps to urlsRead until it has a place for task n.
func (h *history) skipTo(n uint64) {
	for uint64(len(h.urlsRead)) < n {
		h.urlsRead = append(h.urlsRead, checkpoint{})
	}
}

// readAfter returns the messages of a stream that follow a sequence number.
func (q *Queue) readAfter(stream jetstream.Stream, after uint64) (msgs []message, err error) {
	state, err := q.state(stream)
	for err == nil && after < state.LastSeq {
		var batch []message
		err = q.retry(func(ctx context.Context) (err error) {
			batch, _, err = q.readBatch(ctx, nameOf(stream), after)
			return err
		})
		if len(batch) == 0 {
			break // the rest was deleted
		}
		msgs, after = append(msgs, batch...), batch[len(batch)-1].seq
	}
	return msgs, err
}

// A message is one that was read from a stream.
type message struct {
	seq    uint64
	key    string // the last part of its subject
	header nats.Header
	data   []byte
}

func (m message) equal(other message) bool {
	return m.seq == other.seq && m.key == other.key && m.header.Get(batchHeader) == other.header.Get(batchHeader) && bytes.Equal(m.data, other.data)
}

// readBatch returns some of the messages that follow a sequence number, or none
// if there are none, and in a cluster the server whose copy it read. It has a
// consumer of its own, so a failure leaves nothing to repair.
func (q *Queue) readBatch(ctx context.Context, stream string, after uint64) (batch []message, server string, err error) {
	reader, err := q.js.CreateConsumer(ctx, stream, jetstream.ConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: after + 1,
		AckPolicy: jetstream.AckNonePolicy, MemoryStorage: true, Replicas: 1,
	})
	if err != nil {
		return nil, "", err
	}
	defer q.js.DeleteConsumer(ctx, stream, reader.CachedInfo().Name) //nolint:errcheck // else the broker does, in 5s
	if cluster := reader.CachedInfo().Cluster; cluster != nil {
		server = cluster.Leader
	}
	msgs, err := reader.Messages(jetstream.PullMaxBytes(8 << 20))
	if err != nil {
		return nil, "", err
	}
	defer msgs.Stop()
	for i := range min(reader.CachedInfo().NumPending, 4096) {
		msg, err := msgs.Next(jetstream.NextContext(ctx))
		if err != nil && i == 0 {
			return nil, "", err
		} else if err != nil {
			break
		}
		meta, err := msg.Metadata()
		if err != nil {
			return nil, "", err
		}
		if meta.Sequence.Consumer != i+1 {
			return nil, "", errors.New("a message was lost on the way")
		}
		key := msg.Subject()[strings.LastIndexByte(msg.Subject(), '.')+1:]
		batch = append(batch, message{meta.Sequence.Stream, key, msg.Headers(), msg.Data()})
	}
	return batch, server, nil
}
