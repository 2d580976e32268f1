//go:build !linux && !darwin

package proc

import (
	"os"
	"time"
)

func watchMemory(int) func(*os.ProcessState) int64 {
	return func(*os.ProcessState) int64 { return 0 }
}

func cpuSoFar(int) time.Duration { return 0 }

func highWater(int) int64 { return 0 }
