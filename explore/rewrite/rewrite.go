// Package rewrite edits a package's source so that package sched can control it.
//
// The edits live in an overlay for the go command: no file on disk changes.
// They keep every line at its number. In outline,
//
//	func worker(tasks chan string) {
//		for url := range tasks {
//			visit(url)
//
// becomes
//
//	func worker(tasks chan string) { g := sched.Enter(); defer g.Leave()
//		for c := tasks; g.Stop(1); { url, ok := <-c; if !ok { break }
//			g.Stop(2); visit(url)
//
// Start with file.go and statements.go.
package rewrite

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"example.com/spiderlab/explore/sched"
)

const (
	schedPath      = "example.com/spiderlab/explore/sched"
	lessontestPath = "example.com/spiderlab/kit/lessontest"
	checkPath      = "example.com/spiderlab/exercises/internal/check"
)

// A Result is a package that is ready to be built for exploring.
type Result struct {
	Overlay map[string]string   // the text of each file that is changed or added
	Lines   map[string][]string // of each changed file, as it was
	Sites   []Site              // by number, from 1
	Tests   []Test
	Sched   string // the import path under which package sched is built
}

// A Site is a place where a goroutine may stop.
type Site struct {
	File  string
	Line  int
	Waits string // what a goroutine that is blocked here is doing
	Write bool   // it lies between the read and the write of an update, such as n++
	Cases []int  // for a select, the line of each case but the default
}

// A Test is one of the package's test functions.
type Test struct {
	Name     string
	Lesson   bool // it uses the course's checks, which choose their own schedules
	Timeless bool // it names nothing of package time
}

// Rewrite rewrites the packages. In a lesson, the tests that do not use the
// course's checks are explored only if all is set.
func (p *Packages) Rewrite(all bool) *Result {
	r := &Result{Overlay: map[string]string{}, Lines: map[string][]string{}, Sites: make([]Site, 1), Sched: schedPath}
	if !p.hasSched {
		r.addSched(p.module)
	}
	code := analyse(p.own)
	r.Tests = code.tests()
	native := map[string]bool{}
	isLesson := slices.ContainsFunc(r.Tests, func(t Test) bool { return t.Lesson })
	for _, test := range r.Tests {
		native[test.Name] = test.Lesson || isLesson && !all
	}
	resets := code.resets(native)
	for _, pkg := range p.own {
		shared := sharedVariables(pkg)
		for _, source := range pkg.files {
			f := &file{Result: r, source: source, pkg: pkg, code: code, shared: shared, native: native}
			r.Overlay[source.name], r.Lines[source.name] = f.rewrite(resets), strings.Split(source.text, "\n")
		}
	}
	return r
}

// addSched puts a copy of package sched into a module that cannot import it.
func (r *Result) addSched(m *module) {
	const folder = "spiderlab_explore/sched"
	r.Sched = m.Path + "/" + folder
	_ = fs.WalkDir(sched.Source, ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() || name == "source.go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		raw, _ := sched.Source.ReadFile(name) // embedded, so it is there
		text := strings.ReplaceAll(string(raw), schedPath, r.Sched)
		// The constraint gives the file its own version of Go, whatever the module's is.
		if rest, ok := strings.CutPrefix(text, "//go:build "); ok {
			text = "//go:build go1.26 && " + rest
		} else {
			text = "//go:build go1.26\n\n" + text
		}
		r.Overlay[filepath.Join(m.Dir, folder, name)] = text
		return nil
	})
}
