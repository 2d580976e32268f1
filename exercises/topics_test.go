//go:build slow

package main

import "maps"

// These are the reasons and the other answers for the exercises that have no crawler.
func init() {
	maps.Copy(reasons, map[string]string{
		"25": `asked twice about ann|Data race`,
		"26": `3 requests are inside, and the peak is [12]`,
		"27": `Is a failure remembered`,
		"28": `Data race.*MoveToFront`,
		"29": `Deadlock.*waiting for a lock.*waiting for a lock`,
		"30": `waited an hour for it in vain`,
		"31": `send on closed channel`,
		"32": `got: 200 at 100ms, 200 at 100ms, 200 at 100ms`,
		"33": `Send accepted \d messages, and Close returned when`,
		"34": `two orders can both get the last item`,
		"35": `a Feed does not put off the bark`,
		"36": `one call too many`,
		"37": `Deadlock.*walkers.Go`,
		"38": `Leak.*<-ctx.Done`,
		"39": `Nobody called Resolve, and Wait returned`,
		"40": `got: dead at 0s, dead at 11s`,
		"41": `was paid 0.*Ack is done, but its answer is lost`,
		"42": `Renew returned true, and before ttl had passed`,
	})
	otherAnswers = append(otherAnswers, topicAnswers...)
}

const (
	storePeak = "if n > g.peak.Load() {\n\t\tg.peak.Store(n)\n\t}"
	watcher   = "go func() {\n\t\t<-ctx.Done()\n\t\tconn.Close()\n\t}()"
	watchBoth = "func() { select { case <-ctx.Done(): conn.Close(); case <-done: } }"
)

var topicAnswers = []otherAnswer{
	{"25", "no lock for writers", solution, pairs("s.writing.Lock()\n\tdefer s.writing.Unlock()", ""), `a change was lost`},
	{"26", "swaps only once", starter, pairs(storePeak, "if peak := g.peak.Load(); n > peak { g.peak.CompareAndSwap(peak, n) }"), `the peak is [12]`},
	{"27", "a plain first look", solution, pairs(`"sync/atomic"`, "", "atomic.Pointer[Conn]", "*Conn", "ready.Load()", "ready", "ready.Load()", "ready", "ready.Store(conn)", "ready = conn"), `Data race`},
	{"27", "no second look", solution, pairs("conn != nil { // someone", "false { //"), `though the second call succeeded`},
	{"28", "Get is no use", starter, pairs("c.use(element).value, true", "element.Value.(*entry).value, true"), `c was not the one to be dropped`},
	{"29", "checks, then closes", solution, pairs("s.closed = true\n\ts.mu.Unlock()", "s.mu.Unlock(); s.mu.Lock(); s.closed = true; s.mu.Unlock()"), `released 2 times`},
	{"30", "looks before it leaves", solution, pairs("\t\tp.leave(turn)\n", "", "return nil, ctx.Err()", "p.leave(turn); return nil, ctx.Err()"), `in vain`},
	{"30", "keeps what it was given", solution, pairs("p.Put(conn)", "return conn, nil"), ""},
	{"31", "sends under the broker's lock", starter, pairs("under the lock\n\tb.mu.Unlock()", "\ndefer b.mu.Unlock()"), `Deadlock`},
	{"31", "recovers", starter, pairs("event string) error {\n\tselect", "event string) error { defer func() { recover() }(); select"), `Data race`},
	{"32", "no defer", solution, pairs("defer func() { <-turns }()\n\t\t\tnext.ServeHTTP(w, r)", "next.ServeHTTP(w, r); <-turns"), `next panics.*got:`},
	{"33", "locks only the flag", solution, pairs("defer m.mu.Unlock()\n\tif m.closed", "closed := m.closed; m.mu.Unlock(); if closed"), `Close returned when`},
	{"34", "no observer", solution, pairs(`counts["cup"] != counts["saucer"]`, "false"), `a part of an order gone`},
	{"35", "a margin", solution, pairs("!slices.Equal(barks, want)", "!slices.EqualFunc(barks, want, func(a, b time.Duration) bool { return (a - b).Abs() < time.Second })"), `a little early`},
	{"36", "any error will do", solution, pairs("!errors.Is(err, broken)", "err == nil"), `in place of the first error`},
	{"37", "no limit", starter, pairs("walkers.SetLimit(limit)", ""), `calls of list ran at once`},
	{"37", "a semaphore around list", starter, pairs("walkers.SetLimit(limit)", "slots := make(chan int, limit)", "listing, err := list(path)", "slots <- 1; listing, err := list(path); <-slots"), ""},
	{"38", "does not wait for its watcher", starter, pairs(watcher, "done := make(chan int); defer close(done); go "+watchBoth+"()"), `after ask had returned, and the connection was closed`},
	{"38", "waits for its watcher", starter, pairs(imports, `import ("sync"`, watcher, "var wg sync.WaitGroup; defer wg.Wait(); done := make(chan int); defer close(done); wg.Go("+watchBoth+")"), ""},
	{"39", "calls back under the lock", solution, pairs("p.callbacks = nil\n\tp.mu.Unlock()", "defer p.mu.Unlock()"), `Deadlock`},
	{"39", "a plain select", solution, pairs("if !p.resolved() {\n\t\t\tvar", "{ var"), `The value was there`},
	{"40", "forgets those that pause", solution, pairs("len(ready)+len(pausing)", "len(ready)"), `live at 2s; returned \[live\] at 3s`},
	{"41", "only acknowledges last", solution, pairs("if err := s.Pay(d.Invoice", "if paid, err := s.IsPaid(d.Invoice); err != nil { return err } else if paid { return s.Ack(d.Tag) }; if err := s.Pay(d.Tag"), `was paid 1000`},
	{"42", "a new timer", starter, pairs("l.timer.Reset(q.ttl)", "l.timer.Stop(); l.timer = time.AfterFunc(q.ttl, func() { q.expire(r) })"), `Renew returned true`},
	{"42", "trusts Reset", starter, pairs("l.timer.Reset(q.ttl)\n\treturn true", "return l.timer.Reset(q.ttl)"), `Renew returned true`},
	{"42", "expire looks at the clock", starter, pairs("job   string", "job string; renewed time.Time", "l.timer.Reset(q.ttl)", "l.timer.Reset(q.ttl); l.renewed = time.Now()", "q.leases[r]; ok {", "q.leases[r]; ok && time.Since(l.renewed) >= q.ttl {"), ""},
}
