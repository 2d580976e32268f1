// Package guard lets a library call its user's code and carry on, even if that
// code panics or calls [runtime.Goexit], as t.Fatal does.
package guard

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
)

var errGoexit = errors.New("runtime.Goexit was called")

// A Library is the import path of a package that calls its user's code. A panic
// is reported at the innermost line outside that package and those below it.
type Library string

// Call runs code, and then passes its error to after, however code ends.
// Nothing can stop a Goexit: after still runs then, but Call does not return.
func (lib Library) Call(code func() error, after func(error)) {
	err := errGoexit // unless code returns or panics
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic at %s: %v", lib.panicLine(), cause)
		}
		after(err)
	}()
	err = code()
}

// Try is like Call, but returns even after a Goexit. It costs a goroutine.
func (lib Library) Try(code func() error) error {
	ended := make(chan error)
	go lib.Call(code, func(err error) { ended <- err })
	return <-ended
}

// panicLine returns the file and line of the panic that is being recovered.
func (lib Library) panicLine() string {
	skipped := []string{"runtime.", "internal/", string(lib) + ".", string(lib) + "/"}
	pcs := make([]uintptr, 64)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs)]) // from above Call's deferred function
	for {
		f, more := frames.Next()
		if !more || !slices.ContainsFunc(skipped, func(prefix string) bool { return strings.HasPrefix(f.Function, prefix) }) {
			return fmt.Sprintf("%s:%d", f.File, f.Line)
		}
	}
}

// Restart passes loop to spawn, which runs it on a new goroutine, as
// sync.WaitGroup.Go does. If a Goexit ends that goroutine, it spawns another.
func Restart(spawn func(func()), loop func()) {
	spawn(func() {
		returned := false
		defer func() {
			if !returned {
				Restart(spawn, loop)
			}
		}()
		loop()
		returned = true
	})
}
