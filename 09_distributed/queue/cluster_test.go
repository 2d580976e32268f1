package queue

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMergeLeavesOutWhatTheCopiesDispute(t *testing.T) {
	msg := func(seq uint64, key string) message { return message{seq: seq, key: key} }
	merged, last := merge([][]message{
		{msg(1, "a"), msg(2, "b"), msg(4, "d"), msg(5, "e")},
		{msg(1, "a"), msg(2, "x"), msg(3, "c"), msg(5, "y")},
		{msg(1, "a"), msg(2, "b")},
	})
	assert.Equal(t, []message{msg(1, "a"), msg(3, "c"), msg(4, "d")}, merged)
	assert.EqualValues(t, 5, last)
}

// The move is interrupted from the start, which must not cost it any record.
func TestAMoveDropsOnlyTheRecordsOfURLsThatGetANewNumber(t *testing.T) {
	err := as(t, startBroker(t, 0), func(_ context.Context, q *Queue) {
		var urls, pages []message
		for _, n := range []uint64{1, 2, 4, 5} {
			key := strconv.FormatUint(n, 10)
			urls = append(urls, message{seq: n, key: key, data: []byte("/" + key)})
			pages = append(pages, message{key: key, data: []byte(`{"after":{"seq":` + key + `}}`)})
		}
		q.job.Fail(assert.AnError)
		require.ErrorIs(t, q.move(urls, pages, true), context.Canceled)

		moved, err := q.readAfter(q.pages, 0)
		require.NoError(t, err)
		var kept []string
		for _, msg := range moved {
			kept = append(kept, msg.key)
		}
		assert.Equal(t, []string{"1", "2"}, kept)
	})
	require.ErrorIs(t, err, assert.AnError)
}

func TestOfProcessesThatStartTogetherOneIsFirst(t *testing.T) {
	options := startBroker(t, 0)
	for round := range 5 {
		var firsts atomic.Int32
		var processes sync.WaitGroup
		start := make(chan struct{})
		for range 4 {
			q := &Queue{options: options, ctx: t.Context(), id: strconv.Itoa(round)}
			require.NoError(t, q.connect())
			t.Cleanup(q.conn.Close)
			processes.Go(func() {
				<-start
				first, resumed, err := q.announce()
				if assert.NoError(t, err) && first {
					firsts.Add(1)
					resumed()
				}
			})
		}
		close(start)
		processes.Wait()
		require.EqualValues(t, 1, firsts.Load())
	}
}
