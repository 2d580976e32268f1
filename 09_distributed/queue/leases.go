package queue

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// leases are the messages that this process has taken from a shared consumer.
// The broker hands a message out again when its deadline passes, so a goroutine
// renews them all for as long as the process lives.
type leases struct {
	puller
	consumer jetstream.Consumer
	close    func() // hands back all that are held, once nobody uses them

	mu   sync.Mutex
	held map[*nats.Msg]bool
}

// consumer returns a durable consumer of stream, and creates it if need be.
func (q *Queue) consumer(stream jetstream.Stream, config jetstream.ConsumerConfig) (consumer jetstream.Consumer, err error) {
	config.AckPolicy, config.AckWait = jetstream.AckExplicitPolicy, q.options.AckWait
	config.MaxAckPending, config.MaxWaiting = -1, math.MaxInt32 // the workers are the bound
	err = q.retry(func(ctx context.Context) (err error) {
		if consumer, err = stream.Consumer(ctx, config.Durable); errors.Is(err, jetstream.ErrConsumerNotFound) {
			consumer, err = stream.CreateConsumer(ctx, config)
		}
		if hasCode(err, jetstream.JSErrCodeConsumerCreate) {
			config.MemoryStorage = true // a power cut has damaged the consumer's file
			consumer, err = stream.CreateConsumer(ctx, config)
		}
		return err
	})
	return consumer, err
}

// consume joins a durable consumer of stream.
func (q *Queue) consume(stream jetstream.Stream, config jetstream.ConsumerConfig) (*leases, error) {
	consumer, err := q.consumer(stream, config)
	if err != nil {
		return nil, err
	}
	l := &leases{consumer: consumer, held: map[*nats.Msg]bool{}}
	l.q, l.pulling = q, make(chan struct{}, maxConcurrent)
	l.subject = fmt.Sprintf("%sCONSUMER.MSG.NEXT.%s.%s", jetstream.DefaultAPIPrefix, nameOf(stream), config.Durable)

	done := make(chan struct{})
	var renewer sync.WaitGroup
	renewer.Go(func() { l.renew(done) })
	l.close = sync.OnceFunc(func() {
		close(done)
		renewer.Wait()
		for _, msg := range slices.AppendSeq(l.withdraw(), maps.Keys(l.held)) {
			_ = msg.Nak() // if this is lost, the deadline does the same
		}
		q.flush()
	})
	return l, nil
}

func (l *leases) renew(done <-chan struct{}) {
	for tick := time.Tick(l.q.options.AckWait / 5); ; {
		select {
		case <-done:
			return
		case <-tick:
			l.mu.Lock() // a renewal that came after giveBack would undo its delay
			for msg := range l.held {
				_ = msg.InProgress() // there are more tries before the deadline
			}
			l.mu.Unlock()
		}
	}
}

// take waits for a message, and holds it until drop.
func (l *leases) take(ctx context.Context) (*nats.Msg, error) {
	msg, err := l.pull(ctx)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held[msg] = true
	return msg, nil
}

// drop stops renewing msg, and reports whether it was the last one held.
func (l *leases) drop(msg *nats.Msg) (last bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.held, msg)
	return len(l.held) == 0
}

// giveBack lets the broker hand msg out again, after a delay.
func (l *leases) giveBack(msg *nats.Msg, delay time.Duration) {
	l.drop(msg)
	_ = msg.NakWithDelay(delay) // if this is lost, the deadline does the same
}
