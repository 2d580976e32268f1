package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/spiderlab/exercises/internal/inbox"
	"example.com/spiderlab/exercises/internal/shape"
	"example.com/spiderlab/explore/program"
	"example.com/spiderlab/internal/cli"
)

// The states that only marking gives.
const (
	missing   state = "missing"
	ambiguous state = "ambiguous"
)

// A mark is what one student got for one exercise.
type mark struct {
	student string
	*exercise
	source string
	verdict
	sameAs []string
}

// mark marks the students in dir on the named exercises, or else on those that any of them has begun.
func (c *course) mark(ctx context.Context, dir string, names []string) error {
	set, err := c.chosen(names)
	if err != nil {
		return err
	}
	var wanted []string
	for _, e := range set {
		wanted = append(wanted, e.name)
	}
	class, others, err := inbox.Read(dir, wanted, c.feedback)
	if err != nil {
		return fmt.Errorf("mark needs a folder that holds a folder or a ZIP for each student: %w", err)
	}
	if len(class) == 0 {
		return fmt.Errorf("%s holds no folder or ZIP, and mark needs one for each student", dir)
	}
	for _, name := range others {
		c.notef("%s is neither a folder nor a ZIP, so it is not marked.", name)
	}
	if len(names) == 0 {
		set = slices.DeleteFunc(set, func(e *exercise) bool {
			return slices.Contains(exercises, e) && !slices.ContainsFunc(class, func(s *inbox.Submission) bool { return len(attempts(s, e)) > 0 })
		})
	}
	if len(set) == 0 {
		return fmt.Errorf("no student in %s has begun an exercise: name those that you set, and give -private for your own", dir)
	}

	var marks []*mark
	for _, s := range class {
		for _, e := range set {
			marks = append(marks, newMark(s, e))
		}
	}
	if err := c.prepareFeedback(); err != nil {
		return err
	}
	trouble, err := c.judgeAll(ctx, marks)
	if err != nil {
		return err
	}
	compare(set, marks)
	if err = errors.Join(writeMarks(c.out, marks), c.writeFeedback(marks, len(set))); err == nil && trouble > 0 {
		err = fmt.Errorf(`%s got "cannot check" from a fault of the tools: mend that, and mark again`, cli.Plural(trouble, "file"))
	}
	return err
}

// attempts returns a student's different files for e, but for the starter.
func attempts(s *inbox.Submission, e *exercise) (files []inbox.File) {
	seen := map[string]bool{e.starter(): true}
	for _, f := range s.Files[e.name] {
		if source := unix(f.Text); !seen[source] {
			seen[source], files = true, append(files, f)
		}
	}
	return files
}

// newMark picks the student's file. The mark has a state only if there is none to judge.
func newMark(s *inbox.Submission, e *exercise) *mark {
	m := &mark{student: s.Student, exercise: e}
	unread := strings.Join(append(s.Unread, ""), "\n")
	switch files := attempts(s, e); {
	case len(files) == 1:
		m.source = unix(files[0].Text)
	case len(files) > 1:
		m.verdict = verdict{ambiguous, "These files differ, so none was marked:\n"}
		for _, f := range files {
			m.message += "  " + f.Path + "\n"
		}
	case len(s.Files[e.name]) > 0:
		m.verdict = verdict{todo, "The file is still the starter.\n" + unread}
	default:
		m.verdict = verdict{missing, "There is no " + e.name + "/main.go.\n" + unread}
	}
	return m
}

// judgeAll gives a verdict to each mark that has none, and judges equal files
// once. It returns how many files met a fault that may not be the student's.
func (c *course) judgeAll(ctx context.Context, marks []*mark) (trouble int, err error) {
	var keys []string
	waiting := map[string][]*mark{}
	for _, m := range marks {
		if m.state != "" {
			continue
		}
		key, err := c.verdictKey(ctx, m.exercise, m.source)
		if err != nil {
			return 0, err
		}
		key = digest("mark", key)
		if m.verdict = c.recallVerdict(key); m.state == "" {
			if waiting[key] = append(waiting[key], m); len(waiting[key]) == 1 {
				keys = append(keys, key)
			}
		}
	}
	c.notef("%s, with %s to check.", cli.Plural(len(marks), "row"), cli.Plural(len(keys), "new file"))

	c.marking = true
	var mu sync.Mutex // guards done and trouble, and keeps the lines whole
	done := 0
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(runtime.GOMAXPROCS(0))
	for _, key := range keys {
		work.Go(func() error {
			first := waiting[key][0]
			v, err := c.try(ctx, first.exercise, first.source)
			if ctx.Err() != nil || errors.Is(err, program.ErrNoRace) {
				return cmp.Or(ctx.Err(), err)
			}
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				v, trouble = verdict{unchecked, err.Error() + "\n"}, trouble+1
			} else {
				c.rememberVerdict(key, v)
			}
			for _, m := range waiting[key] {
				m.verdict = v
			}
			done++
			c.notef("%d/%d %s, %s: %s", done, len(keys), first.student, first.name, v.state)
			return nil
		})
	}
	err = work.Wait()
	return trouble, err
}

// A keptVerdict is a verdict in the cache.
type keptVerdict struct {
	State   state
	Message string
	Limit   time.Duration // if it ran out of time, how much it had
}

func (c *course) rememberVerdict(key string, v verdict) {
	kept := keptVerdict{State: v.state, Message: v.message}
	if v == c.outOfTime() {
		kept.Limit = c.limit
	}
	text, _ := json.Marshal(kept) // strings and a number
	remember(key, string(text))
}

// recallVerdict returns no verdict for a file that is new, or that now has more time.
func (c *course) recallVerdict(key string) verdict {
	var kept keptVerdict
	if json.Unmarshal([]byte(recall(key)), &kept) != nil || 0 < kept.Limit && kept.Limit < c.limit {
		return verdict{}
	}
	return verdict{kept.State, kept.Message}
}

// compare fills in who has the same code as whom.
func compare(set []*exercise, marks []*mark) {
	for _, e := range set {
		given := map[string]string{shape.Of(e.solution()): "solution"}
		given[shape.Of(e.starter())] = "starter"
		groups := map[string][]*mark{}
		for _, m := range marks {
			if m.exercise == e && m.source != "" {
				key := cmp.Or(shape.Of(m.source), m.source)
				groups[key] = append(groups[key], m)
			}
		}
		for key, group := range groups {
			for _, m := range group {
				if given[key] != "" {
					m.sameAs = []string{given[key]}
					continue
				}
				for _, other := range group {
					if other != m {
						m.sameAs = append(m.sameAs, other.student)
					}
				}
			}
		}
	}
}
