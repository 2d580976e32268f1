// This program loads a server of its own, on loopback, past what it can take.
// It does so once with a queue that has no bound, and once shedding load.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"time"
)

const duration = 2 * time.Second // of each load

var rates = []int{200, 400, 500, 600, 800} // requests a second

func main() {
	serial := flag.Duration("serial", 0, "give each request a step of this `time`, up to 10ms, that only one can take at once")
	svg := flag.String("svg", "", "draw the results in this `file`")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() > 0 || *serial < 0 || *serial > 10*time.Millisecond {
		flag.Usage()
		os.Exit(2)
	}

	queueing, err := sweep("queue", newService(*serial))
	if err != nil {
		log.Fatal(err)
	}
	shedding, err := sweep("shed", shed(admitted, newService(*serial)))
	if err != nil {
		log.Fatal(err)
	}
	if *svg != "" {
		if err := os.WriteFile(*svg, plot(queueing, shedding), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// sweep serves handler, offers it each of the rates, and prints the results.
func sweep(name string, handler http.Handler) ([]result, error) {
	server := httptest.NewServer(handler)
	defer server.Close()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1000}}
	request := func() (int, error) {
		resp, err := client.Get(server.URL)
		if err != nil {
			return 0, err
		}
		defer resp.Body.Close()
		_, err = io.Copy(io.Discard, resp.Body) // so that the connection can be used again
		return resp.StatusCode, err
	}

	fmt.Printf("%-5s  offered/s  served/s  refused  slowest 1%%\n", name)
	var results []result
	for _, rate := range rates {
		r, err := offer(rate, duration, request)
		if err != nil {
			return nil, err
		}
		fmt.Printf("%16.0f %9.0f %7.0f%% %9dms\n", r.offered, r.served, 100*r.refused, r.p99.Milliseconds())
		results = append(results, r)
	}
	return results, nil
}
