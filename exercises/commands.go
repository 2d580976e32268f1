package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// next returns an exercise that is still to pass here, or nil: the first that
// follows after, if that is not nil, or else the first of all.
func (c *course) next(ctx context.Context, after *exercise) (*exercise, error) {
	from := slices.Index(exercises, after) + 1
	for _, e := range slices.Concat(exercises[from:], exercises[:from]) {
		if s, err := c.state(ctx, e); err != nil || s == todo || s == failed {
			return e, err
		}
	}
	return nil, nil
}

func (c *course) announceNext(ctx context.Context, after *exercise) (*exercise, error) {
	e, err := c.next(ctx, after)
	if e != nil && err == nil {
		c.printf("Next: exercises/%s/main.go, which goes with %s.\n", e.name, heading(e.chapter))
		c.printf("Edit it, and then: go run ./exercises check %s\n", e.id())
	}
	return e, err
}

// choose returns the named exercise, or with no name the next.
func (c *course) choose(ctx context.Context, name string) (*exercise, error) {
	if name != "" {
		return find(exercises, name)
	}
	e, err := c.next(ctx, nil)
	if e == nil && err == nil {
		err = usageError{errors.New("no exercise is left to do: name the one that you mean")}
	}
	return e, err
}

// A target is what check and watch work on: an exercise, or else a lesson's folder.
type target struct {
	*exercise
	folder string
}

func (c *course) target(ctx context.Context, name string) (target, error) {
	if err := c.open(); err != nil {
		return target{}, err
	}
	if folder, ok := c.lessonFolder(name); ok {
		return target{folder: folder}, nil
	}
	e, err := c.choose(ctx, name)
	if err != nil {
		return target{}, err
	}
	return target{e, c.folder(e)}, nil
}

func (c *course) check(ctx context.Context, name string) error {
	t, err := c.target(ctx, name)
	if err != nil {
		return err
	}
	if err := c.report(ctx, t); err != nil || t.exercise == nil {
		return err
	}
	_, err = c.announceNext(ctx, t.exercise)
	return err
}

// report checks t and prints the verdict.
func (c *course) report(ctx context.Context, t target) error {
	v, err := c.judge(ctx, t)
	if err != nil {
		return err
	}
	c.printf("%s: %s\n", c.short(t.folder), v.state)
	if v.message != "" {
		c.printf("\n%s", v.message)
	}
	if v.state == failed && t.exercise != nil && t.hints != nil {
		c.printf("\nFor a hint: go run ./exercises hint %s\n", t.id())
	}
	if v.state != passed {
		return errNotPassed
	}
	return nil
}

func (c *course) watch(ctx context.Context, name string) error {
	t, err := c.target(ctx, name)
	if err != nil {
		return err
	}
	for checked := ""; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		now := fingerprint(t.folder)
		if now == checked {
			continue
		}
		checked, c.tools = now, "" // the checker may have changed too
		c.printf("\n---- %s ----\n", time.Now().Format(time.TimeOnly))
		switch err := c.report(ctx, t); {
		case err == nil && t.exercise != nil:
			e, err := c.announceNext(ctx, t.exercise)
			if e == nil || err != nil {
				return err
			}
			t = target{e, c.folder(e)}
			checked = fingerprint(t.folder)
		case err != nil && !errors.Is(err, errNotPassed) && !errors.Is(err, fs.ErrNotExist):
			return err // but a file may be gone for a moment, while an editor saves it
		}
		c.printf("Watching %s. Ctrl-C ends it.\n", c.short(t.folder))
	}
	return ctx.Err()
}

func (c *course) hint(ctx context.Context, name string) error {
	e, err := c.choose(ctx, name)
	if err != nil {
		return err
	}
	given, _ := strconv.Atoi(recall(c.hintKey(e)))
	given = min(given+1, len(e.hints))
	remember(c.hintKey(e), strconv.Itoa(given))
	for i, hint := range e.hints[:given] {
		c.printf("%s, hint %d of %d:\n%s\n\n", e.name, i+1, len(e.hints), hint)
	}
	switch {
	case given < len(e.hints):
		c.printf("Ask again for the next.\n")
	case !e.hasSolution():
		c.printf("There are no more hints.\n")
	default:
		c.printf("That is all. For the solution: go run ./exercises solution %s\n", e.id())
	}
	return nil
}

// hintKey names the count of hints that were given in this copy of the course.
func (c *course) hintKey(e *exercise) string {
	_ = c.open() // hints need no copy
	return digest("hints", c.root, e.name)
}

func (c *course) solution(_ context.Context, name string) error {
	e, err := find(exercises, name)
	if err != nil {
		return err
	}
	if !e.hasSolution() {
		return errors.New("this copy of the course is a handout, which has hints but no solutions")
	}
	c.printf("%s\n%s", e.solution(), e.commentary())
	return nil
}

func (c *course) reset(_ context.Context, name string) error {
	e, err := find(exercises, name)
	if err = cmp.Or(err, c.open()); err != nil {
		return err
	}
	file := c.file(e)
	switch mine, err := os.ReadFile(file); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case unix(mine) != e.starter():
		kept, err := keep(file, mine)
		if err != nil {
			return err
		}
		c.printf("Your version is now %s.\n", c.short(kept))
	}
	if err := e.writeStarter(c.folder(e)); err != nil {
		return err
	}
	remember(c.hintKey(e), "0")
	c.printf("%s is the starter again.\n", c.short(file))
	return nil
}

// writeStarter fills folder as the course comes.
func (e *exercise) writeStarter(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, text := range e.folderWith(e.starter()) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// keep writes text to a new file beside the named one, and returns its name.
func keep(file string, text []byte) (string, error) {
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.%d.bak", file, n)
		f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = f.Write(text)
		return name, errors.Join(err, f.Close())
	}
}
