package guard

import (
	"io"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTry(t *testing.T) {
	const lib Library = "strings"
	for want, code := range map[string]func() error{
		"^EOF$":                                func() error { return io.EOF },
		"runtime.Goexit":                       func() error { runtime.Goexit(); return nil },
		`^panic at .*guard_test.go:\d+: boom$`: func() error { panic("boom") },
		`^panic at .*guard_test.go:\d+: .*negative count`: func() error { new(strings.Builder).Grow(-1); return nil },
	} {
		assert.Regexp(t, want, lib.Try(code))
	}
}

func TestRestart(t *testing.T) {
	var wg sync.WaitGroup
	starts := 0
	Restart(wg.Go, func() {
		if starts++; starts < 3 {
			runtime.Goexit()
		}
	})
	wg.Wait()
	assert.Equal(t, 3, starts)
}
