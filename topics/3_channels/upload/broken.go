//go:build broken

package upload

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"
)

// Upload stores all of the parts or none, four at a time.
func Upload(ctx context.Context, store Store, parts []string) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(4)
	for _, part := range parts {
		g.Go(func() error { return store.Put(ctx, part) })
	}
	if err := g.Wait(); err != nil {
		return errors.Join(err, store.Abort(ctx))
	}
	return store.Commit(ctx)
}
