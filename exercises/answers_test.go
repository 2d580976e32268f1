//go:build slow

package main

// reasons holds what each starter must be told.
var reasons = map[string]string{
	"01": `cancelled at \S+, but went on until`,
	"02": `Limit: 500ms.*went on until 1.5s`,
	"03": `crawl returned while its goroutines were still at work.*go job.Save`,
	"04": `Leak: .*waiting to send: go func`,
	"05": `was never fetched, though it is within the limit`,
	"06": `was emitted at \S+ where \S+ is possible`,
	"07": `match arrived at \S+, but find went on`,
	"08": `visit was called at \[0s\], and should be at \[0s 100ms\]`,
	"09": `goroutines were alive at once, for 10 workers`,
	"10": `the first broken.*A worker is idle`,
	"11": `only 0s later`,
	"12": `\.example had \d visits at once`,
	"13": `visitAll took 3s where`,
	"14": `fetched twice.*Data race: .* same map.*main.go:\d+.*seen\[url\]`,
	"15": `was fetched twice: at`,
	"16": `A worker is idle.*waiting in a call: page := job.Visit.*waiting for a lock: mu.Lock`,
	"17": `Deadlock.*10 goroutines are waiting to send: tasks <- link`,
	"18": `again at 0s while that visit was out`,
	"19": `Deadlock.*workers.Wait.*waiting to receive`,
	"20": `had been waiting since`,
	"21": `only 2 requests were out, in a pool of 30`,
	"22": `crashed: send on closed channel.*pages <- page`,
	"23": `saved: \[1\] at 10ms`,
	"24": `after the shutdown`,
}

var (
	starter  = (*exercise).starter
	solution = (*exercise).solution
)

func pairs(s ...string) []string { return s }

const (
	fetch     = "go func() { pages <- job.Visit(ctx, url) }()"
	oneByOne  = "page := job.Visit(ctx, url); go func() { pages <- page }()"
	imports   = "import ("
	withTime  = `import ("time"`
	tooSlow   = `took \S+ where \S+ is possible|A worker is idle`
	wentOn    = `went on until`
	twice     = `fetched twice`
	hugeChan  = `its buffer was cut to 1`
	lockedSet = "mu.Lock()\n\t\tdefer mu.Unlock()\n"
)

// An otherAnswer is what students write in place of the solution: a wrong answer
// with what they must be told, or a right one with no reason.
type otherAnswer struct {
	exercise, name string
	base           func(*exercise) string
	edits          []string
	reason         string
}

