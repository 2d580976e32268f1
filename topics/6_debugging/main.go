// This program is a service with one of three jobs, and with Go's profiler on
// a port. Each second it prints how much it has done. Ctrl-C ends it.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	_ "net/http/pprof" // adds /debug/pprof/ to the default handler
	"os"
	"runtime"
	"sync/atomic"
	"time"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:6060", "the profiler's `address`")
	flag.Parse()
	log.SetFlags(0)
	job := jobs[flag.Arg(0)]
	if job == nil || flag.NArg() != 1 {
		log.Print("name one job, after any flags: chat, sessions or thumbs")
		os.Exit(2)
	}

	runtime.SetBlockProfileRate(1)     // record every wait
	runtime.SetMutexProfileFraction(1) // and every lock that made someone wait
	l, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatalf("%v (choose another port with -addr)", err)
	}
	go func() { log.Fatal(http.Serve(l, nil)) }()
	fmt.Printf("http://%s/debug/pprof/\n", l.Addr())

	var done atomic.Int64
	for range 8 {
		go func() {
			for {
				job()
				done.Add(1)
			}
		}()
	}
	for range time.Tick(time.Second) {
		fmt.Printf("%d done in the last second; %d goroutines\n", done.Swap(0), runtime.NumGoroutine())
	}
}
