//go:build ignore

package main

import "time"

// A Watchdog raises an alarm when something has been silent for too long.
type Watchdog struct {
	feeds, stop, done chan struct{}
}

// Start returns a watchdog that calls bark when exactly limit has passed since
// Start or the latest Feed. It barks once for each such silence, however long.
func Start(limit time.Duration, bark func()) *Watchdog {
	w := &Watchdog{make(chan struct{}), make(chan struct{}), make(chan struct{})}
	timer := time.NewTimer(limit)
	go func() {
		defer close(w.done)
		for {
			select {
			case <-w.feeds:
				timer.Reset(limit)
			case <-timer.C:
				bark()
			case <-w.stop:
				return
			}
		}
	}()
	return w
}

// Feed ends a silence, and starts the next. After Stop it does nothing.
func (w *Watchdog) Feed() {
	select {
	case w.feeds <- struct{}{}:
	case <-w.stop:
	}
}

// Stop ends the watchdog, and waits for a bark that is under way. Call it once.
func (w *Watchdog) Stop() {
	close(w.stop)
	<-w.done
}
