package sched

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
)

// A G is a goroutine of the program. Outside a schedule it is nil, and then its
// methods do nothing.
type G struct {
	s          *Schedule
	id         int64 // the runtime's
	number     int   // from 1, in the order of their first stops
	depth      int   // how many of the program's functions it is inside
	background bool  // started by a package's initialisation, so it need not end

	site     int         // of its latest stop
	stopped  bool        // it waits for the scheduler
	until    func() bool // if not nil, it cannot go on before this holds
	waitsFor string      // until, in words
	sleep    sleep
	turns    int      // of any loop
	counted  bool     // during this step, it took a turn of a loop that must end
	lastStep int      // when it last ran
	priority int      // for the strategy
	pick     int      // the case that a select is to try first
	picked   int      // the one that it took at once
	wake     chan int // carries the pick

	// Linked lists, since the race detector would watch a map or a growing slice.
	nextInBucket, nextArrival *G
}

type sleep int

const (
	awake sleep = iota
	asleepInProgram
	asleepInTest
)

// goroutineID is slow as it stands here. The course's own module replaces it.
var goroutineID = func() int64 {
	var buf [32]byte
	id, _ := strconv.ParseInt(strings.Fields(string(buf[:runtime.Stack(buf[:], false)]))[1], 10, 64)
	return id
}

// Self returns the calling goroutine.
func Self() *G {
	s := active
	if s == nil {
		return nil
	}
	id := goroutineID()
	if id <= s.schedulerID {
		return nil // older than the schedule, and so no part of it
	}
	s.lock()
	defer s.unlock()
	bucket := &s.byID[id%int64(len(s.byID))]
	for g := *bucket; g != nil; g = g.nextInBucket {
		if g.id == id {
			return g
		}
	}
	*bucket = &G{s: s, id: id, wake: make(chan int), nextInBucket: *bucket}
	return *bucket
}

// Enter begins each of the program's functions, which then defers [G.Leave].
func Enter() *G {
	g := Self()
	if g != nil {
		g.depth++
	}
	return g
}

// Leave ends a function. A panic that leaves the outermost one is a fault.
func (g *G) Leave() {
	if g == nil {
		return
	}
	if g.depth == 1 {
		if cause := recover(); cause != nil {
			g.Crash(fmt.Sprint(cause))
		}
	}
	if g.s.running != g && g.number > 0 {
		g.stop() // something woke it, and it may be about to return into a library
	}
	g.depth--
}

// Stop waits until the scheduler lets g take the step at site. It returns true,
// so that it can stand in a loop's condition.
func (g *G) Stop(site int) bool {
	if g == nil {
		retireIfReplaced()
		return true
	}
	g.site = site
	g.stop()
	return true
}

// Stopping returns f with a stop before it, for a library to run on a new goroutine.
func Stopping(site int, f func()) func() {
	return func() {
		g := Enter()
		defer g.Leave()
		g.Stop(site)
		f()
	}
}

func (g *G) stop() {
	s := g.s
	s.lock()
	g.sleep = awake
	g.nextArrival, s.arrivals = s.arrivals, g
	s.unlock()
	s.notify()
	publish()
	hide()
	g.pick = <-g.wake
	unhide()
}

// Await returns when it is g's turn and ok holds. It is how the stand-ins for
// package sync block, in a way that the scheduler can see.
func (g *G) Await(what string, ok func() bool) {
	if g == nil || g.s.running == g && ok() {
		return
	}
	g.until, g.waitsFor = ok, what
	g.stop()
	g.until, g.waitsFor = nil, ""
}

// Settle returns when no other goroutine can go on.
func (g *G) Settle() {
	g.until, g.waitsFor = func() bool {
		for _, other := range g.s.stopped {
			if other.waitsFor != settling && other.ready() {
				return false
			}
		}
		return true
	}, settling
	g.stop()
	g.until, g.waitsFor = nil, ""
	collect() // as after synctest.Wait, it may read what they wrote
}

const settling = "waiting for the others to block"

func (g *G) alive() bool { return g.depth > 0 && !g.background }
func (g *G) ready() bool { return g.stopped && (g.until == nil || g.until()) }

// Loop begins each turn of a loop. It stops now and then, so that even an empty
// loop cannot keep the processor. A counted loop is one that must end.
func (g *G) Loop(site int, counted bool) {
	if g == nil {
		return
	}
	g.counted = g.counted || counted
	every := 256
	if g.s.Patience > 0 && !counted { // a crawl has no long sums to do
		every = 16
	}
	if g.turns++; g.turns%every == 0 {
		g.Stop(site)
	}
}

// Sleep is the stop before a call to time.Sleep.
func (g *G) Sleep(site int, inTest bool) {
	if g == nil {
		return
	}
	g.Stop(site)
	if g.sleep = asleepInProgram; inTest {
		g.sleep = asleepInTest
	}
}

// Refuse is the stop before a call that depends on the world outside the program.
func (g *G) Refuse(site int, call string) bool {
	if g.Stop(site); g != nil {
		g.abandon(&Fault{Kind: Uncontrolled, Text: "It calls " + call + ", which depends on something outside the explorer's control.", Site: site})
	}
	return true
}

// Exit is the stop before a call that ends the process.
func (g *G) Exit(site int, call string) bool {
	if g.Stop(site); g != nil {
		g.abandon(&Fault{Kind: Panic, Text: "The program ended early: it called " + call + ".", Site: site})
	}
	return true
}

// Crash ends the schedule as an unrecovered panic would end the program.
func (g *G) Crash(cause string) {
	buf := make([]byte, 64<<10)
	g.abandon(&Fault{Kind: Panic, Text: "The program crashed: " + cause + ".", Site: g.site, Stack: string(buf[:runtime.Stack(buf, false)])})
}

func (g *G) abandon(fault *Fault) {
	g.s.Fail(fault)
	select {}
}
