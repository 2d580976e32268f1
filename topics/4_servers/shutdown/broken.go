//go:build broken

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
	go func() {
		<-ctx.Done()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
		defer cancel()
		server.Shutdown(ctx)
	}()
	if err := server.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
