package queue

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// A puller asks a consumer for one message at a time.
//
// The client library's ways to do that either read ahead, which keeps work from
// idle processes, or subscribe anew for each message and drop one that arrives
// as the wait is cancelled. So a puller sends JetStream's pull request itself.
type puller struct {
	q       *Queue
	subject string
	pulling chan struct{} // a semaphore: one for each pull that is running

	mu        sync.Mutex
	free      []inbox
	cancelled []inbox // their answers may still come
}

// An inbox gets the answer to one request at a time.
type inbox struct {
	*nats.Subscription
	answer chan *nats.Msg
}

// pullRequest asks for a message, or for word within a second that there is none.
var pullRequest = fmt.Appendf(nil, `{"batch":1,"expires":%d}`, time.Second)

// pull waits for a message, for as long as the broker keeps answering.
func (p *puller) pull(ctx context.Context) (msg *nats.Msg, err error) {
	select {
	case p.pulling <- struct{}{}:
		defer func() { <-p.pulling }()
	case <-ctx.Done():
	}
	for msg == nil && err == nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		err = p.q.retry(func(attempt context.Context) (err error) {
			msg, err = p.ask(attempt, ctx.Done())
			return err
		})
	}
	return msg, err
}

// ask sends one request. It returns neither a message nor an error if there is
// none for now, or if cancel is closed.
func (p *puller) ask(attempt context.Context, cancel <-chan struct{}) (*nats.Msg, error) {
	in, err := p.inbox()
	if err != nil {
		return nil, err
	}
	if err := p.q.conn.PublishRequest(p.subject, in.Subject, pullRequest); err != nil {
		p.keep(&p.free, in)
		return nil, err
	}
	select {
	case msg := <-in.answer:
		p.keep(&p.free, in)
		switch status := msg.Header.Get("Status"); status {
		case "":
			return msg, nil
		case "408":
			return nil, nil
		case "503":
			return nil, nats.ErrNoResponders
		default:
			return nil, fmt.Errorf("status %s: %s", status, msg.Header.Get("Description"))
		}
	case <-cancel:
		p.keep(&p.cancelled, in)
		return nil, nil
	case <-attempt.Done():
		_ = in.Unsubscribe() // a late answer must not pass for the next one
		return nil, attempt.Err()
	}
}

func (p *puller) inbox() (in inbox, err error) {
	p.mu.Lock()
	if n := len(p.free); n > 0 {
		in, p.free = p.free[n-1], p.free[:n-1]
	}
	p.mu.Unlock()
	if in.answer == nil {
		in.answer = make(chan *nats.Msg, 1)
		in.Subscription, err = p.q.conn.ChanSubscribe(p.q.conn.NewInbox(), in.answer)
	}
	return in, err
}

func (p *puller) keep(list *[]inbox, in inbox) {
	p.mu.Lock()
	defer p.mu.Unlock()
	*list = append(*list, in)
}

// withdraw ends the cancelled requests, and returns the messages that were
// already on their way. No pull may be running.
func (p *puller) withdraw() (late []*nats.Msg) {
	for _, in := range p.cancelled {
		_ = in.Drain() // fails only if the connection is closed
	}
	p.q.flush()
	for _, in := range p.cancelled {
		select {
		case msg := <-in.answer:
			late = append(late, msg)
		default:
		}
	}
	return late
}
