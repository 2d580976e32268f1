//go:build ignore

package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// A testClient comes at one time and leaves at another, in milliseconds.
type testClient struct{ comes, leaves time.Duration }

func TestBurst(t *testing.T) {
	expectAnswers(t, 2, 1, false, "4 requests come at once.",
		[]testClient{{0, 999}, {0, 999}, {0, 999}, {0, 999}},
		"200 at 100ms, 200 at 100ms, 200 at 200ms, 503 at 0s")
}

func TestGivingUp(t *testing.T) {
	expectAnswers(t, 1, 2, true, "3 requests come at once, and next panics for the first that it gets.\nAt 160ms one comes that leaves at 170ms, and at 180ms come two more.",
		[]testClient{{0, 999}, {0, 999}, {0, 999}, {160, 170}, {180, 999}, {180, 999}},
		"200 at 200ms, 200 at 300ms, 200 at 400ms, 503 at 150ms, left at 170ms, panic at 100ms")
}

func expectAnswers(t *testing.T, working, waiting int, panics bool, story string, clients []testClient, want string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		const ms = time.Millisecond
		began := time.Now()
		handler := admit(working, waiting, 150*ms, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			time.Sleep(100 * ms)
			if panics && time.Since(began) == 100*ms {
				panic(http.ErrAbortHandler)
			}
			if r.Context().Err() != nil {
				t.Error("next worked on a request whose context had ended. Did its client leave, or did the patience run on?")
			}
		}))
		got := make([]string, len(clients))
		var wg sync.WaitGroup
		for i, client := range clients {
			wg.Go(func() {
				answer := "panic"
				defer func() {
					if cause := recover(); cause != nil && cause != any(http.ErrAbortHandler) {
						panic(cause)
					}
					got[i] = fmt.Sprint(answer, " at ", time.Since(began))
				}()
				ctx, cancel := context.WithTimeout(t.Context(), client.leaves*ms)
				defer cancel()
				time.Sleep(client.comes * ms)
				w := httptest.NewRecorder()
				handler.ServeHTTP(w, new(http.Request).WithContext(ctx))
				if answer = fmt.Sprint(w.Code); ctx.Err() != nil {
					answer = "left"
				}
			})
		}
		wg.Wait()
		slices.Sort(got)
		if got := strings.Join(got, ", "); got != want {
			t.Errorf("%d may work and %d wait, for 150ms. next takes 100ms.\n%s\ngot:    %s\nwanted: %s", working, waiting, story, got, want)
		}
	})
}
