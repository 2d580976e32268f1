package engine

import (
	"cmp"
	"time"

	"example.com/spiderlab/kit/web"
)

const (
	maxThrottle = time.Minute
	instant     = 10 * time.Millisecond // a middleware that answers within this has asked no host
)

// A host holds the requests that wait for one host, and its limits.
type host[Item any] struct {
	tasks         queue[*task[Item]]
	active, limit int
	probing       bool          // it has a delay, but has not answered yet; see full
	refusing      bool          // the client fails its requests unsent, so they need no delay
	delay         time.Duration // between two starts
	started       time.Time     // the last start
	alarmAt       time.Time     // when its last alarm was set to ring
	index         int           // among the ready hosts, or -1
}

func (s *scheduler[Item]) host(t *task[Item]) *host[Item] {
	name, defaultLimit := web.HostLimit(t.URL, web.DefaultPerHost) // 0 on loopback
	h, spider := s.hosts[name], s.spider
	if h == nil {
		h = &host[Item]{
			tasks: queue[*task[Item]]{compare: byPriority[Item]}, index: -1,
			limit: cmp.Or(spider.PerHost, defaultLimit, spider.Workers), delay: spider.Delay,
			probing: spider.Delay > 0 || spider.Throttle > 0,
		}
		s.hosts[name] = h
	}
	return h
}

// full reports whether another request must wait for one to end. A host with a
// delay gets one until it has answered: more would pile up behind its
// robots.txt, and then all go out together.
func (h *host[Item]) full() bool {
	return h.active >= h.limit || (h.probing || h.refusing) && h.active > 0
}

// adapt adjusts the delay after the answer to a request that began at started.
// If answers take a time L, then a request every L/n keeps n in flight (Little's
// law). The delay rises to that at once, falls only halfway, and does not fall
// for a failure, as errors are often quick.
func (h *host[Item]) adapt(r *web.Response, started time.Time, minDelay time.Duration, n float64) {
	if r.Sent.IsZero() && time.Since(started) <= max(h.delay, instant) {
		return // as from a cache, which says nothing of the host
	}
	h.probing = false
	if r.Sent.After(started) {
		started = r.Sent // robots.txt held it up
	}
	if started.After(h.started) {
		h.started = started
	}
	if n > 0 {
		target := time.Duration(min(float64(time.Since(started))/n, float64(maxThrottle)))
		if target > h.delay || r.Err == nil {
			h.delay = max(minDelay, target, (h.delay+target)/2)
		}
	}
}
