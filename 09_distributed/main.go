// Lesson 09 crawls with processes that share one durable queue.
//
// It is lesson 04 with a broker in place of the lock. A NATS JetStream stream
// is both the seen set and the backlog, and the broker knows which tasks are
// out. A task that is never acknowledged is handed out again, so any process
// may die at any line.
//
// Its flaw: a page that was in flight during a crash is fetched twice.
package main

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"example.com/spiderlab/09_distributed/queue"
	"example.com/spiderlab/kit/lesson"
)

var options queue.Options // where the broker is: -state, -nats and so on

// errFinished stops the workers, as any error in an errgroup does.
var errFinished = errors.New("the crawl is finished")

func main() {
	options.Flags()
	lesson.Main(crawl, lesson.Bounded, options.Check)
}

func crawl(ctx context.Context, job *lesson.Job) {
	tasks, err := queue.Open(ctx, job, options)
	if err != nil {
		job.Fail(err)
		return
	}
	defer tasks.Close() // hands back unfinished tasks, and saves the others' pages

	group, ctx := errgroup.WithContext(ctx) // the first error cancels ctx
	for range job.Workers {
		group.Go(func() error {
			for {
				if err := work(ctx, job, tasks); err != nil {
					return err
				}
			}
		})
	}
	group.Go(func() error { return awaitEnd(ctx, tasks) })

	if err := group.Wait(); !errors.Is(err, errFinished) {
		job.Fail(err)
	}
}

// work does one task. Up to the Ack, a crash only means that the task is done
// again, and the broker refuses a link or a record that it already has.
func work(ctx context.Context, job *lesson.Job, tasks *queue.Queue) error {
	task, err := tasks.Take(ctx)
	if err != nil {
		return err
	}
	page := task.Visit(ctx)
	if ctx.Err() != nil {
		return ctx.Err() // cut off: no Ack, so the task is not lost
	}
	if err := task.Add(ctx, page.Links); err != nil {
		return err
	}
	if err := task.Record(page); err != nil {
		return err
	}
	job.Save(page)
	task.Ack() // last, or the crawl could look finished
	return nil
}

// awaitEnd returns errFinished once no task is queued or running, in any
// process. Only a running task can queue another, so there will never be one.
func awaitEnd(ctx context.Context, tasks *queue.Queue) error {
	for tasks.WaitIdle(ctx) {
		// In this order: whatever the acknowledged tasks added is then counted.
		acked, err := tasks.Acked()
		if err != nil {
			return err
		}
		added, err := tasks.Added()
		if err != nil {
			return err
		}
		if acked < added {
			continue
		}
		// A broker that lost power may have kept a task's Ack and lost its record.
		lacking, err := tasks.RequeueLost()
		if err != nil {
			return err
		}
		if !lacking {
			return errFinished
		}
	}
	return ctx.Err()
}
