// Package queue keeps a crawl in NATS JetStream: its seen set and backlog, its
// records, and its turns at the host. docs/distributed.md describes the streams.
//
// Start with streams.go and task.go. The broker does the bookkeeping; this
// package asks it, and asks again when an answer is lost. checkpoint.go,
// resume.go and cluster.go deal with a broker that has lost data.
package queue

import (
	"cmp"
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"example.com/spiderlab/09_distributed/broker"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/web"
)

// A Queue is one process's handle on a crawl. Any number of goroutines may take
// and do tasks, while one more asks whether the crawl is over.
type Queue struct {
	options Options
	ctx     context.Context // the job's
	job     *lesson.Job
	part    *lesson.Part

	name string // the start URL, or the flags of a built-in site
	base string // a built-in site's address, which differs in every run and so is not stored
	id   string // in the name of each stream and subject

	generation int // likewise, once the crawl has had to move: see cluster.go

	server     *broker.Server // nil if the broker is outside
	conn       *nats.Conn
	inCluster  bool
	js         jetstream.JetStream
	publishing chan struct{}         // a semaphore: one for each batch on its way
	failure    atomic.Pointer[error] // why this process gave up on the broker

	urls, pages jetstream.Stream
	workers     *leases       // of URLs
	idle        chan struct{} // signals that this process holds no task

	known      set // URLs that need no adding: a cache of the seen set
	barred     set // URLs that robots.txt keeps out of the queue
	redirected set // URLs that answered this process with a redirect, as they are stored
	tasks      states
	start      startPage
	turns      turns

	checkpoints
	history
}

// Open joins job's crawl, or begins it, and saves the pages that it has so far.
// Close must follow.
func Open(ctx context.Context, job *lesson.Job, options Options) (*Queue, error) {
	q := &Queue{options: options.withDefaults(), ctx: ctx, job: job, name: job.Start}
	q.idle, q.publishing = make(chan struct{}, 1), make(chan struct{}, maxConcurrent)
	q.tasks.of = map[uint64]state{}
	q.turns.pools = map[string]func() (*leases, error){}
	q.start.Jar = web.NewJar()

	var limiter web.Limiter // a process with its own broker has nobody to take turns with
	if options.Remote.URLs != "" {
		limiter = q.turn
	}
	q.part = job.Join(&q.start, limiter)
	if q.part.SiteFlags != "" {
		q.name, q.base = q.part.SiteFlags, job.Start
	}
	q.id = digest(q.name + "\n" + options.Name)[:16]

	if err := q.open(); err != nil {
		return nil, cmp.Or(err, q.disconnect(false))
	}
	return q, nil
}

func (q *Queue) open() error {
	if err := q.connect(); err != nil {
		return err
	}
	if err := q.resume(); err != nil {
		return err
	}
	q.signalIdle() // the crawl may be over already
	return nil
}

func (q *Queue) connect() (err error) {
	if q.options.Remote.URLs != "" {
		q.conn, err = q.options.Remote.Connect()
	} else if q.server, err = broker.Start(nil, q.options.Dir, "the crawl of "+q.name); err == nil {
		q.conn, err = q.server.Connect()
	}
	if err != nil {
		return err
	}
	q.inCluster = q.conn.ConnectedClusterName() != ""
	if q.inCluster && q.options.Replicas == 0 {
		q.options.Replicas = 3
	}
	// No limit on what is pending: each worker waits for its own messages.
	q.js, err = jetstream.New(q.conn, jetstream.WithPublishAsyncMaxPending(math.MaxInt))
	return err
}

// Close hands back the tasks that were not acknowledged, and saves the pages
// that other processes fetched. If that fails, so does the job. The workers must
// have returned.
func (q *Queue) Close() {
	q.workers.close()
	q.turns.close()
	q.tasks.releaseAll()

	urls, err := q.state(q.urls)
	q.part.Limited, q.part.Barred = urls.Msgs > uint64(q.part.MaxPages), q.barred.len()
	if err == nil && q.server == nil {
		err = q.importRecords(0)
	} else if err == nil {
		_, err = q.Acked() // makes the server forget the withdrawn pulls, or it takes 50ms longer to stop
	}
	// With no page there is nothing to resume, and a mistyped URL must not keep the folder.
	empty := err == nil && urls.Msgs == 1 && len(q.tasks.of) == 0
	if err := cmp.Or(err, q.disconnect(empty)); err != nil {
		q.job.Fail(err)
	}
}

func (q *Queue) disconnect(discard bool) error {
	if q.workers != nil {
		q.workers.close()
	}
	q.turns.close()
	if q.conn != nil {
		q.conn.Close()
	}
	if q.server == nil {
		return nil
	}
	return q.server.Stop(discard)
}

// WaitIdle waits for a moment at which the crawl may be over: this process has
// just finished its last task or, as others may have, a little time has passed.
// It reports false if ctx ends first.
func (q *Queue) WaitIdle(ctx context.Context) bool {
	select {
	case <-q.idle:
	case <-time.After(50 * time.Millisecond):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func (q *Queue) signalIdle() {
	select {
	case q.idle <- struct{}{}:
	default:
	}
}

// Acked returns the highest n for which tasks 1 to n are all acknowledged.
func (q *Queue) Acked() (n uint64, err error) {
	err = q.retry(func(ctx context.Context) error {
		info, err := q.workers.consumer.Info(ctx)
		if err == nil {
			n = info.AckFloor.Stream
		}
		return err
	})
	return n, err
}

// Added returns the number of the latest task, leaving out those past -max-pages.
func (q *Queue) Added() (uint64, error) {
	urls, err := q.state(q.urls)
	n := min(urls.LastSeq, q.lastAllowed)
	for q.isGap(n) {
		n--
	}
	return n, err
}
