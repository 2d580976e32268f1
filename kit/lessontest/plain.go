package lessontest

// This file runs a trial under plain go test, where Go chooses the order.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"example.com/spiderlab/kit/internal/stacks"
	"example.com/spiderlab/kit/lesson"
)

const (
	glance      = 50 * time.Millisecond // of real time, between looks from outside the bubble
	spinGlances = 30
	idleGlances = 10
)

// supervise plays the trial, and watches from outside its bubble for the
// waits that stop virtual time: for a mutex, for something made outside the
// bubble, and in a loop that never blocks. Right programs have those too.
func (p *player) supervise(t *testing.T) error {
	ended := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			// synctest panics if goroutines remain. Usually err has said where.
			if cause := recover(); cause != nil && err == nil {
				err = fmt.Errorf("a goroutine outside the lesson's folder never ended: %v", cause)
			}
			ended <- err
		}()
		synctest.Test(t, func(*testing.T) {
			p.note(func(*Outcome) { p.bubble = stacks.Bubble() })
			trial := p.outcome.Trial
			p.play(func(ctx context.Context, job *lesson.Job) { err = p.attend(ctx, job, trial) })
		})
	}()

	var events, still, idle int
	var last []stacks.Goroutine
	for {
		select {
		case err := <-ended:
			return err
		case <-time.After(glance):
		}
		before := events
		p.note(func(o *Outcome) { events = len(o.Requests) + len(o.Saves) })
		if events != before {
			still, idle, last = 0, 0, nil
			continue
		}
		now := p.goroutines()
		running := slices.ContainsFunc(now, stacks.Goroutine.Running)
		if idle++; running || !slices.Equal(now, last) {
			idle = 0
		}
		if last = now; running {
			still++
		}
		switch {
		case idle >= idleGlances && len(now) > 0 && !slices.ContainsFunc(now, mayWake):
			return p.neverEnded(now)
		case idle >= idleGlances && slices.ContainsFunc(now, func(g stacks.Goroutine) bool { return !g.Durable }):
			return fmt.Errorf("%w: virtual time stands still while a goroutine waits for a lock.\n%s", ErrCannotJudge, p.home.Describe(now))
		case still == spinGlances:
			return fmt.Errorf("%w: virtual time stands still while a goroutine runs.\n%s", ErrCannotJudge, p.home.Describe(now))
		}
	}
}

// ErrCannotJudge is the error for a crawl that only the explorer can judge.
var ErrCannotJudge = errors.New("go test cannot judge this crawl")

// mayWake reports whether the clock could end g's wait.
func mayWake(g stacks.Goroutine) bool {
	return !g.Stuck() || g.State == "select" || g.State == "chan receive"
}

// attend runs the crawl, and looks at its goroutines until it has ended.
// Virtual time jumps ahead whenever they are all blocked, so a deadlock reaches
// the end of the trial's patience at once.
func (p *player) attend(ctx context.Context, job *lesson.Job, trial Trial) error {
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		p.crawl(ctx, job)
	}()

	census, giveUp := time.Tick(trial.Census), time.After(trial.Patience)
	for {
		select {
		case <-census:
			synctest.Wait()
			count := len(p.goroutines())
			p.note(func(o *Outcome) { o.PeakGoroutines = max(o.PeakGoroutines, count) })
		case <-giveUp:
			synctest.Wait()
			return p.neverEnded(p.goroutines())
		case <-returned:
			p.end()
			synctest.Wait()
			return p.leftBehind(p.goroutines())
		}
	}
}

// goroutines returns the lesson's goroutines in this trial.
func (p *player) goroutines() []stacks.Goroutine {
	var bubble string
	p.note(func(*Outcome) { bubble = p.bubble })
	if bubble == "" {
		return nil // it has not begun
	}
	return p.home.Goroutines(bubble)
}

func (p *player) neverEnded(goroutines []stacks.Goroutine) error {
	if slices.ContainsFunc(goroutines, func(g stacks.Goroutine) bool { return !g.Stuck() }) {
		return p.explain(goroutines, "The crawl never ends",
			"Does it poll for something that will not happen? Count the tasks that are out instead.")
	}
	return p.explain(goroutines, "Deadlock: every goroutine is waiting for another",
		"For each of those lines, who is meant to wake it, and where is that one now?")
}

func (p *player) leftBehind(goroutines []stacks.Goroutine) error {
	switch {
	case len(goroutines) == 0:
		return nil
	case slices.ContainsFunc(goroutines, func(g stacks.Goroutine) bool { return g.Away }):
		return p.explain(goroutines, p.name+" returned while its goroutines were still at work",
			"When main returns, the program ends and they end with it.\nWhat should "+p.name+" wait for, or cancel?")
	}
	return p.explain(goroutines, "Leak: "+p.name+" returned, and left goroutines behind",
		"Nothing will ever end them. Who should have received from, or closed, their channel?")
}

// explain says what happened, where the goroutines stand, and what to ask.
func (p *player) explain(goroutines []stacks.Goroutine, what, question string) error {
	p.note(func(o *Outcome) {
		if len(o.Requests) > 0 {
			what += fmt.Sprintf(" (%d of %d pages saved)", len(o.Saves), o.Site.Pages)
		}
	})
	return fault(what+".\n"+p.home.Describe(goroutines), question)
}
