//go:build ignore

// Test: watchdog.go, beside this file, is right. The checker has six wrong
// versions, each of which breaks one of the promises in its comments.
//
// Write tests that pass on the right one, and fail on each wrong one.
//
//	go run ./exercises check 35
package main

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatchdog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var barked atomic.Bool
		dog := Start(time.Minute, func() { barked.Store(true) })
		defer dog.Stop()
		time.Sleep(time.Hour)
		if !barked.Load() {
			t.Error("it never barked")
		}
		// TODO: test the other promises.
	})
}
