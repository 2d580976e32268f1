package proc

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// Main is the main function of a program that runs others. It gives run a
// temporary folder and a context that Ctrl-C cancels, removes the folder, and
// only then prints what run returned.
func Main(run func(ctx context.Context, tmp string) (string, error)) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	var output string
	tmp, err := os.MkdirTemp("", "spiderlab-")
	if err == nil {
		output, err = run(ctx, tmp)
		_ = os.RemoveAll(tmp)
	}
	if ctx.Err() != nil {
		os.Exit(130)
	}
	stop()
	if _, printErr := fmt.Print(output); err == nil {
		err = printErr
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
