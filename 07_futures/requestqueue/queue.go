package requestqueue

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// A Queue runs requests whose results are of type T. It is safe for concurrent
// use. It has goroutines only while requests are pending, and takes more
// requests after [Queue.Wait].
type Queue[T any] struct {
	ctx       context.Context
	cancel    context.CancelFunc
	options   Options
	closeIdle func()   // closes idle connections
	roles     sync.Map // by goroutine ID; see spawn

	mu       sync.Mutex // guards the fields below; never held while a user's code runs
	canStart sync.Cond  // wakes workers
	canCall  sync.Cond  // wakes the callback goroutine
	idle     sync.Cond  // wakes Wait

	backlog  []*Future[T] // added, and waiting for a worker
	resolved []*Future[T] // parsed, and waiting for their callback
	kept     []*Future[T] // for Completed, in the order added

	added, started, finished int // counts of requests; one is finished after its callback
	wanted                   int // the highest number of a future that someone waits for

	workers     int   // goroutines that fetch and parse
	calling     bool  // whether the callback goroutine exists
	callbackErr error // from the first callback that panicked or called Goexit
}

// New returns an empty queue, which is cancelled when ctx is. Call
// [Queue.Cancel] once it is no longer needed.
func New[T any](ctx context.Context, options Options) *Queue[T] {
	q := &Queue[T]{}
	q.ctx, q.cancel = context.WithCancel(ctx)
	q.options, q.closeIdle = options.withDefaults()
	q.canStart.L, q.canCall.L, q.idle.L = &q.mu, &q.mu, &q.mu
	return q
}

// A Future is a result that may not exist yet.
type Future[T any] struct {
	queue   *Queue[T]
	number  int // its place in the order added, from 1
	request Request[T]
	result  *Result[T]    // nil until it exists, so that a long backlog is small
	done    chan struct{} // closed once result is set
}

// Add queues a request. It never blocks: the backlog has no bound.
//
// A cancelled queue refuses the request. Its future fails at once and its
// callback does not run, so a callback that retries cannot go on for ever.
func (q *Queue[T]) Add(req Request[T]) *Future[T] {
	f := &Future[T]{queue: q, done: make(chan struct{}), request: req.clone()}
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.options.Discard {
		q.kept = append(q.kept, f)
	}
	if err := canceled(q.ctx); err != nil {
		f.result = &Result[T]{Request: f.request, Err: err}
		close(f.done)
		return f
	}

	q.added++
	f.number = q.added
	q.backlog = append(q.backlog, f)
	q.canStart.Signal()
	if q.workers < q.options.Workers {
		q.workers++
		q.spawn(runsRequests, q.work)
	}
	if !q.calling {
		q.calling = true
		q.spawn(runsCallbacks, q.runCallbacks)
	}
	return f
}

// work is a worker's loop. After Cancel it empties the backlog without fetching.
func (q *Queue[T]) work() {
	for f := q.nextRequest(); f != nil; f = q.nextRequest() {
		result := &Result[T]{Request: f.request}
		userCode.Call(
			func() error { return result.fetchAndParse(q.ctx, q.options.Fetch) },
			func(err error) { result.Err = err; q.resolve(f, result) },
		)
	}
}

// nextRequest waits for a request that may start. It returns nil, and the
// worker ends, when nothing is pending.
func (q *Queue[T]) nextRequest() *Future[T] {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.finished < q.added {
		// Results must not pile up behind a slow callback, so only two requests
		// for each worker may be between start and finish. But that callback
		// may itself be waiting for a future, which must then be let through.
		room := (q.started-q.finished)/2 < q.options.Workers
		if len(q.backlog) > 0 && (room || q.started < q.wanted) {
			q.started++
			return pop(&q.backlog)
		}
		q.canStart.Wait()
	}
	q.workers--
	q.idle.Broadcast()
	return nil
}

