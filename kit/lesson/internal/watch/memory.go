package watch

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
)

// tuneGC sets how much garbage may pile up between collections, unless
// GOGC has. Go's default, as much as is live, suits neither end of a crawl: a
// small one collects every few milliseconds, and a large one doubles in size.
func tuneGC() {
	if os.Getenv("GOGC") != "" {
		return
	}
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	const mb = 1 << 20
	live := max(sample[0].Value.Uint64(), 4*mb)
	garbage := max(10*mb, min(live, 24*mb), live/2)
	debug.SetGCPercent(int(100 * garbage / live))
}
