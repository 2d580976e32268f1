package proc

import (
	"context"
	"errors"
	"time"
)

// The errors for a process that was stopped at its [Command.Memory] or [Command.CPU].
var (
	ErrMemory = errors.New("it used too much memory")
	ErrCPU    = errors.New("it used too much processor time")
)

// enforce calls stop if c's process passes a limit before ctx ends.
func (c Command) enforce(ctx context.Context, pid int, stop context.CancelCauseFunc) {
	for tick := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			if c.Memory > 0 && highWater(pid) > c.Memory {
				stop(ErrMemory)
			}
			if c.CPU > 0 && cpuSoFar(pid) > c.CPU {
				stop(ErrCPU)
			}
		}
	}
}