// resolve completes a future. That comes before its callback, so no future
// depends on the callback goroutine.
func (q *Queue[T]) resolve(f *Future[T], result *Result[T]) {
	q.mu.Lock()
	defer q.mu.Unlock()
	f.result = result
	close(f.done)
	if f.request.Callback == nil {
		q.finish()
		return
	}
	q.resolved = append(q.resolved, f)
	q.canCall.Signal()
}

// runCallbacks is the callback goroutine's loop.
func (q *Queue[T]) runCallbacks() {
	for f := q.nextResult(); f != nil; f = q.nextResult() {
		userCode.Call(
			func() error { f.request.Callback(*f.result); return nil },
			func(err error) { q.afterCallback(f, err) },
		)
	}
}

// nextResult waits for a result whose callback is due. It returns nil, and the
// callback goroutine ends, when nothing is pending.
func (q *Queue[T]) nextResult() *Future[T] {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.finished < q.added {
		if len(q.resolved) > 0 {
			return pop(&q.resolved)
		}
		q.canCall.Wait()
	}
	q.calling = false
	q.idle.Broadcast()
	return nil
}

// afterCallback finishes a request. The requests that its callback added are
// counted by now, so the queue cannot look finished too early.
func (q *Queue[T]) afterCallback(f *Future[T], err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if err != nil && q.callbackErr == nil {
		q.callbackErr = fmt.Errorf("the callback of request %d %q: %w", f.number, f.result.URL, err)
	}
	q.finish()
}

// finish counts a request as finished. The caller holds q.mu.
func (q *Queue[T]) finish() {
	q.finished++
	q.canStart.Signal() // there is room for one more
	if q.finished == q.added {
		q.canStart.Broadcast()
		q.canCall.Signal()
	}
}

// Done returns a channel that is closed once the result exists, for a select.
func (f *Future[T]) Done() <-chan struct{} {
	q := f.queue
	if q.calledFrom(runsRequests) {
		panic("requestqueue: a parse step cannot wait for a future of its own queue")
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if f.number > max(q.started, q.wanted) {
		q.wanted = f.number
		q.canStart.Broadcast()
	}
	return f.done
}

// Wait returns the result, once the request has been parsed, has failed or has
// been cancelled. It does not wait for the callback. Any number of goroutines
// may call it, any number of times.
func (f *Future[T]) Wait() Result[T] {
	<-f.Done()
	return *f.result
}

// Pending returns how many requests are queued, running, or not yet past their
// callback. So a callback counts its own request, and 0 means that all is done.
func (q *Queue[T]) Pending() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.added - q.finished
}

// Completed hands over results, failures included: each once, and in the order
// added. It never blocks, and so stops at the first that does not exist yet.
// The queue keeps each result until then, unless [Options.Discard] is set.
func (q *Queue[T]) Completed() []Result[T] {
	q.mu.Lock()
	defer q.mu.Unlock()
	var results []Result[T]
	for len(q.kept) > 0 && q.kept[0].result != nil {
		results = append(results, *pop(&q.kept).result)
	}
	return results
}

// Wait blocks until nothing is pending and the queue's goroutines have ended,
// and closes idle connections. The error reports the first callback that
// panicked, and wraps [ErrCanceled] if the queue was cancelled. A request's own
// failure is in its result alone.
func (q *Queue[T]) Wait() error {
	if q.calledFrom(runsRequests) || q.calledFrom(runsCallbacks) {
		panic("requestqueue: a callback or parse step cannot wait for its own queue")
	}
	defer q.closeIdle()
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.workers > 0 || q.calling {
		q.idle.Wait()
	}
	return errors.Join(q.callbackErr, canceled(q.ctx))
}

// Cancel cuts off the requests that are running and starts no more. They fail
// with [ErrCanceled], and their callbacks still run: [Queue.Wait] waits for that.
func (q *Queue[T]) Cancel() {
	q.cancel()
	q.closeIdle()
}

// pop removes a list's first future, and clears its slot so that it can be freed.
func pop[T any](list *[]*Future[T]) *Future[T] {
	f := (*list)[0]
	(*list)[0] = nil
	*list = (*list)[1:]
	return f
}
