// Package upload runs tasks that can fail, and cleans up after them.
package upload

import "context"

// A Store takes a file in parts. Commit joins them, and Abort throws them away.
type Store interface {
	Put(ctx context.Context, part string) error
	Commit(ctx context.Context) error
	Abort(ctx context.Context) error
}
