package queue

import (
	"context"
	"strconv"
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

func TestAMoveDropsTheRecordsOfURLsThatGetANewNumber(t *testing.T) {
	require.NoError(t, as(t, startBroker(t, 0), func(_ context.Context, q *Queue) {
		var urls, pages []message
		for _, n := range []uint64{1, 2, 4, 5} {
			key := strconv.FormatUint(n, 10)
			urls = append(urls, message{seq: n, key: key, data: []byte("/" + key)})
			pages = append(pages, message{key: key, data: []byte(`{"after":{"seq":` + key + `}}`)})
		}
		require.NoError(t, q.move(urls, pages, true))
		var kept []string
		for _, msg := range q.readCopies("pages").msgs {
			kept = append(kept, msg.key)
		}
		assert.Equal(t, []string{"1", "2"}, kept)
		assert.Len(t, q.readCopies("urls").msgs, 4)
	}))
}
