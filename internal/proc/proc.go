// Package proc runs a program to its end and measures it.
package proc

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// A Command is a program with its arguments.
type Command struct {
	Args   []string
	Dir    string
	Env    []string      // added to this program's own
	Limit  time.Duration // 0 is none
	Memory int64         // the most resident bytes; 0 is no limit, and Windows has none
	CPU    time.Duration // the most processor time, likewise
}

// Usage is what a process took, from its start to its exit.
type Usage struct {
	Wall, CPU time.Duration
	Memory    int64 // its peak resident bytes; 0 where the system does not say
}

// Run returns the command's standard output, or both ends of it if it is long.
// If the program fails, the error holds what it wrote to standard error.
func (c Command) Run(ctx context.Context) (string, Usage, error) {
	if c.Limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Limit, fmt.Errorf("still running after %v", c.Limit.Round(100*time.Millisecond)))
		defer cancel()
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var stdout, stderr headAndTail
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), c.Env...)
	// Ask first, so that it can stop its own children. WaitDelay then kills it.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = time.Second

	start := time.Now()
	if err := cmd.Start(); err != nil {
		return "", Usage{}, err
	}
	if c.Memory > 0 || c.CPU > 0 {
		go c.enforce(ctx, cmd.Process.Pid, stop)
	}
	peak := watchMemory(cmd.Process.Pid)
	err := cmd.Wait()
	usage := Usage{Wall: time.Since(start), Memory: peak(cmd.ProcessState)}
	if state := cmd.ProcessState; state != nil {
		usage.CPU = state.UserTime() + state.SystemTime()
	}
	if said := strings.TrimSpace(stderr.String()); err != nil && said != "" {
		err = fmt.Errorf("%w\n%s", err, said)
	}
	return stdout.String(), usage, cmp.Or(context.Cause(ctx), err)
}

// A headAndTail keeps the start and the end of what is written to it, so that a program
// that prints in an endless loop can't fill the memory.
type headAndTail struct{ text []byte }

const keptAtEachEnd = 64 << 10

func (e *headAndTail) Write(p []byte) (int, error) {
	if e.text = append(e.text, p...); len(e.text) > 4*keptAtEachEnd {
		e.text = append(e.text[:keptAtEachEnd], e.text[len(e.text)-keptAtEachEnd:]...)
	}
	return len(p), nil
}

func (e *headAndTail) String() string { return string(e.text) }
