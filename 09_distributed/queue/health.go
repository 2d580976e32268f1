package queue

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"
)

// The canary shows whether all of a cluster's servers have restarted. It is a
// consumer that they keep only in memory, and that has handed out a token. If it
// has forgotten that, they may have lost the ends of their files too.
const canary = "canary"

func (q *Queue) placeCanary() error {
	pool, token, err := q.token(q.ctx, canary, 1)
	if err == nil {
		pool.giveBack(token, 0)
	}
	return err
}

// checkCanary returns errLostData if the cluster has restarted since placeCanary.
func (q *Queue) checkCanary(ctx context.Context) error {
	info, err := q.consumerInfo(ctx, q.streamName("turns"), canary)
	if err == nil && info.Delivered.Consumer == 0 {
		return errLostData
	}
	return err
}

// canaryLives is checkCanary for the first process, which may find none.
func (q *Queue) canaryLives() (lives bool, err error) {
	err = q.retry(func(ctx context.Context) error {
		err := q.checkCanary(ctx)
		lives = err == nil
		if errors.Is(err, errLostData) || isNotFound(err) {
			return nil
		}
		return err
	})
	return lives, err
}

// checkLeaders names what has no leader: the cluster, or a stream or durable
// consumer of the crawl.
func (q *Queue) checkLeaders(ctx context.Context) error {
	if _, err := q.js.AccountInfo(ctx); err != nil {
		return errors.New("the cluster has no leader")
	}
	for _, name := range []string{"urls", "pages", "turns"} {
		stream, err := q.fromLeader(ctx, q.streamName(name))
		if isNotFound(err) {
			continue
		} else if err != nil {
			return err
		}
		for consumer := range stream.ConsumerNames(ctx).Name() {
			if name != "turns" && consumer != "workers" {
				continue // one of readBatch's
			}
			if _, err := q.consumerInfo(ctx, nameOf(stream), consumer); err != nil && !isNotFound(err) {
				return err
			}
		}
	}
	return nil
}

func isNotFound(err error) bool {
	return errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound)
}

// consumerInfo accepts only an answer from the consumer's leader.
func (q *Queue) consumerInfo(ctx context.Context, stream, name string) (*jetstream.ConsumerInfo, error) {
	consumer, err := q.js.Consumer(ctx, stream, name)
	if errors.Is(err, context.DeadlineExceeded) || err == nil && isLeaderless(consumer.CachedInfo().Cluster) {
		return nil, fmt.Errorf("the consumer %s of the stream %s has no leader", name, stream)
	} else if err != nil {
		return nil, err
	}
	return consumer.CachedInfo(), nil
}
