package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	attemptTimeout = 2 * time.Second
	retryPause     = 100 * time.Millisecond

	// maxConcurrent is how many workers may pull at once, and how many may write.
	// With thousands at it, answers would come late, and retries make them later still.
	maxConcurrent = 64
)

var errGaveUp = errors.New("gave up on the broker")

// retry repeats a request until it succeeds, so the request must be safe to
// repeat. The timeout is enough for a cluster to elect a new leader. Once one
// request has failed for good, so do all the others.
//
// Once the job is cancelled there is still one attempt: what was fetched gets
// stored, and Ctrl-C does not wait for a broker that is gone.
func (q *Queue) retry(request func(context.Context) error) error {
	for began, again := time.Now(), false; q.failure.Load() == nil; again = true {
		err := q.attempt(request, again)
		switch {
		case err == nil:
			return nil
		case q.serverCtx().Err() != nil:
			err = context.Cause(q.serverCtx())
		case errors.Is(err, errLostData):
		case hasCode(err, noResources, storeFailed) && !q.inCluster: // a cluster turns to another server
			err = fmt.Errorf("the broker's disk is full or failing: %w", err)
		case isPermanent(err):
			err = fmt.Errorf("the broker refused: %w", err)
		case time.Since(began) > q.options.Timeout || q.ctx.Err() != nil:
			err = fmt.Errorf("%w after %v: %w", errGaveUp, time.Since(began).Round(time.Second), q.explain(err))
		default:
			time.Sleep(retryPause)
			continue
		}
		q.failure.CompareAndSwap(nil, &err)
	}
	return *q.failure.Load()
}

// retryWrite is retry, within the bound on writes.
func (q *Queue) retryWrite(request func(context.Context) error) error {
	q.publishing <- struct{}{}
	defer func() { <-q.publishing }()
	return q.retry(request)
}

// attempt makes the request once. If the broker may have restarted, its answer
// counts only if it still has the crawl. A reconnection shows that or, in a
// cluster, where the stream may be on other servers, an attempt that failed.
func (q *Queue) attempt(request func(context.Context) error, again bool) error {
	if q.ctx.Err() != nil && !q.conn.IsConnected() {
		return nats.ErrDisconnected
	}
	err := q.withTimeout(request)
	if q.conn.Stats().Reconnects != q.reconnects.Load() || err == nil && again && q.inCluster {
		if verifyErr := q.withTimeout(q.verify); verifyErr != nil {
			return verifyErr
		}
	}
	return err
}

func (q *Queue) withTimeout(request func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(q.serverCtx(), attemptTimeout)
	defer cancel()
	return request(ctx)
}

// serverCtx ends if the broker is inside this process, and cannot go on.
func (q *Queue) serverCtx() context.Context {
	if q.server == nil {
		return context.Background()
	}
	return q.server.Context()
}

// flush waits until the server has all that was sent so far, if it is in reach.
func (q *Queue) flush() {
	if q.conn.IsConnected() {
		_ = q.conn.FlushTimeout(attemptTimeout)
	}
}

// JetStream's error codes, for which the client has no names.
const (
	noPeers     = 10005 // too few servers are up, as in a cluster that has only just started
	noResources = 10023
	storeFailed = 10077
)

// hasCode reports whether err is the broker's refusal, with one of the codes.
func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, refusal.ErrorCode)
}

// isPermanent reports whether asking again would be of no use.
func isPermanent(err error) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	if !ok {
		return errors.Is(err, nats.ErrMaxPayload) || errors.Is(err, nats.ErrConnectionClosed)
	}
	switch refusal.Code {
	case http.StatusServiceUnavailable, http.StatusTooManyRequests:
		return false
	case http.StatusNotFound:
		return false // during an election, a server may deny what exists
	}
	// "In use" and "exists" mean that another process has just created it.
	return !hasCode(err, noPeers, jetstream.JSErrCodeStreamNameInUse, jetstream.JSErrCodeConsumerExists)
}

// explain finds the cause of a request's failure, which is mostly just silence.
func (q *Queue) explain(err error) error {
	switch last := q.conn.LastError(); {
	case !q.conn.IsConnected():
		return errors.New("the connection was lost")
	case errors.Is(last, nats.ErrPermissionViolation):
		return last
	case errors.Is(err, jetstream.ErrStreamNotFound):
		return errLostData // the broker has lost the stream, or another process has moved the crawl
	case errors.Is(err, nats.ErrNoResponders):
		err = errors.New("JetStream does not answer: is it turned on?")
	case errors.Is(err, context.DeadlineExceeded):
		err = errors.New("no answer")
	}
	if q.inCluster && q.ctx.Err() == nil {
		return fmt.Errorf("%w (once all servers are up, run the command again)", cmp.Or(q.withTimeout(q.checkLeaders), err))
	}
	return err
}
