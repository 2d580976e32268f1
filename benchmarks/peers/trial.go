package main

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing/fstest"

	"example.com/spiderlab/fakeserver/site"
)

// try runs the contender on a tiny site. That shows whether it is installed, and
// warms the caches for it. Real documentation links to other hosts, so this site
// does too, to a decoy on loopback: a contender that goes there may not race.
func (c contender) try(ctx context.Context, tmp string) error {
	if c.err != nil {
		return c.err
	}
	if c.job == scraping {
		return c.run(ctx, tmp, filmTrack(site.Options{Pages: 3})).err
	}

	var strayed atomic.Bool
	decoy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Store(true) }))
	defer decoy.Close()
	elsewhere := strings.NewReplacer("ELSEWHERE", strings.Replace(decoy.URL, "http://127.0.0.1", "//localhost", 1))
	f, err := readFolder(fstest.MapFS{
		"index.html": {Data: []byte(elsewhere.Replace(`<!doctype html><html><head><title>Start</title>
			<link rel="stylesheet" href="ELSEWHERE/a.css"><link rel="canonical" href="http:ELSEWHERE/b.html">
			<script src="ELSEWHERE/c.js"></script></head><body><img src="ELSEWHERE/d.png"><iframe src="ELSEWHERE/e.html"></iframe>
			<a href="ELSEWHERE/f.html">away</a> <a href="http:ELSEWHERE/g.html">away</a> <a href="next.html">next</a></body></html>`))},
		"next.html": {Data: []byte(`<!doctype html><html><head><title>Next</title></head><body>
			<dl><dt class="sig sig-object py" id="f">f()</dt></dl></body></html>`)},
	})
	if err != nil {
		return err
	}
	t := f.track("trial")
	if c.job == extracting {
		t = f.signatureTrack()
	}
	err = c.run(ctx, tmp, t).err
	if strayed.Load() {
		return errors.New("it followed a link to another host")
	}
	return err
}
