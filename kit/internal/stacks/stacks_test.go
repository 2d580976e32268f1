package stacks

import (
	"io"
	"regexp"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/internal/goid"
)

// This folder plays the lesson.
var home = HomeOf(dump)

func TestNames(t *testing.T) {
	assert.Equal(t, "stacks", home.Name())
	assert.Equal(t, "dump", NameOf(dump))
}

func TestDescribeSaysWhoWaitsWhere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		before := home.Count()
		numbers := make(chan int)
		reader, writer := io.Pipe()
		var senders sync.WaitGroup
		for range 2 {
			senders.Go(func() { numbers <- 1 })
		}
		go func() { senders.Wait() }()
		go func() { _, _ = reader.Read(make([]byte, 1)) }()
		go func() { time.Sleep(time.Second) }()
		synctest.Wait()

		all := slices.DeleteFunc(home.Goroutines(Bubble()), func(g Goroutine) bool { return g.State == "synctest.Run" })
		assert.Equal(t, before+5, home.Count())
		assert.Equal(t, `  stacks_test.go: 2 goroutines are waiting to send
      senders.Go(func() { numbers <- 1 })
  stacks_test.go: 1 goroutine is waiting for a WaitGroup
      go func() { senders.Wait() }()
  stacks_test.go: 1 goroutine is waiting inside a call
      go func() { _, _ = reader.Read(make([]byte, 1)) }()
  stacks_test.go: 1 goroutine is sleeping
      go func() { time.Sleep(time.Second) }()`,
			regexp.MustCompile(`:\d+`).ReplaceAllString(home.Describe(all), ""))
		assert.Len(t, slices.DeleteFunc(all, Goroutine.Stuck), 2, "the read and the sleep need no other goroutine of the lesson")

		<-numbers
		<-numbers
		require.NoError(t, writer.Close())
		time.Sleep(time.Second)
	})
}

func TestAWaitForAMutex(t *testing.T) {
	var mu sync.Mutex
	mu.Lock()
	defer mu.Unlock()
	id := make(chan int64)
	go func() {
		id <- goid.Get()
		mu.Lock()
		defer mu.Unlock()
	}()
	want := <-id
	require.Eventually(t, func() bool {
		return slices.ContainsFunc(home.Goroutines(""), func(g Goroutine) bool { return g.ID == want && g.Doing() == "waiting for a lock" })
	}, time.Minute, time.Millisecond)
}

func TestSourceThatHasMovedIsLeftOut(t *testing.T) {
	g := Goroutine{State: "chan receive (nil chan)", File: "main.go", Line: 7}
	assert.Equal(t, "  main.go:7: 1 goroutine is waiting to receive on a nil channel", Home(t.TempDir()).Describe([]Goroutine{g}))
}