var otherAnswers = []otherAnswer{
	{"01", "only between fetches", solution, pairs("Visit(ctx", "Visit(context.Background()"), wentOn},
	{"01", "spins", solution, pairs("backlog = backlog[1:]", "for len(backlog) > 0 {}"), `spins.*main.go:\d+: goroutine 1 is going round`},
	{"01", "index out of range", solution, pairs("backlog[0]", "backlog[1]"), `crashed: runtime error: index out of range.*main.go:\d+`},
	{"01", "exits", solution, pairs(imports, `import ("log"`, "job.Save(page)", `log.Fatal("oh")`), `it called log.Fatal`},
	{"02", "for each request", starter, pairs("page := job", "ctx, cancel := context.WithTimeout(ctx, limit); defer cancel(); page := job"), wentOn},
	{"02", "forgets the parent", solution, pairs("WithTimeout(ctx", "WithTimeout(context.Background()"), `returned nil, though pages were left`},
	{"02", "cancels by timer", solution, pairs("WithTimeout(ctx, limit)", "WithCancel(ctx); defer time.AfterFunc(limit, cancel).Stop()"), `not context.DeadlineExceeded`},
	{"03", "saves in line", starter, pairs("go job.Save", "job.Save"), tooSlow},
	{"03", "sleeps", starter, pairs(imports, withTime, "busy := 0", "defer time.Sleep(time.Second); busy := 0"), `still at work|went on until`},
	{"03", "counts too late", solution, pairs("saves.Go(func() { job.Save(page) })", "go func() { saves.Add(1); defer saves.Done(); job.Save(page) }()"), `still at work.*go vet says:.*WaitGroup.Add called from inside`},
	{"03", "an unlocked counter", starter, pairs("busy := 0", "saving, saved := 0, make(chan bool, 1); defer func() { for saving > 0 { <-saved } }(); busy := 0",
		"go job.Save(page)", "saving++; go func() { job.Save(page); saving--; select { case saved <- true: default: } }()"), `Data race`},
	{"04", "pointers", starter, pairs("chan web.Page)", "chan *web.Page, 4096)", "pages <- job.Visit(ctx, url)", "pages <- new(job.Visit(ctx, url))", "job.Save(page)", "job.Save(*page)"), hugeChan},
	{"04", "a buffer just short of huge", starter, pairs("chan web.Page)", "chan web.Page, 2048)"), `Leak`},
	{"04", "buffer", starter, pairs("chan web.Page)", "chan web.Page, 100)"), `Leak`},
	{"04", "huge buffer", starter, pairs("chan web.Page)", "chan web.Page, 100_000)"), hugeChan},
	{"04", "closes", starter, pairs("busy := 0", "defer close(pages); busy := 0"), `send on closed channel`},
	{"04", "collects", starter, pairs("\t\t\treturn", "for range busy { <-pages }; return"), ""},
	{"05", "one at a time", starter, pairs(fetch, oneByOne, "for _, url := range backlog {", "if busy == 0 { url := backlog[0]; backlog = backlog[1:]", "\t\tbacklog = nil\n\n", "\n"), tooSlow},
	{"05", "raises the limit", starter, pairs("< limit", "<= limit"), `beyond the limit`},
	{"05", "fetches again", starter, pairs("_, seen := depth[link]; !seen", "d, seen := depth[link]; (!seen || d > depth[page.URL]+1)"), twice},
	{"06", "as they come", solution, pairs("pages[i] <-", "pages[0] <-", "for _, page := range pages {\n\t\temit(<-page)", "for range pages { emit(<-pages[0])", "pages[i] = make(chan web.Page, 1)", "if i == 0 { pages[0] = make(chan web.Page) }"), `belongs to`},
	{"06", "waits for all", solution, pairs("for _, page := range pages {", "for _, p := range pages { p <- <-p }\nfor _, page := range pages {"), `was emitted at`},
	{"07", "just returns", starter, pairs("// TODO: stop here.", "return"), `Leak`},
	{"07", "only empties the backlog", starter, pairs("if ctx.Err() != nil", "if ok || ctx.Err() != nil"), `find went on`},
	{"08", "no buffer", solution, pairs("web.Page, 2)", "web.Page)"), `Leak`},
	{"08", "no cancel", solution, pairs("defer cancel()", "_ = cancel"), `the other call went on`},
	{"08", "both at once", solution, pairs("time.After(delay)", "time.After(0)"), `visit was called at \[0s 0s\]`},
	{"08", "a retry", solution, pairs("go ask()\n\t\treturn <-pages", "return visit(ctx)"), `hedge returned at 1s`},
	{"09", "master waits", solution, pairs("slots.TryAcquire(1)", "slots.Acquire(context.Background(), 1) == nil"), `Deadlock`},
	{"09", "one at a time", solution, pairs("int64(job.Workers)", "1"), tooSlow},
	{"09", "package-level channel", solution, pairs("pages := make(chan web.Page)", "", "func main", "var pages, never = make(chan web.Page), make(chan int)\nfunc main", "job.Save(page)", "<-never"), `Deadlock.*<-never`},
	{"09", "package-level state", solution, pairs("pages := make(chan web.Page)", "", "seen := map[string]bool{job.Start: true}", "seen[job.Start] = true", "func main", "var pages, seen = make(chan web.Page), map[string]bool{}\nfunc main"), ""},
	{"11", "an unlocked time", starter, pairs("busy := 0", "var next time.Time; busy := 0", "// TODO: wait for this request's turn.",
		"wait := max(0, time.Until(next)); next = time.Now().Add(wait + interval); select { case <-time.After(wait): case <-ctx.Done(): }"), `Data race`},
	{"10", "more slots", starter, pairs("int64(job.Workers)", "1000"), `the bound is|cannot take less`},
	{"10", "releases twice", starter, pairs("busy--", "busy--; slots.Release(1)"), `exactly one Release`},
	{"11", "each sleeps", starter, pairs("// TODO: wait for this request's turn.", "time.Sleep(interval)"), `only 0s later`},
	{"11", "ticker", starter, pairs("busy := 0", "tick := time.Tick(interval); busy := 0", "// TODO: wait for this request's turn.", "if url != job.Start { <-tick }"), `even after a lull`},
	{"11", "a burst", solution, pairs("(interval), 1)", "(interval), 5)"), `only 0s later`},
	{"11", "deaf to ctx", solution, pairs("Wait(ctx)", "Wait(context.Background())"), wentOn},
	{"11", "one at a time", solution, pairs("int64(job.Workers)", "1"), `could have begun`},
	{"12", "shared slot first", solution, pairs("\t\t\tslots <- struct{}{}\n", "", "hostSlots <- struct{}{}", "slots <- struct{}{}; hostSlots <- struct{}{}"), `was waiting`},
	{"12", "waits in the loop", solution, pairs("\t\t\thostSlots <- struct{}{}\n", "", "visits.Go(", "hostSlots <- struct{}{}; visits.Go("), `was waiting`},
	{"12", "map shared", solution, pairs("hostSlots := hosts[host]\n\t\tvisits.Go(func() {", "visits.Go(func() { hostSlots := hosts[host]"), `Data race`},
	{"12", "no total", solution, pairs("struct{}, workers)", "struct{}, 100)"), `What bounds the total`},
	{"13", "no cancel", solution, pairs("visits, ctx :=", "visits, _ :="), `visitAll went on`},
	{"13", "no limit", solution, pairs("visits.SetLimit(job.Workers)", ""), `the bound is 2`},
	{"13", "the context's error", solution, pairs("return visits.Wait()", "if visits.Wait() != nil { return ctx.Err() }; return nil"), `does not wrap`},
	{"14", "locks only the write", solution, pairs(lockedSet, "", "seen[url] = true", "mu.Lock(); seen[url] = true; mu.Unlock()"), `Data race|` + twice},
	{"14", "locks twice", solution, pairs(lockedSet, "", "if seen[url]", "mu.Lock(); old := seen[url]; mu.Unlock(); if old", "seen[url] = true", "mu.Lock(); seen[url] = true; mu.Unlock()"), twice},
	{"14", "Load then Store", starter, pairs("seen := map[string]bool{}", "var seen sync.Map", "if seen[url]", "if _, ok := seen.Load(url); ok", "seen[url] = true", "seen.Store(url, true)"), twice},
	{"14", "LoadOrStore", starter, pairs("seen := map[string]bool{}", "var seen sync.Map", "if seen[url]", "if _, ok := seen.LoadOrStore(url, true); ok", "seen[url] = true", ""), ""},
	{"14", "one at a time", starter, pairs("visits.Go(func() { visit(link) })", "visit(link)"), tooSlow},
	{"15", "marks sooner", starter, pairs("\t\tseen.add(url)\n", "", "page := job", "seen.add(url); page := job"), twice},
	{"16", "no lock", starter, pairs(lockedSet, "_ = &mu\n"), `Data race|` + twice},
	{"16", "returns locked", starter, pairs("defer mu.Unlock()", "", "page := job", "mu.Unlock(); page := job"), `Deadlock.*waiting for a lock`},
	{"17", "larger buffer", starter, pairs("10*job.Workers", "2000"), `Deadlock`},
	{"17", "huge buffer", starter, pairs("10*job.Workers", "10_000"), hugeChan},
	{"17", "a goroutine each", starter, pairs("tasks <- link", "go func() { tasks <- link }()"), `goroutines were alive`},
	{"17", "no lock on the backlog", solution, pairs("defer mu.Unlock()", "", "\t\tfor len(backlog)", "mu.Unlock(); for len(backlog)"), `Data race|crashed|never fetched|` + twice},
	{"17", "drops links", starter, pairs("tasks <- link", "select { case tasks <- link: default: pending.Done() }"), `never fetched`},
	{"18", "a cache", solution, pairs("delete(flights, url)", ""), `got an old page`},
	{"18", "wakes one", solution, pairs("close(f.done)", "f.done <- struct{}{}; return f.page"), `Deadlock`},
	{"18", "one for all URLs", solution, pairs("flights[url]\n", "flights[\"\"]\n", "flights[url] =", `flights[""] =`, "flights, url)", `flights, "")`), `The call for /b`},
	{"18", "locks twice", solution, pairs("if !underWay {\n\t\t\tf = ", "mu.Unlock(); mu.Lock(); if !underWay { f = "), `while that visit was out`},
	{"18", "singleflight", starter, pairs(imports, `import ("golang.org/x/sync/singleflight"`, "return func(", "var g singleflight.Group; return func(", "return visit(url)", "v, _, _ := g.Do(url, func() (any, error) { return visit(url), nil }); return v.(web.Page)"), ""},
	{"18", "OnceValue", starter, pairs("return func(", "var m sync.Map; return func(", "return visit(url)", "f, _ := m.LoadOrStore(url, sync.OnceValue(func() web.Page { defer m.Delete(url); return visit(url) })); return f.(func() web.Page)()"), ""},
	{"19", "never closes or waits", solution, pairs("close(tasks)\n\tworkers.Wait()", ""), `Leak`},
	{"19", "closes twice", starter, pairs("workers.Wait()", "close(tasks); workers.Wait()"), `close of closed channel`},
	{"20", "buffered", solution, pairs("make(chan string)", "make(chan string, job.Workers)"), `had been waiting`},
	{"20", "sorts each page's links", starter, pairs(imports, `import ("slices"`, "job.Save(page)", "job.Save(page); slices.SortFunc(page.Links, func(a, b string) int { return rank(a) - rank(b) })"), `had been waiting`},
	{"21", "only grows", solution, pairs("if alive > size", "if false"), `requests at once in a pool of 3`},
	{"21", "idles the spare ones", solution, pairs("if alive > size", "if false", "len(backlog) > 0 {\n\t\t\toffer", "len(backlog) > 0 && busy < size { offer"), `its goroutines stayed`},
	{"21", "blocks on quit", solution, pairs("dismiss = quit", "quit <- struct{}{}; alive--; continue"), `Deadlock`},
	{"22", "never closes", starter, pairs("close(pages)", ""), `Deadlock`},
	{"22", "recovers", starter, pairs("fetchers.Go(func() {", "fetchers.Go(func() { defer func() { recover() }()"), `never saved`},
	{"22", "does not wait for savers", solution, pairs("savers.Wait()", ""), `still at work`},
	{"23", "restarts the clock", solution, pairs("if len(pending) == 0", "if true"), `\[1 2\] at 190ms`},
	{"23", "ticker", solution, pairs("case <-due:", "case <-tick:", "flush := func", "tick := time.Tick(wait); _ = due; flush := func"), `saved: \[1\] at 100ms`},
	{"23", "loses the last", solution, pairs("flush()\n\t\t\t\treturn", "return"), `wanted: .*\[4\] at 50ms`},
	{"23", "reuses the slice", solution, pairs("= nil, nil", "= pending[:0], nil"), `turned into`},
	{"24", "cancels at once", solution, pairs("AfterFunc(grace", "AfterFunc(0"), `in good time, but was never saved`},
	{"24", "no limit to the grace", solution, pairs("AfterFunc(grace", "AfterFunc(time.Hour"), `when the grace is over`},
	{"24", "empties the backlog once", solution, pairs("draining || ", "", "giveUp := ", "backlog, _ = nil, draining; giveUp := "), `after the shutdown`},
	{"24", "spins on the closed channel", solution, pairs("shutdown, draining = nil, true", "if draining { continue }; draining = true"), `spins`},
}
