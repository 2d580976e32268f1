package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
)

// chosen returns the named exercises or, with no names, all: the course's and the instructor's.
func (c *course) chosen(names []string) ([]*exercise, error) {
	if err := c.open(); err != nil {
		return nil, err
	}
	own, err := c.privateExercises()
	if err != nil {
		return nil, err
	}
	all := slices.Concat(exercises, own)
	if len(names) == 0 {
		return all, nil
	}
	var set []*exercise
	for _, name := range names {
		e, err := find(all, name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(set, e) {
			set = append(set, e)
		}
	}
	return set, nil
}

func (c *course) privateExercises() ([]*exercise, error) {
	if c.private == "" {
		return nil, nil
	}
	if _, err := os.ReadDir(c.private); err != nil {
		return nil, fmt.Errorf("-private needs a folder: %w", err)
	}
	own, err := readExercises(os.DirFS(c.private))
	if err != nil {
		return nil, err
	}
	if len(own) == 0 {
		return nil, fmt.Errorf("%s holds no exercise: each is a file NAME.txt", c.private)
	}
	for i, e := range own {
		for _, name := range []string{e.name, e.id()} {
			if other, err := find(slices.Concat(exercises, own[:i]), name); err == nil {
				return nil, fmt.Errorf("%s.txt needs another name or number, as %s already means %s", e.name, name, other.name)
			}
		}
	}
	return own, nil
}

// prove shows that starters fail and solutions pass: of the named exercises, or else the private ones.
func (c *course) prove(ctx context.Context, names []string) error {
	if len(names) == 0 && c.private == "" {
		return usageError{errors.New("prove needs -private and the folder of your exercises, or a name")}
	}
	set, err := c.chosen(names)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		set = set[len(exercises):]
	}
	var unproven error
	for _, e := range set {
		switch flaw, err := c.flaw(ctx, e); {
		case err != nil:
			return fmt.Errorf("%s: %w", e.name, err)
		case flaw != "":
			c.printf("%s: NOT proven: %s\n", e.name, flaw)
			unproven = errNotPassed
		default:
			c.printf("%s: proven: its starter fails, and its solution passes.\n", e.name)
		}
	}
	return unproven
}

// flaw says what is wrong with e, if anything. It prints what the starter is told.
func (c *course) flaw(ctx context.Context, e *exercise) (string, error) {
	if !e.hasSolution() {
		return "it has no solution: no line of its main.go begins with - or +.", nil
	}
	v, err := c.try(ctx, e, e.solution())
	if err != nil || v.state != passed {
		return "its solution does not pass.\n\n" + v.message, err
	}
	if v, err = c.try(ctx, e, e.starter()); err != nil || v.state != failed {
		return "its starter does not fail.\n\n" + v.message, err
	}
	c.printf("%s: its starter is told:\n\n%s\n", e.name, v.message)
	return "", nil
}
