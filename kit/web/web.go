// Package web fetches pages as a polite browser without scripts would.
// docs/crawling.md states the rules.
//
// A request passes these steps, each of which calls the next:
//
//	step     in        sees to                       with help from
//	Get      get.go    redirects                     redirect.go
//	Do       do.go     a clean URL, robots.txt       package weburl, robots.go
//	retry    do.go     temporary failures            retry.go
//	attempt  do.go     the host's limits, cookies    hosts.go, cookies.go
//	fetch    fetch.go  the network                   body.go
//
// [Parse] then hands the body to package webpage, which finds the title and links.
//
// Nothing here waits while holding a mutex, so a [Client] with an in-memory
// transport runs in the virtual time of testing/synctest.
package web

import (
	"bytes"
	"net/http"
	"net/url"
	"time"
)

// A Request names what to fetch. Only URL is required.
type Request struct {
	Method string // "" means GET
	URL    string
	Header http.Header
	Body   []byte
	Proxy  *url.URL // nil means the environment's
}

// A Response is the result of a request, whether or not it failed.
type Response struct {
	URL    string // the request's, in the form that weburl.Clean gives
	Status int    // 0 if there was no answer
	Header http.Header
	Body   []byte    // empty for a redirect and, without Options.AnyType, for all but good HTML pages
	Err    error     // no answer, a broken body, a limit, or a status from 400 up
	Sent   time.Time // when the first attempt went out; zero if none did

	// Pauses has an entry for each retry: when the failed attempt ended, and when the next went out.
	Pauses [][2]time.Time

	buffer     *bytes.Buffer // holds Body until Release
	finalURL   string        // the URL that answered, if Get went on to another
	jarVersion int64         // Client.jarVersion when the request went out
}

// A Page is what a crawler wants from a response.
type Page struct {
	URL    string
	Status int
	Title  string
	Links  []string // absolute, on URL's site, each once, in document order
	Err    error
}
