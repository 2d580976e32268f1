package goid

import (
	"fmt"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheIDIsRightWhateverTheFastWayReturns(t *testing.T) {
	caller := fromStack()
	for name, get := range map[string]func() int64{
		"this release of Go":        Get,
		"always zero":               checked(func() int64 { return 0 }),
		"right for the caller only": checked(func() int64 { return caller }),
	} {
		var wg sync.WaitGroup
		for range 3 {
			wg.Go(func() { assert.Regexp(t, fmt.Sprintf("^goroutine %d ", get()), string(debug.Stack()), name) })
		}
		wg.Wait()
	}
}

func TestAFastWayThatIsRightIsUsed(t *testing.T) {
	calls := 0
	get := checked(func() int64 { calls++; return fromStack() })
	before := calls
	get()
	assert.Equal(t, before+1, calls)
}
