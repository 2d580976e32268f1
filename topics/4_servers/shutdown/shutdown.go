//go:build !broken

// Package shutdown stops an HTTP server without cutting off its requests.
package shutdown

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"
)

// Serve serves until ctx is cancelled. The requests that are under way then
// have the time grace to finish.
func Serve(ctx context.Context, server *http.Server, l net.Listener, grace time.Duration) error {
	failed := make(chan error, 1) // room for the result that nobody takes after a shutdown
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		return errors.Join(err, server.Close()) // out of time: cut off the rest
	}
	return nil
}
