package main

import (
	"context"
	"net/http"
	"time"
)

const (
	connections = 10                    // to the database
	queryTime   = 20 * time.Millisecond // for which a request holds one
	admitted    = 30                    // requests that a shedding server lets in at once
)

// newService returns a handler that makes one query. Before that it spends the
// time serial on a step that only one request can take at once.
func newService(serial time.Duration) http.Handler {
	lock := make(chan struct{}, 1)
	database := make(chan struct{}, connections)
	return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		hold(r.Context(), lock, serial)
		hold(r.Context(), database, queryTime)
	})
}

// hold waits for one of the slots, and keeps it for d. It gives up its place in
// the queue if the client leaves.
func hold(ctx context.Context, slots chan struct{}, d time.Duration) {
	select {
	case slots <- struct{}{}:
		time.Sleep(d)
		<-slots
	case <-ctx.Done():
	}
}

// shed lets limit requests into next at once, and refuses the others.
func shed(limit int, next http.Handler) http.Handler {
	inside := make(chan struct{}, limit)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case inside <- struct{}{}:
			defer func() { <-inside }()
			next.ServeHTTP(w, r)
		default:
			w.Header().Set("Retry-After", "1")
			http.Error(w, "too busy", http.StatusServiceUnavailable)
		}
	})
}
