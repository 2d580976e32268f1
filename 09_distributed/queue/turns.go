package queue

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// turns keep the politeness limits for all processes together. They are lesson
// 03's semaphore, made of messages: a pool has a fixed number of tokens, to take
// one is to acquire, and to give it back is to release. The tokens of a process
// that dies come back as its tasks do.
type turns struct {
	mu    sync.Mutex
	pools map[string]func() (*leases, error) // by name; each joins once
}

// turn is the client's [web.Limiter].
func (q *Queue) turn(ctx context.Context, host string, limit int, delay time.Duration) (release func(), err error) {
	defer func() {
		if err != nil && ctx.Err() == nil {
			q.job.Fail(err) // the broker's fault must not be recorded as the page's
		}
	}()
	release = func() {}
	if limit > 0 {
		pool, token, err := q.token(ctx, "slots-"+digest(host), limit)
		if err != nil {
			return nil, err
		}
		release = func() { pool.giveBack(token, 0) }
	}
	if delay > 0 { // a pool of one, which the broker keeps for the delay
		pool, token, err := q.token(ctx, "pace-"+digest(host), 1)
		if err != nil {
			release()
			return nil, err
		}
		pool.giveBack(token, delay)
	}
	return release, nil
}

// token waits for one of the named pool's tokens.
func (q *Queue) token(ctx context.Context, name string, size int) (*leases, *nats.Msg, error) {
	pool, err := q.pool(name, size)
	if err != nil {
		return nil, nil, err
	}
	for {
		token, err := pool.take(ctx)
		if err != nil {
			return nil, nil, err
		}
		if n, _ := strconv.Atoi(string(token.Data)); n < size {
			return pool, token, nil
		}
		// It is from a run with a higher limit. Remove it: the lowest limit holds.
		pool.drop(token)
		_ = token.Ack()
	}
}

func (q *Queue) pool(name string, size int) (*leases, error) {
	q.turns.mu.Lock()
	join, ok := q.turns.pools[name]
	if !ok {
		join = sync.OnceValues(func() (*leases, error) { return q.joinPool(name, size) })
		q.turns.pools[name] = join
	}
	q.turns.mu.Unlock()
	return join()
}

// joinPool adds those of tokens 0 to size-1 that the pool lacks.
func (q *Queue) joinPool(name string, size int) (*leases, error) {
	stream, err := q.stream("turns", jetstream.WorkQueuePolicy)
	if err != nil {
		return nil, err
	}
	tokens := make([]*nats.Msg, size)
	for i := range tokens {
		n := strconv.Itoa(i)
		tokens[i] = &nats.Msg{Subject: q.subject("turns", name+"."+n), Data: []byte(n)}
	}
	if err := q.ensure(tokens...); err != nil {
		return nil, err
	}
	return q.consume(stream, jetstream.ConsumerConfig{Durable: name, FilterSubject: q.subject("turns", name+".*"), MemoryStorage: name == canary})
}

// close gives back every token. No request may be running.
func (t *turns) close() {
	for _, join := range t.pools {
		if pool, err := join(); err == nil {
			pool.close()
		}
	}
}
