// Package course finds the lessons, builds them and runs them as programs.
package course

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"example.com/spiderlab/internal/proc"
)

// A Lesson is the program of one numbered folder.
type Lesson struct {
	Name string // the folder's
	Path string // the program's
	Err  error  // why it can't run
}

// Core reports whether a lesson runs by default. Those that go further need
// libraries that a student should not have to download for the first table.
func Core(name string) bool {
	return !slices.Contains([]string{"07_futures", "08_engine", "09_distributed"}, name)
}

var (
	numbered = regexp.MustCompile(`^\d\d_.`)
	module   = strings.TrimSuffix(reflect.TypeFor[Lesson]().PkgPath(), "/tools/course")
	exe      = map[string]string{"windows": ".exe"}[runtime.GOOS]
)

// Find returns the wanted lessons, in order. Inside a copy of the course it
// builds them into tmp; elsewhere it takes those installed beside this program.
func Find(ctx context.Context, tmp string, wanted func(name string) bool) ([]Lesson, error) {
	if root := Root(); root != "" {
		if _, err := exec.LookPath("go"); err == nil {
			return build(ctx, root, tmp, wanted)
		}
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return installed(filepath.Dir(self), wanted)
}

// Root returns the copy of the course that holds the working directory, or "".
func Root() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "kit", "lesson")); err == nil {
			return dir
		}
	}
	return ""
}

func build(ctx context.Context, root, tmp string, wanted func(string) bool) ([]Lesson, error) {
	entries, err := os.ReadDir(root)
	if err != nil {
		return nil, err
	}
	var lessons []Lesson
	var packages []string
	for _, entry := range entries {
		if name := entry.Name(); numbered.MatchString(name) && wanted(name) && holdsGo(filepath.Join(root, name)) {
			lessons = append(lessons, Lesson{Name: name, Path: Program(tmp, name)})
			packages = append(packages, "./"+name)
		}
	}
	if len(lessons) == 0 {
		return nil, fmt.Errorf("found no lessons in %s", root)
	}
	if Build(ctx, root, tmp, packages...) != nil {
		// One bad import stops the whole command, so find out whose it was.
		for i, lesson := range lessons {
			if _, err := os.Stat(lesson.Path); err != nil {
				lessons[i].Err = Build(ctx, root, tmp, packages[i])
			}
		}
	}
	return lessons, ctx.Err()
}

func holdsGo(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" })
}

// Build compiles packages of the module in dir into tmp. It leaves out the
// debugging tables, which take much of the linker's time.
func Build(ctx context.Context, dir, tmp string, packages ...string) error {
	args := append([]string{"go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", tmp}, packages...)
	_, _, err := proc.Command{Args: args, Dir: dir, Env: []string{"GOTMPDIR=" + tmp}}.Run(ctx)
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		_, stderr, _ := strings.Cut(err.Error(), "\n") // the first line is the exit status
		return fmt.Errorf("does not compile\n%s", stderr)
	}
	return err
}

// Program returns the file that [Build] makes of the folder with that name.
func Program(tmp, name string) string { return filepath.Join(tmp, name+exe) }

// installed returns the lessons in dir. Such a folder holds other programs too,
// so it takes only those that were built with the course's module.
func installed(dir string, wanted func(string) bool) ([]Lesson, error) {
	entries, _ := os.ReadDir(dir)
	var lessons []Lesson
	for _, entry := range entries {
		name, path := strings.TrimSuffix(entry.Name(), exe), filepath.Join(dir, entry.Name())
		if !numbered.MatchString(name) || !wanted(name) {
			continue
		}
		info, err := buildinfo.ReadFile(path)
		if err == nil && slices.ContainsFunc(append(info.Deps, &info.Main), func(m *debug.Module) bool { return m.Path == module }) {
			lessons = append(lessons, Lesson{Name: name, Path: path})
		}
	}
	if len(lessons) == 0 {
		return nil, fmt.Errorf("found no lessons in %s\n"+
			"Run this inside a copy of the course, with go on the PATH, or install the\n"+
			"lessons beside it: go install ./... in that copy does so", dir)
	}
	return lessons, nil
}
