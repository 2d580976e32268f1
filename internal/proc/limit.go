package proc

import (
	"context"
	"errors"
	"time"
)

// ErrMemory is the error for a process that was stopped at its [Command.Memory].
var ErrMemory = errors.New("it used too much memory")

// limitMemory calls stop if a process outgrows limit before ctx ends.
func limitMemory(ctx context.Context, pid int, limit int64, stop context.CancelCauseFunc) {
	for tick := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			if highWater(pid) > limit {
				stop(ErrMemory)
			}
		}
	}
}
