//go:build ignore

// Build: a handler that can bear only so many requests at once. admit stands
// before it.
//
//   - At most working requests are in next at once.
//   - Up to waiting more wait for their turn. Any others get status 503 at once.
//   - One that has waited for the time patience gets 503. One that has got its
//     turn may take as long as it likes.
//   - One whose client leaves (r.Context() ends) stops waiting, and frees its place.
//
// Lose no place if next panics.
//
//	go run exercises/32_waiting_room/main.go
//	go run ./exercises check 32
package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

func admit(working, waiting int, patience time.Duration, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// TODO: wait for a turn, or refuse.
		next.ServeHTTP(w, r)
	})
}

func refuse(w http.ResponseWriter) { http.Error(w, "too busy", http.StatusServiceUnavailable) }

// Of 8 requests, 2 should be refused at once and 2 after 150 ms.
func main() {
	query := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(100 * time.Millisecond) })
	handler := admit(2, 4, 150*time.Millisecond, query)
	began := time.Now()
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			w := httptest.NewRecorder()
			handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/", nil))
			fmt.Println(w.Code, "after", time.Since(began).Round(10*time.Millisecond))
		})
	}
	clients.Wait()
}
