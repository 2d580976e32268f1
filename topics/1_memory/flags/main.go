// Flags has two goroutines each raise a flag and then look at the other's. In
// any order of those four steps, at least one of them sees a raised flag.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

func main() {
	const rounds = 1_000_000
	fmt.Printf("neither saw the other's flag in %d of %d rounds\n", play(rounds), rounds)
}

// play returns the number of rounds in which neither goroutine saw a flag.
func play(rounds int) (neither int) {
	var arrived atomic.Int64
	player := func(mine, theirs []flag, saw []bool) {
		for i := range rounds {
			arrived.Add(1)
			for arrived.Load() < int64(2*(i+1)) { // start each round together
				runtime.Gosched()
			}
			mine[i].raise()
			saw[i] = theirs[i].raised()
		}
	}

	a, b := make([]flag, rounds), make([]flag, rounds)
	aSaw, bSaw := make([]bool, rounds), make([]bool, rounds)
	var wg sync.WaitGroup
	wg.Go(func() { player(a, b, aSaw) })
	wg.Go(func() { player(b, a, bSaw) })
	wg.Wait()

	for i := range rounds {
		if !aSaw[i] && !bSaw[i] {
			neither++
		}
	}
	return neither
}
