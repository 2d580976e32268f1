package proc

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
)

// watchMemory returns a function that gives the process's peak once it has ended.
//
// Linux starts a child's ru_maxrss at its parent's peak, so that figure is the
// child's own only if it is higher. For a smaller child, the last reading of
// /proc stands in.
func watchMemory(pid int) func(*os.ProcessState) int64 {
	inherited := highWater(os.Getpid())
	ended, sampled := make(chan struct{}), make(chan int64)
	go func() {
		var peak int64
		for tick := time.Tick(10 * time.Millisecond); ; {
			select {
			case <-tick:
				peak = max(peak, highWater(pid))
			case <-ended:
				sampled <- peak
				return
			}
		}
	}()
	return func(state *os.ProcessState) int64 {
		close(ended)
		peak := <-sampled
		if state != nil {
			// The kernel's counters are approximate, hence the margin.
			if exact := int64(state.SysUsage().(*syscall.Rusage).Maxrss) << 10; exact > inherited+1<<20 { //nolint:unconvert // int32 on some processors
				return exact
			}
		}
		return peak
	}
}

// highWater returns a process's peak resident bytes so far, or 0 if it has ended.
func highWater(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, figure, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int64
	_, _ = fmt.Sscan(figure, &kilobytes)
	return kilobytes << 10
}

// cpuSoFar returns a process's user and system time, or 0 if it has ended.
func cpuSoFar(pid int) time.Duration {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])) // those after its name
	var user, system time.Duration                                            // in hundredths of a second
	if len(fields) > 12 {
		_, _ = fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
	}
	return (user + system) * 10 * time.Millisecond
}
