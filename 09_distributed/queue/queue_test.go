package queue

import (
	"context"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/09_distributed/broker"
	"example.com/spiderlab/kit/lesson"
	"example.com/spiderlab/kit/web"
)

func startBroker(t *testing.T, ackWait time.Duration) Options {
	server, err := broker.Start(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}, "", "")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Stop(false)) })
	return Options{Remote: broker.Remote{URLs: server.URL()}, AckWait: ackWait}
}

// as calls f as one process of a crawl. Nothing is fetched.
func as(t *testing.T, options Options, f func(context.Context, *Queue)) error {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := lesson.Run(ctx, func(ctx context.Context, job *lesson.Job) {
		q, err := Open(ctx, job, options)
		if err != nil {
			job.Fail(err)
			return
		}
		defer q.Close()
		f(ctx, q)
	}, lesson.Config{Start: "http://127.0.0.1/", MaxPages: 100, Save: func(web.Page) error { return nil }})
	return err
}

// exhaust takes and keeps the expected turns, and sees that no more comes.
func exhaust(ctx context.Context, t *testing.T, q *Queue, limit, expected int) {
	t.Helper()
	for range expected {
		_, err := q.turn(ctx, "host", limit, 0)
		require.NoError(t, err)
	}
	ctx, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
	defer cancel()
	_, err := q.turn(ctx, "host", limit, 0)
	require.ErrorIs(t, err, context.DeadlineExceeded, "a turn past the limit")
}

func TestTurnsAreShared(t *testing.T) {
	options := startBroker(t, time.Hour)
	require.NoError(t, as(t, options, func(ctx context.Context, first *Queue) {
		release, err := first.turn(ctx, "host", 3, 0)
		require.NoError(t, err)
		require.NoError(t, as(t, options, func(ctx context.Context, second *Queue) {
			exhaust(ctx, t, second, 3, 2)
			_, err := second.turn(ctx, "another host", 3, 0)
			require.NoError(t, err)
		}))
		release()
		exhaust(ctx, t, first, 3, 3)
	}))
	for _, limit := range []int{1, 4} { // a later run may change the limit
		require.NoError(t, as(t, options, func(ctx context.Context, q *Queue) { exhaust(ctx, t, q, limit, limit) }))
	}
}

func TestDeadProcessLosesItsTurn(t *testing.T) {
	options := startBroker(t, 100*time.Millisecond)
	for range 2 {
		err := as(t, options, func(ctx context.Context, q *Queue) {
			_, err := q.turn(ctx, "host", 1, 0)
			require.NoError(t, err)
			q.conn.Close()
		})
		require.ErrorContains(t, err, "connection closed")
	}
}

func TestRecordedTaskIsNotHandedOutAgain(t *testing.T) {
	options := startBroker(t, time.Hour)
	require.NoError(t, as(t, options, func(ctx context.Context, second *Queue) {
		require.NoError(t, as(t, options, func(ctx context.Context, first *Queue) {
			task, err := first.Take(ctx)
			require.NoError(t, err)
			require.NoError(t, put(first, startKey, startInfo{URLs: []string{task.URL}}))
			require.NoError(t, task.Record(web.Page{URL: task.URL})) // and no Ack
		}))
		ctx, cancel := context.WithCancel(ctx)
		go func() {
			defer cancel()
			for second.WaitIdle(ctx) {
				if n, _ := second.Acked(); n == 1 {
					return
				}
			}
		}()
		_, err := second.Take(ctx)
		require.ErrorIs(t, err, context.Canceled)
	}))
}

// A worker may see its page skipped before it sees its own context cancelled.
func TestPageThatWasCutOffIsNotDone(t *testing.T) {
	err := as(t, Options{}, func(ctx context.Context, q *Queue) {
		task, err := q.Take(ctx)
		require.NoError(t, err)
		skipped := web.Page{URL: task.URL, Err: lesson.ErrSkipped}
		require.NoError(t, task.Record(skipped), "as when robots.txt bars it")
		q.job.Fail(assert.AnError)
		require.ErrorIs(t, task.Record(skipped), context.Canceled)
	})
	require.ErrorIs(t, err, assert.AnError)
}

func TestOneProcessNeverHoldsATaskTwice(t *testing.T) {
	require.NoError(t, as(t, startBroker(t, time.Hour), func(ctx context.Context, q *Queue) {
		task, err := q.Take(ctx)
		require.NoError(t, err)
		require.NoError(t, task.msg.Nak()) // as if its deadline had passed
		ctx, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
		defer cancel()
		_, err = q.Take(ctx)
		require.ErrorIs(t, err, context.DeadlineExceeded)
	}))
}

func TestNewerStreamIsRefused(t *testing.T) {
	options := startBroker(t, time.Hour)
	require.NoError(t, as(t, options, func(ctx context.Context, q *Queue) {
		config := q.urls.CachedInfo().Config
		config.Metadata["format"] = "3"
		_, err := q.js.UpdateStream(ctx, config)
		require.NoError(t, err)
	}))
	assert.ErrorContains(t, as(t, options, nil), "its format is version 3")
}
