package queue

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// mendReplicas makes a cluster's copies of the URLs agree. When servers lose
// power together, they may come back with different URLs under one number, and
// NATS does not notice. If so, this keeps the leader's copy and has the others
// made anew. No other process may be at work.
func (q *Queue) mendReplicas() error {
	config := q.urls.CachedInfo().Config
	beforeMending, _ := strconv.Atoi(config.Metadata["replicas"]) // left by a run that got halfway
	replicas := max(config.Replicas, beforeMending)
	if replicas == 1 || beforeMending == 0 && q.replicasAgree() {
		return nil
	}
	if err := q.deleteWorkers(); err != nil {
		return err
	}
	config.Replicas, config.Metadata = 1, q.metadata()
	config.Metadata["replicas"] = strconv.Itoa(replicas)
	if err := q.scale(config); err != nil {
		return err
	}
	config.Replicas, config.Metadata = replicas, q.metadata()
	return q.scale(config)
}

// scale changes a stream's number of replicas, and waits until all are up to date.
func (q *Queue) scale(config jetstream.StreamConfig) error {
	err := q.retry(func(ctx context.Context) error {
		stream, err := q.js.UpdateStream(ctx, config)
		if err != nil {
			return err
		}
		var followers []*jetstream.PeerInfo
		if cluster := stream.CachedInfo().Cluster; cluster != nil {
			followers = cluster.Replicas
		}
		if len(followers) != config.Replicas-1 || slices.ContainsFunc(followers, func(p *jetstream.PeerInfo) bool { return !p.Current }) {
			return fmt.Errorf("it could not put the stream on %d of its servers", config.Replicas)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("the cluster's copies of the stream %s differ (with all servers up, try again, or begin anew with -name): %w", config.Name, err)
	}
	return nil
}

// replicasAgree compares the copies of the URLs, a batch at a time. It gives one
// that is merely behind a few seconds to catch up.
func (q *Queue) replicasAgree() bool {
	for after, patience := uint64(0), 3; ; {
		batch, same := q.compareBatch(after)
		switch {
		case same && len(batch) == 0:
			return true
		case same:
			after = batch[len(batch)-1].seq
		case patience == 0:
			return false
		default:
			patience--
			time.Sleep(time.Second)
		}
	}
}

// compareBatch reads a batch from each server that answers. The broker picks the
// server at random, so that takes some tries.
func (q *Queue) compareBatch(after uint64) (first []message, same bool) {
	replicas, asked := q.urls.CachedInfo().Config.Replicas, map[string]bool{}
	for tries := 0; tries < 8*replicas && len(asked) < replicas && q.ctx.Err() == nil; tries++ {
		ctx, cancel := context.WithTimeout(q.ctx, attemptTimeout)
		batch, server, err := readBatch(ctx, q.urls, after)
		cancel()
		if err != nil {
			continue
		}
		if len(asked) == 0 {
			first = batch
		}
		asked[server] = true
		if !slices.EqualFunc(first, batch, func(a, b message) bool { return a.seq == b.seq && a.subject == b.subject && a.batch == b.batch }) {
			return nil, false
		}
	}
	return first, true
}
