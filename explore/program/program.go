// Package program builds a package's tests for exploring, and runs them.
package program

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/spiderlab/explore/rewrite"
)

// A Program is a package with its tests, rewritten. Close it after use.
type Program struct {
	Dir   string
	Sites []rewrite.Site

	scratch  string
	original map[string]string // the overlay before the rewrite
	code     *rewrite.Result
	tests    []string
	subtests string // the rest of the -run pattern, from its first slash
}

// ErrNoRace says that this machine has no race detector.
var ErrNoRace = errors.New(`the race detector needs a 64-bit system and, except on macOS, cgo: install gcc (on Windows, mingw-w64), ` +
	`and see that "go env CGO_ENABLED" prints 1`)

var (
	ignorePattern = regexp.MustCompile(`(?m)^//go:build ignore\s*?$`)
	noRacePattern = regexp.MustCompile(`-race requires cgo|-race is not supported|C compiler .* not found|# runtime/(cgo|race)`)
)

// Load reads the package in dir. Files, by name, take the place of those in dir;
// an empty one is left out. As for go test, run picks the tests; "" is all.
func Load(ctx context.Context, dir string, files map[string]string, run string) (_ *Program, err error) {
	p := &Program{}
	if p.Dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if p.original, err = overlayFor(p.Dir, files); err != nil {
		return nil, err
	}
	if p.scratch, err = os.MkdirTemp("", "spiderlab"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	listing, err := p.goTool(ctx, p.original, rewrite.ListArgs...)
	if err != nil {
		return nil, err
	}
	packages, err := rewrite.Load(p.Dir, listing, p.original)
	if err != nil {
		return nil, err
	}
	p.code = packages.Rewrite(run != "")
	p.Sites = p.code.Sites
	return p, p.pickTests(run)
}

// overlayFor returns files under their full names. A folder in which every file
// says "go:build ignore", as an exercise's does, gets them without that line.
func overlayFor(dir string, files map[string]string) (map[string]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	given, all := map[string]string{}, map[string]string{}
	for _, entry := range entries {
		if name := filepath.Join(dir, entry.Name()); strings.HasSuffix(name, ".go") && entry.Name()[0] != '.' {
			text, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			all[name] = string(text)
		}
	}
	for name, text := range files {
		given[filepath.Join(dir, name)] = text
	}
	maps.Copy(all, given)
	for name, text := range all {
		if strings.HasSuffix(name, "_test.go") && text != "" && !ignorePattern.MatchString(text) {
			return given, nil
		}
		all[name] = ignorePattern.ReplaceAllString(text, "")
	}
	return all, nil
}

func (p *Program) pickTests(run string) error {
	top, rest, hasSubtests := strings.Cut(run, "/")
	if hasSubtests {
		p.subtests = "/" + rest
	}
	pattern, err := regexp.Compile(top)
	if err != nil {
		return fmt.Errorf("-run: %w", err)
	}
	for _, test := range p.code.Tests {
		if !pattern.MatchString(test.Name) {
			continue
		}
		if test.Name == "TestCrawl" { // a lesson's main test
			p.tests = slices.Insert(p.tests, 0, test.Name)
		} else {
			p.tests = append(p.tests, test.Name)
		}
	}
	switch {
	case p.tests != nil:
		return nil
	case p.code.Tests != nil:
		return fmt.Errorf("no test matches -run %q", run)
	}
	return rewrite.ErrNoTests
}

// Close removes the program's files.
func (p *Program) Close() { _ = os.RemoveAll(p.scratch) }

// Source returns the lines of a rewritten file, as the student wrote them.
func (p *Program) Source(file string) []string { return p.code.Lines[file] }

// Build compiles the program, with or without the race detector.
func (p *Program) Build(ctx context.Context, race bool) (*Binary, error) {
	b := &Binary{Program: p, race: race, file: filepath.Join(p.scratch, fmt.Sprint("race-", race, ".exe"))}
	args := []string{"test", "-c", "-o", b.file, "-vet=off", "-cover=false", "-ldflags=-s -w", fmt.Sprint("-race=", race)}
	if race {
		args = append(args, "-gcflags="+p.code.Sched+"/...=-race=false -l")
	}
	overlay := maps.Clone(p.original)
	maps.Copy(overlay, p.code.Overlay)
	switch _, err := p.goTool(ctx, overlay, args...); {
	case err == nil:
		return b, nil
	case race && noRacePattern.MatchString(err.Error()):
		return nil, ErrNoRace
	default:
		return nil, fmt.Errorf("it builds as written, but not once it is rewritten. Does it hand a type of package sync to another module?\n%w", err)
	}
}

// Vet returns what go vet says of the code as written.
func (p *Program) Vet(ctx context.Context) string {
	if _, err := p.goTool(ctx, p.original, "vet"); err != nil {
		return err.Error()
	}
	return ""
}

// goTool runs a go command on the package, as if it had the files in overlay.
func (p *Program) goTool(ctx context.Context, overlay map[string]string, args ...string) (string, error) {
	dir, err := os.MkdirTemp(p.scratch, "overlay")
	if err != nil {
		return "", err
	}
	replace := map[string]string{}
	for i, name := range slices.Sorted(maps.Keys(overlay)) {
		if replace[name] = ""; overlay[name] != "" {
			replace[name] = filepath.Join(dir, fmt.Sprint(i, "~", filepath.Base(name)))
			if err := os.WriteFile(replace[name], []byte(overlay[name]), 0o666); err != nil {
				return "", err
			}
		}
	}
	list := filepath.Join(dir, "overlay.json")
	if err := writeJSON(list, map[string]map[string]string{"Replace": replace}); err != nil {
		return "", err
	}

	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, "go", slices.Concat(args, []string{"-trimpath=false", "-overlay", list, "."})...)
	cmd.Dir, cmd.Stderr = p.Dir, &complaints
	output, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = cmp.Or(ctx.Err(), errors.New(strings.TrimSpace(complaints.String())))
	}
	return string(output), err
}

func writeJSON[T any](file string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o666)
}
