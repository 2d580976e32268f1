package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/spiderlab/internal/cli"
	"example.com/spiderlab/internal/proc"
)

// A course is a copy of the course, and what the command line asks of it.
type course struct {
	out, notes        io.Writer     // for results, and for progress
	private, feedback string        // folders, or empty
	limit             time.Duration // the processor time for one run of an exercise; 0 is none
	marking           bool

	root  string // found by open
	tools string // a digest of all that decides a verdict, besides the student's file
}

func (c *course) printf(format string, args ...any) { fmt.Fprintf(c.out, format, args...) }

func (c *course) notef(format string, args ...any) {
	if c.notes != nil {
		fmt.Fprintln(c.notes, cli.Plain(fmt.Sprintf(format, args...)))
	}
}

// open finds the course, in the working directory or above it.
func (c *course) open() error {
	if c.root != "" {
		return nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "exercises", "internal", "check")); err == nil {
			c.root = dir
			return nil
		}
	}
	return errors.New("this needs your own copy of the course, where the exercises' files are: clone or unpack it, and run this in its folder")
}

func (c *course) folder(e *exercise) string { return filepath.Join(c.root, "exercises", e.name) }
func (c *course) file(e *exercise) string   { return filepath.Join(c.folder(e), "main.go") }

// short returns a path as it is from the course's folder.
func (c *course) short(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, c.root+string(filepath.Separator)))
}

// lessonFolder reports whether name, from here or from the course's folder, is
// a program's folder that is not an exercise's.
func (c *course) lessonFolder(name string) (string, bool) {
	if name == "" {
		return "", false
	}
	name = strings.TrimSuffix(name, "main.go")
	here, _ := filepath.Abs(name)
	for _, dir := range []string{here, filepath.Join(c.root, name)} {
		if _, err := os.Stat(filepath.Join(dir, "main.go")); err == nil && !strings.HasPrefix(c.short(dir)+"/", "exercises/") {
			return dir, true
		}
	}
	return "", false
}

// A state is how far an exercise has come.
type state string

const (
	todo      state = "to do"
	failed    state = "not yet"
	passed    state = "passed"
	unchecked state = "cannot check"
)

// state checks e, unless its verdict is known: a starter always fails, and the
// same file with the same tools always gets the same verdict.
func (c *course) state(ctx context.Context, e *exercise) (state, error) {
	if err := c.open(); err != nil {
		return "", err
	}
	source, err := c.source(e)
	if errors.Is(err, fs.ErrNotExist) || source == e.starter() {
		return todo, nil
	} else if err != nil {
		return "", err
	}
	key, err := c.verdictKey(ctx, e, source)
	if err != nil {
		return "", err
	}
	if known := state(recall(key)); known == passed || known == failed {
		return known, nil
	}
	v, err := c.judge(ctx, target{e, c.folder(e)})
	return v.state, err
}

func (c *course) source(e *exercise) (string, error) {
	text, err := os.ReadFile(c.file(e))
	if err != nil {
		err = fmt.Errorf("%w (reset brings back the starter)", err)
	}
	return unix(text), err
}

func (c *course) verdictKey(ctx context.Context, e *exercise, source string) (string, error) {
	if c.tools == "" {
		env, _, err := proc.Command{Args: []string{"go", "env", "GOVERSION", "GOARCH", "GOFLAGS", "CGO_ENABLED", "CC"}, Dir: c.root}.Run(ctx)
		if err != nil {
			return "", fmt.Errorf("go env: %w", err)
		}
		parts := []string{env}
		for _, pattern := range []string{"go.mod", "kit", "fakeserver", "internal", "explore", "0[789]_*", "exercises/internal", "exercises/*.go"} {
			names, _ := fs.Glob(os.DirFS(c.root), pattern) // the patterns are sound
			for _, name := range names {
				parts = append(parts, fingerprint(filepath.Join(c.root, name)))
			}
		}
		c.tools = digest(parts...)
	}
	return digest(c.tools, e.name, e.starter(), fmt.Sprint(e.folderWith(source), e.wrong)), nil
}

// fingerprint returns a digest of the Go source at or below a path.
func fingerprint(path string) string {
	var parts []string
	path, _ = filepath.EvalSymlinks(path) // WalkDir would not enter a link
	_ = filepath.WalkDir(path, func(name string, _ fs.DirEntry, _ error) error {
		if ext := filepath.Ext(name); ext == ".go" || ext == ".mod" {
			text, _ := os.ReadFile(name) // a file that is gone counts as changed
			parts = append(parts, string(text))
		}
		return nil
	})
	return digest(parts...)
}

func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// recall and remember keep small notes in the user's cache folder, where no
// copy of the course can bring its own. Without one, the runner is only slower.
func recall(key string) string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	value, _ := os.ReadFile(filepath.Join(dir, "spiderlab", key))
	return string(value)
}

func remember(key, value string) {
	if dir, err := os.UserCacheDir(); err == nil && os.MkdirAll(filepath.Join(dir, "spiderlab"), 0o777) == nil {
		_ = os.WriteFile(filepath.Join(dir, "spiderlab", key), []byte(value), 0o666)
	}
}
