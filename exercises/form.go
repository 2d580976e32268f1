package main

// This file reads an exercise's text file. docs/homework.md describes its form.

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	kinds          = []string{"mend", "build", "review", "test"}
	namePattern    = regexp.MustCompile(`^[a-z0-9]+(_[a-z0-9]+)*$`)
	filePattern    = regexp.MustCompile(`^[a-z]\w*\.go$`)
	sectionPattern = regexp.MustCompile(`(?m)^-- (.+) --\n`)
)

// readExercises reads each NAME.txt in folder, and returns them by chapter.
func readExercises(folder fs.FS) (all []*exercise, err error) {
	names, _ := fs.Glob(folder, "[^.]*.txt") // the pattern is sound
	for _, name := range names {
		text, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		e, err := parseExercise(strings.TrimSuffix(name, ".txt"), unix(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, e)
	}
	slices.SortStableFunc(all, func(a, b *exercise) int {
		return cmp.Compare(slices.Index(chapters, a.chapter), slices.Index(chapters, b.chapter))
	})
	return all, nil
}

func parseExercise(name, text string) (*exercise, error) {
	e := &exercise{name: name, chapter: homework, supplied: map[string]string{}}
	head, body, ok := strings.Cut(text, "\n---\n")
	if !ok {
		return nil, errors.New("a line of --- must come before its main.go")
	}
	if err := e.parseHead(head); err != nil {
		return nil, err
	}
	sections := sectionPattern.Split(body, -1)
	e.diff = goFile(sections[0])
	for i, title := range sectionPattern.FindAllStringSubmatch(body, -1) {
		if fault, ok := strings.CutPrefix(title[1], "wrong: "); ok {
			e.wrong = append(e.wrong, wrongProgram{fault, strings.TrimRight(sections[i+1], "\n") + "\n"})
		} else if filePattern.MatchString(title[1]) && title[1] != "main.go" && e.supplied[title[1]] == "" {
			e.supplied[title[1]] = goFile(sections[i+1])
		} else {
			return nil, fmt.Errorf(`the section %q must be a new Go file's name, or begin with "wrong: "`, title[1])
		}
	}
	return e, e.validate()
}

func (e *exercise) parseHead(head string) error {
	for paragraph := range strings.SplitSeq(head, "\n\n") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(paragraph), ": "); key {
		case "":
		case "about":
			e.about = value
		case "chapter":
			e.chapter = value
		case "kind":
			e.kind = value
		case "check":
			e.check, e.subject, _ = strings.Cut(value, " ")
		case "hint":
			e.hints = append(e.hints, value)
		case "why":
			e.why = value
		default:
			return fmt.Errorf("a paragraph begins with %.30q, and not with about, chapter, kind, check, hint or why, and a colon", key)
		}
	}
	return nil
}

// goFile returns a section as a file that stays out of go test ./...
func goFile(section string) string {
	return ignoreTag + strings.TrimPrefix(strings.Trim(section, "\n"), ignoreTag) + "\n"
}

func (e *exercise) validate() error {
	checks := 0
	for _, has := range []bool{e.check != "", e.supplied[testName] != "", e.kind == "test"} {
		if has {
			checks++
		}
	}
	switch {
	case !namePattern.MatchString(e.name):
		return errors.New("name it with small letters, digits and _, as in 50_bank.txt")
	case e.about == "" || strings.Contains(e.about, "\n"):
		return errors.New(`it needs a paragraph "about: " of one line, with an empty line after it`)
	case !slices.Contains(kinds, e.kind):
		return fmt.Errorf(`it needs a paragraph "kind: " with one of %s, after an empty line`, strings.Join(kinds, ", "))
	case !slices.Contains(chapters, e.chapter):
		return fmt.Errorf("its chapter must be one of %s", strings.Join(chapters, ", "))
	case checks != 1:
		return errors.New(`it needs just one of a section "-- check_test.go --", a paragraph "check: ", and "kind: test"`)
	case (e.kind == "test") != (e.wrong != nil):
		return errors.New(`"kind: test" needs sections "-- wrong: WHAT IT DOES --", and no other kind has them`)
	}
	if e.kind != "test" {
		return nil
	}
	_, err := e.allPrograms()
	return err
}

// withoutSolution returns e's text file as students get it.
func (e *exercise) withoutSolution() string {
	var text strings.Builder
	fmt.Fprintf(&text, "about: %s\n\nchapter: %s\n\nkind: %s\n", e.about, e.chapter, e.kind)
	if e.check != "" {
		fmt.Fprintf(&text, "\ncheck: %s %s\n", e.check, e.subject)
	}
	for _, hint := range e.hints {
		fmt.Fprintf(&text, "\nhint: %s\n", hint)
	}
	fmt.Fprintf(&text, "---\n%s", e.starter())
	for _, name := range slices.Sorted(maps.Keys(e.supplied)) {
		fmt.Fprintf(&text, "-- %s --\n%s", name, e.supplied[name])
	}
	for _, w := range e.wrong {
		fmt.Fprintf(&text, "-- wrong: %s --\n%s", w.fault, w.diff)
	}
	return text.String()
}
