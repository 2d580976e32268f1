//go:build !broken

package upload

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"
)

// Upload stores all of the parts or none, four at a time.
func Upload(ctx context.Context, store Store, parts []string) error {
	g, putCtx := errgroup.WithContext(ctx)
	g.SetLimit(4)
	for _, part := range parts {
		g.Go(func() error { return store.Put(putCtx, part) })
	}
	err := g.Wait()
	if err == nil {
		err = store.Commit(ctx)
	}
	if err != nil {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		return errors.Join(err, store.Abort(cleanup))
	}
	return nil
}
