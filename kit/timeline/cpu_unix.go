//go:build unix

package timeline

import "syscall"

// CPUTime returns the CPU time that the process has used, or 0 if it can't tell.
func CPUTime() Millis {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	return Millis(usage.Utime.Nano() + usage.Stime.Nano())
}
