package engine

import (
	"cmp"
	"errors"
	"time"

	"example.com/spiderlab/kit/web"
)

// A scheduler holds the requests that wait, and says which goes next. It never
// blocks, and only the loop calls it.
type scheduler[Item any] struct {
	spider *Spider[Item]
	seen   SeenSet
	depths *depths[Item] // nil unless depth is limited

	deadEnds map[string]int // for each page, the redirects to it that were duplicates

	hosts  map[string]*host[Item]
	ready  queue[*host[Item]] // those that have a request and room for it
	alarms queue[alarm]
	timer  *time.Timer

	freeWorkers        int
	waiting            int // requests in the scheduler now
	pages              int // requests started, less those that were retried or redirected
	queued, duplicates int // so far
}

// An alarm is something to do at a time.
type alarm struct {
	at time.Time
	do func()
}

func newScheduler[Item any](spider *Spider[Item]) *scheduler[Item] {
	s := &scheduler[Item]{
		spider: spider, seen: spider.Seen, freeWorkers: spider.Workers,
		deadEnds: map[string]int{}, hosts: map[string]*host[Item]{}, timer: time.NewTimer(0),
	}
	if s.seen == nil {
		s.seen = exactSet{}
	}
	if spider.MaxDepth != nil {
		s.depths = &depths[Item]{limit: *spider.MaxDepth, nodes: map[string]*node[Item]{}, release: s.push}
	}
	s.alarms.compare = func(a, b alarm) int { return a.at.Compare(b.at) }
	// The host with the fewest requests out goes first. A slow one soon has the
	// most, so it cannot gather all the workers.
	s.ready.compare = func(a, b *host[Item]) int {
		return cmp.Or(cmp.Compare(a.active, b.active), byPriority(a.tasks.first(), b.tasks.first()))
	}
	s.ready.moved = func(h *host[Item], index int) { h.index = index }
	return s
}

func byPriority[Item any](a, b *task[Item]) int {
	return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.arrival, b.arrival))
}

// add schedules a copy of t, unless it is a duplicate. from is the page that
// led to t, or nil for a start request.
func (s *scheduler[Item]) add(from, t *task[Item]) (fresh bool) {
	if s.depths != nil {
		fresh = s.depths.add(from, new(*t))
	} else if t.marksSeen() && s.seen.Add(t.key()) || t.Repeat {
		s.push(new(*t))
		fresh = true
	}
	if !fresh {
		s.duplicates++
	}
	return fresh
}

// follow schedules the requests that from's callback made.
func (s *scheduler[Item]) follow(from *task[Item], tasks []task[Item]) {
	for i := range tasks {
		s.add(from, &tasks[i])
	}
	if from.keepsWorker {
		s.freeWorkers++
	}
}

func (s *scheduler[Item]) push(t *task[Item]) {
	s.waiting++
	join := func() {
		s.queued++
		t.arrival = s.queued
		h := s.host(t)
		h.tasks.push(t)
		s.requeue(h)
	}
	if time.Until(t.NotBefore) > 0 {
		s.alarms.push(alarm{t.NotBefore, join})
	} else {
		join()
	}
}

// next returns the request to start now, if any may start. finish must follow.
func (s *scheduler[Item]) next() (t *task[Item], ok bool) {
	if s.freeWorkers == 0 || s.ready.Len() == 0 || s.atLimit() {
		return nil, false
	}
	h := s.ready.first()
	t = h.tasks.remove(0)
	s.waiting--
	s.pages++
	s.freeWorkers--
	h.active++
	t.started = time.Now()
	h.started = t.started
	s.requeue(h)
	return t, true
}

// atLimit reports whether MaxPages allows no further request.
func (s *scheduler[Item]) atLimit() bool {
	return s.spider.MaxPages > 0 && s.pages >= s.spider.MaxPages
}

// idle reports whether no request waits that could still start.
func (s *scheduler[Item]) idle() bool { return s.waiting == 0 || s.atLimit() }

// finish frees a request's slot, and schedules its retry or redirect, if any.
func (s *scheduler[Item]) finish(d download[Item]) {
	h := s.host(d.task)
	h.active--
	if d.next != nil {
		s.pages--
	}
	if r := d.response; r != nil {
		h.refusing = errors.Is(r.Err, web.ErrRetryLater)
		h.adapt(r, d.task.started, s.spider.Delay, s.spider.Throttle)
	}
	s.requeue(h)
	// A host's last page keeps its worker until its links are in. Otherwise a
	// slow host would take the worker in between, and not give it back soon.
	d.task.keepsWorker = d.wanted && h.active == 0 && h.tasks.Len() == 0
	if !d.task.keepsWorker {
		s.freeWorkers++
	}
	if d.isRetry() {
		s.push(d.next)
	} else if d.next != nil && !s.add(d.task, d.next) {
		s.deadEnds[d.next.URL]++
	}
}

// requeue puts h where it belongs after a change: among the ready hosts, asleep
// until its delay has passed, or nowhere.
func (s *scheduler[Item]) requeue(h *host[Item]) {
	if h.index >= 0 {
		s.ready.remove(h.index)
	}
	if h.tasks.Len() == 0 || h.full() {
		return
	}
	if due := h.started.Add(h.delay); h.delay == 0 || h.refusing || time.Until(due) <= 0 {
		s.ready.push(h)
	} else if !due.Equal(h.alarmAt) {
		h.alarmAt = due
		s.alarms.push(alarm{due, func() { s.requeue(h) }})
	}
}

// alarm returns a channel that is ready when wake has something to do.
func (s *scheduler[Item]) alarm() <-chan time.Time {
	if s.alarms.Len() == 0 {
		return nil
	}
	s.timer.Reset(time.Until(s.alarms.first().at))
	return s.timer.C
}

func (s *scheduler[Item]) wake() {
	for s.alarms.Len() > 0 && time.Until(s.alarms.first().at) <= 0 {
		s.alarms.remove(0).do()
	}
}

func (s *scheduler[Item]) counts() SchedulerCounts {
	counts := SchedulerCounts{Queued: s.queued, Duplicates: s.duplicates, Left: s.waiting}
	if s.depths != nil {
		counts.TooDeep = s.depths.held
	}
	return counts
}
