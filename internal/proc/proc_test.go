package proc

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const ballast = 48 << 20

// TestMain lets the test's own program stand in for the ones to run.
func TestMain(m *testing.M) {
	switch os.Getenv("PROC_CHILD") {
	case "":
		m.Run()
	case "big":
		runtime.KeepAlive(bytes.Repeat([]byte{1}, 2*ballast))
	case "noisy":
		fmt.Print("first", strings.Repeat(".", 1<<20), "last")
		fmt.Fprint(os.Stderr, "the cause")
		os.Exit(3)
	}
}

func child(kind string) Command {
	return Command{Args: os.Args[:1], Env: []string{"PROC_CHILD=" + kind, "GORACE=atexit_sleep_ms=0"}}
}

func TestFailureKeepsBothEndsAndTheCause(t *testing.T) {
	output, _, err := child("noisy").Run(t.Context())
	require.EqualError(t, err, "exit status 3\nthe cause")
	assert.Equal(t, "firstlast", strings.ReplaceAll(output, ".", ""))
	assert.LessOrEqual(t, len(output), 4*keptAtEachEnd)
}

// grow raises this process's peak, and no further if the test is repeated.
var grow = sync.OnceValue(func() []byte { return bytes.Repeat([]byte{1}, ballast) })

func TestMemoryIsTheChildsOwn(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux hands a parent's peak to its child")
	}
	grow()
	_, small, err := child("small").Run(t.Context())
	require.NoError(t, err)
	assert.Less(t, small.Memory, int64(ballast))

	_, big, err := child("big").Run(t.Context())
	require.NoError(t, err)
	assert.Greater(t, big.Memory, int64(2*ballast))
}
