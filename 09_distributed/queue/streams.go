package queue

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"example.com/spiderlab/09_distributed/broker"
)

// digest turns any text into a token for a subject. At 128 bits, no two URLs
// will ever share one.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

func (q *Queue) subject(stream, key string) string {
	return "spiderlab." + q.streamsID() + "." + stream + "." + key
}

func (q *Queue) streamName(stream string) string { return "spiderlab-" + q.streamsID() + "-" + stream }

func (q *Queue) streamsID() string {
	if q.generation == 0 {
		return q.id
	}
	return q.id + "-" + strconv.Itoa(q.generation)
}

// openStreams opens the streams of URLs and of pages.
func (q *Queue) openStreams() (err error) {
	if q.urls, err = q.stream("urls", jetstream.LimitsPolicy); err != nil {
		return err
	}
	q.pages, err = q.stream("pages", jetstream.LimitsPolicy)
	return err
}

// stream returns one of the crawl's streams, and creates it if need be.
func (q *Queue) stream(name string, retention jetstream.RetentionPolicy) (stream jetstream.Stream, err error) {
	config := jetstream.StreamConfig{
		Name:      q.streamName(name),
		Subjects:  []string{q.subject(name, ">")},
		Retention: retention,
		Replicas:  q.options.Replicas,
		Metadata:  map[string]string{"format": strconv.Itoa(broker.Format), "crawl": q.name, "name": q.options.Name},

		// A subject takes one message and refuses the next: "add if unseen", in one step.
		MaxMsgsPerSubject:    1,
		Discard:              jetstream.DiscardNew,
		DiscardNewPerSubject: true,
	}
	if q.server != nil && q.options.Dir == "" {
		config.Storage = jetstream.MemoryStorage
	}
	err = q.retry(func(ctx context.Context) (err error) {
		if stream, err = q.js.Stream(ctx, config.Name); errors.Is(err, jetstream.ErrStreamNotFound) {
			stream, err = q.js.CreateStream(ctx, config) // of two that race, both succeed
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	stored := stream.CachedInfo().Config
	format, _ := strconv.Atoi(stored.Metadata["format"]) // else 0, which is refused
	if err := broker.CheckFormat(format); err != nil {
		return nil, fmt.Errorf("cannot use the stream %s: %w", config.Name, err)
	}
	if format < broker.Format { // from now on, an older program must keep out
		stored.Metadata = config.Metadata
		err = q.retry(func(ctx context.Context) error {
			_, err := q.js.UpdateStream(ctx, stored)
			return err
		})
	}
	return stream, err
}

func nameOf(stream jetstream.Stream) string { return stream.CachedInfo().Config.Name }

// state asks how much a stream holds.
func (q *Queue) state(stream jetstream.Stream) (state jetstream.StreamState, err error) {
	err = q.retry(func(ctx context.Context) error {
		fresh, err := q.fromLeader(ctx, nameOf(stream)) // stream.Info is not safe for concurrent use
		if err == nil {
			state = fresh.CachedInfo().State
		}
		return err
	})
	return state, err
}

// fromLeader looks a stream up, and accepts only a sound answer from its leader.
func (q *Queue) fromLeader(ctx context.Context, name string) (jetstream.Stream, error) {
	stream, err := q.js.Stream(ctx, name)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("the stream %s does not answer", name)
	} else if err != nil {
		return nil, err
	}
	switch info := stream.CachedInfo(); {
	case isLeaderless(info.Cluster):
		return nil, fmt.Errorf("the stream %s has no leader", name) // a follower answered, and may be behind
	case info.State.NumSubjects != info.State.Msgs: // it would refuse the lost ones for good
		return nil, fmt.Errorf("the stream %s is damaged: its index lists messages that it has lost "+
			"(stop the server, and delete the stream's index.db)", name)
	}
	return stream, nil
}

func isLeaderless(cluster *jetstream.ClusterInfo) bool { return cluster != nil && cluster.Leader == "" }

// add stores each URL that the stream lacks, and moves the checkpoint past them all.
func (q *Queue) add(via, urls []string) error {
	for batch := range slices.Chunk(urls, 64) {
		var seq uint64
		var id string
		if err := q.retryWrite(func(ctx context.Context) (err error) {
			seq, id, err = q.addBatch(ctx, via, batch)
			return err
		}); err != nil {
			return err
		}
		q.advance(seq, id)
		q.known.add(batch...) // only now, or another worker might Ack a page whose link is not stored
	}
	return nil
}

// addBatch makes one attempt. It returns the number and batch ID of a message
// that none of urls comes after.
func (q *Queue) addBatch(ctx context.Context, via, urls []string) (seq uint64, id string, err error) {
	id = strconv.FormatUint(rand.Uint64(), 36)
	header := nats.Header{batchHeader: {id}, viaHeader: via}
	msgs := make([]*nats.Msg, len(urls))
	for i, url := range urls {
		url = q.relative(url)
		msgs[i] = &nats.Msg{Subject: q.subject("urls", digest(url)), Header: header, Data: []byte(url)}
	}
	seq, refused, err := q.publish(ctx, msgs...)
	if err != nil || !refused {
		return seq, id, err
	}
	last, err := q.urls.GetLastMsgForSubject(ctx, ">") // a refusal does not say where the URL is
	if err != nil {
		return 0, "", err
	}
	return last.Sequence, last.Header.Get(batchHeader), nil
}

// put stores value as JSON under a key of the pages stream, if that is still free.
func put[T record | startInfo](q *Queue, key string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return q.ensure(&nats.Msg{Subject: q.subject("pages", key), Data: data})
}

// ensure returns once each message is stored, or its subject has another.
func (q *Queue) ensure(msgs ...*nats.Msg) error {
	return q.retryWrite(func(ctx context.Context) error {
		_, _, err := q.publish(ctx, msgs...)
		return err
	})
}

// publish sends all msgs before it waits for an answer, so that they share one
// round trip. It returns the highest sequence number that any got, and whether
// any was refused because its subject has a message.
func (q *Queue) publish(ctx context.Context, msgs ...*nats.Msg) (last uint64, refused bool, err error) {
	answers := make([]jetstream.PubAckFuture, len(msgs))
	for i, msg := range msgs {
		if answers[i], err = q.js.PublishMsgAsync(msg); err != nil {
			return 0, false, err
		}
	}
	for _, answer := range answers {
		select {
		case stored := <-answer.Ok():
			last = max(last, stored.Sequence)
		case err := <-answer.Err():
			if !isTaken(err) {
				return 0, false, err
			}
			refused = true
		case <-ctx.Done():
			return 0, false, ctx.Err()
		}
	}
	return last, refused, nil
}

// isTaken reports whether a message was refused because its subject has one.
// The error's code would not tell that from a full disk.
func isTaken(err error) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && strings.Contains(refusal.Description, "maximum messages per subject")
}

// get returns what is stored under a key of the pages stream, or nil.
func (q *Queue) get(key string) (data []byte, err error) {
	err = q.retry(func(ctx context.Context) error {
		msg, err := q.pages.GetLastMsgForSubject(ctx, q.subject("pages", key))
		if err == nil {
			data = msg.Data
		} else if !errors.Is(err, jetstream.ErrMsgNotFound) {
			return err
		}
		return nil
	})
	return data, err
}
