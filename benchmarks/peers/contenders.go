package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/spiderlab/benchmarks/internal/report"
	"example.com/spiderlab/internal/proc"
	"example.com/spiderlab/tools/course"
)

//go:embed scripts/*.py scripts/*.cjs
var scripts embed.FS

// A role is the part that a contender plays in the comparison.
type role string

const (
	lesson    role = "lesson"
	rival     role = "rival"
	yardstick role = "yardstick" // it reads no titles and saves nothing
)

// A contender is a program that does one job.
type contender struct {
	name    string
	role    role
	job     job
	command func(url, out string) proc.Command
	err     error  // why it could not be built
	install string // how to get it
	caveat  string // how its job differs from the others'
}

var (
	peerNames  = []string{"colly", "aiohttp", "spider-rs", "scrapy", "wget2"}
	lessonName = regexp.MustCompile(`^\d\d(_.+)?$`)
)

// contenders returns those that were asked for and passed a trial, and a note
// for each of the others.
func (o *options) contenders(ctx context.Context, tmp string, tracks []*track) (ready []contender, notes []string, err error) {
	if err := os.CopyFS(tmp, scripts); err != nil {
		return nil, nil, err
	}
	for _, j := range []job{crawling, scraping, extracting} {
		if !slices.ContainsFunc(tracks, func(t *track) bool { return t.job == j }) {
			continue
		}
		lessons, err := o.lessons(ctx, tmp, j)
		if err != nil {
			return nil, nil, err
		}
		for _, c := range append(lessons, o.peers(ctx, tmp, j)...) {
			report.Progress("Trying " + c.name + "...")
			if err := c.try(ctx, tmp); err != nil {
				notes = append(notes, strings.TrimSpace(fmt.Sprintf("%s is left out: %s. %s", c.name, briefError(err), c.install)))
			} else {
				ready = append(ready, c)
			}
		}
	}
	return ready, slices.Compact(slices.Sorted(slices.Values(notes))), nil
}

// wants reports whether -only names the contender or, without -only, byDefault.
func (o *options) wants(name string, byDefault bool) bool {
	number, _, _ := strings.Cut(name, "_")
	return slices.Contains(o.only, strings.ToLower(name)) || slices.Contains(o.only, number) || len(o.only) == 0 && byDefault
}

func (o *options) lessons(ctx context.Context, tmp string, j job) (found []contender, err error) {
	add := func(name, path string, err error) {
		found = append(found, contender{name: name, role: lesson, job: j, err: err, command: func(url, out string) proc.Command {
			return proc.Command{Args: []string{path, "-url", url, "-workers", strconv.Itoa(o.workers), "-out", out}}
		}})
	}
	if j != crawling {
		name, folder := "08_engine/films", "08_engine/films"
		if j == extracting {
			name, folder = "08_engine", "benchmarks/peers/engine_signatures"
		}
		if o.wants(name, true) {
			path, err := buildInCourse(ctx, tmp, ".", folder)
			add(name, path, err)
		}
		return found, nil
	}
	if len(o.only) > 0 && !slices.ContainsFunc(o.only, lessonName.MatchString) {
		return nil, nil
	}
	lessons, err := course.Find(ctx, tmp, func(name string) bool { return o.wants(name, "03" <= name && name < "07") })
	for _, l := range lessons {
		add(l.Name, l.Path, l.Err)
	}
	return found, err
}

func (o *options) peers(ctx context.Context, tmp string, j job) []contender {
	// Each program of ours takes URL WORKERS OUT.
	program := func(args ...string) func(url, out string) proc.Command {
		return func(url, out string) proc.Command {
			return proc.Command{Args: slices.Concat(args, []string{url, strconv.Itoa(o.workers), out})}
		}
	}
	script := func(name string) string { return filepath.Join(tmp, "scripts", name) }
	python, suffix := o.findPython(ctx), map[job]string{crawling: "_crawl", scraping: "_films", extracting: "_signatures"}[j]

	colly := contender{name: "colly", role: rival, job: j}
	if o.wants(colly.name, true) {
		path, err := buildInCourse(ctx, tmp, "benchmarks/peers/colly", "colly"+suffix)
		colly.command, colly.err = program(path), err
	}
	all := []contender{
		colly,
		{
			name: "aiohttp", role: rival, job: crawling, command: program(python, script("aiohttp_crawl.py")),
			install: "To get it: pip install aiohttp lxml uvloop. -python chooses the Python.",
		},
		{
			name: "spider-rs", role: rival, job: crawling, command: program("node", script("spider_crawl.cjs")),
			caveat: "sets its own number of workers",
			install: "To get it: npm install @spider-rs/spider-rs and its package for your system, such as " +
				"@spider-rs/spider-rs-linux-x64-gnu, here or where NODE_PATH points.",
		},
		{
			name: "scrapy", role: rival, job: j, command: program(python, script("scrapy"+suffix+".py")),
			install: "To get it: pip install scrapy uvloop. -python chooses the Python.",
		},
		{
			name: "wget2", role: yardstick, job: crawling, install: "To get it: install your system's package wget2.",
			caveat: "reads no titles, so it is no rival",
			command: func(url, _ string) proc.Command {
				return proc.Command{Dir: tmp, Args: []string{
					"wget2", "--no-config", "--no-netrc", "--no-hsts", "--no-hpkp", "--no-ocsp", "--no-proxy", "--no-robots", "--quiet",
					"--recursive", "--level=0", "--max-threads=" + strconv.Itoa(o.workers), "--delete-after",
					"--ignore-tags=link,script,img,form,object,embed,source,video,audio", url,
				}}
			},
		},
	}
	return slices.DeleteFunc(all, func(c contender) bool {
		return c.job != j || !o.wants(c.name, true) || j == extracting && c.name != colly.name
	})
}

// findPython returns -python, or else the first Python on the PATH that runs.
func (o *options) findPython(ctx context.Context) string {
	if o.python != "" {
		return o.python
	}
	// Ask where it is, so that the start of a version manager's shim is not timed.
	for _, name := range []string{"python3", "python"} {
		path, _, err := proc.Command{Args: []string{name, "-c", "import sys; print(sys.executable)"}, Limit: time.Minute}.Run(ctx)
		if err == nil {
			return strings.TrimSpace(path)
		}
	}
	return "python3"
}

// buildInCourse builds a folder of a module inside the course.
func buildInCourse(ctx context.Context, tmp, module, folder string) (program string, err error) {
	root := course.Root()
	if root == "" {
		return "", errors.New("it is built from source, so run this inside a copy of the course")
	}
	return course.Program(tmp, filepath.Base(folder)), course.Build(ctx, filepath.Join(root, module), tmp, "./"+folder)
}

var errorLine = regexp.MustCompile(`(?m)^\w*Error: .*`)

// briefError picks the cause out of what a program printed: the line that names a
// Python or Node error, or else its last.
func briefError(err error) string {
	text := err.Error()
	if lines := errorLine.FindAllString(text, -1); len(lines) > 0 {
		text = lines[len(lines)-1]
	} else if missing, ok := errors.AsType[*exec.Error](err); ok {
		text = missing.Name + " is not on the PATH"
	}
	return strings.TrimRight(report.FirstLine(text[strings.LastIndex(text, "\n")+1:]), ".")
}
