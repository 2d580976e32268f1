//go:build slow

package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/kit/lessontest"
)

func TestItDeadlocks(t *testing.T) {
	s, err := site.New(site.Named("default"))
	require.NoError(t, err)
	_, err = lessontest.Play(t, crawl, lessontest.Trial{Site: s})
	require.ErrorContains(t, err, "10 goroutines are waiting to send")
	require.ErrorContains(t, err, "slots.Acquire")
}
