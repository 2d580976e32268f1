package site

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"example.com/spiderlab/internal/pause"
)

// stallTime is how long a page with the Stall fault stays silent.
const stallTime = 500 * time.Millisecond

// A Server serves a site, and counts what crawlers ask of it.
// Besides the pages it answers /stats, with its [Stats] as JSON.
type Server struct {
	// To give the pages other paths and markup, replace these before serving.
	Number func(path string) (n int, ok bool)
	HTML   func(n int, page Page) []byte

	site    *Site
	padding []byte

	mu       sync.Mutex
	hits     []int32 // requests for each page
	inFlight int
	stats    Stats
}

// Stats are what a [Server] has seen.
type Stats struct {
	Requests     int `json:"requests"`       // for the site's pages
	Pages        int `json:"pages"`          // how many different ones
	Refused      int `json:"refused"`        // requests past the site's capacity
	PeakInFlight int `json:"peak_in_flight"` // the most requests at once
	Connections  int `json:"connections"`
}

// NewServer returns a server for s that has seen nothing yet.
func NewServer(s *Site) *Server {
	return &Server{Number: s.Number, HTML: pageHTML, site: s, padding: padding(s.Padding), hits: make([]int32, s.Pages)}
}

// Listen serves on addr until stop is called, and returns the start page's URL.
// Port 0 in addr picks a free one.
func (s *Server) Listen(addr string) (url string, stop func(), err error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return "", nil, err
	}
	server := &http.Server{Handler: s, ConnContext: func(ctx context.Context, _ net.Conn) context.Context {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stats.Connections++
		return ctx
	}}
	go func() { _ = server.Serve(listener) }() // returns once stop is called
	return "http://" + listener.Addr().String() + "/", func() { _ = server.Close() }, nil
}

// Stats returns the counts so far.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stats
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/stats" {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(s.Stats())
		return
	}
	n, ok := s.Number(r.URL.Path)
	if !ok {
		http.NotFound(w, r)
		return
	}
	first, admitted := s.enter(n)
	if !admitted {
		http.Error(w, "too many requests at once", http.StatusServiceUnavailable)
		return
	}
	page := s.site.Page(n)
	pause.For(r.Context(), page.Latency)
	s.leave() // before the answer, which may prompt the next request

	switch fault := page.Fault; {
	case fault == Busy && first:
		http.Error(w, "busy: try again", http.StatusServiceUnavailable)
	case fault == Reset && first:
		panic(http.ErrAbortHandler) // net/http's way to hang up
	case fault == Stall && first:
		_, _ = w.Write([]byte("<!doctype html>"))
		_ = http.NewResponseController(w).Flush()
		pause.For(r.Context(), stallTime)
		panic(http.ErrAbortHandler)
	case fault == Broken:
		http.Error(w, "broken", http.StatusInternalServerError)
	case fault == Missing:
		http.NotFound(w, r)
	case fault == Redirect:
		http.Redirect(w, r, Path(page.Links[0]), http.StatusFound)
	default:
		top := s.HTML(n, page)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Length", strconv.Itoa(len(top)+len(s.padding)))
		_, _ = w.Write(top) // fails only if the client has left
		_, _ = w.Write(s.padding)
	}
}

// enter counts a request for page n. If it is admitted, leave must follow.
func (s *Server) enter(n int) (first, admitted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stats.Requests++
	s.hits[n]++
	first = s.hits[n] == 1
	if first {
		s.stats.Pages++
	}
	s.stats.PeakInFlight = max(s.stats.PeakInFlight, s.inFlight+1)
	if s.site.Capacity > 0 && s.inFlight == s.site.Capacity {
		s.stats.Refused++
		return first, false
	}
	s.inFlight++
	return first, true
}

func (s *Server) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inFlight--
}
