package course

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"example.com/spiderlab/fakeserver/site"
	"example.com/spiderlab/internal/proc"
	"example.com/spiderlab/kit/timeline"
)

// A Crawl is one run of a lesson.
type Crawl struct {
	timeline.Summary
	Usage proc.Usage    `json:"-"`
	Run   *timeline.Run `json:"-"` // only from Record
}

// Time is that of the crawl alone, without the start of the program.
func (c Crawl) Time() time.Duration { return time.Duration(c.Elapsed) }

// Crawl runs the lesson with the flags in cmd.Args. One whose goroutines all
// wait for each other is given up after 5 s, not after the usual minute.
func (l Lesson) Crawl(ctx context.Context, cmd proc.Command) (Crawl, error) {
	if l.Err != nil {
		return Crawl{}, l.Err
	}
	cmd.Args = append([]string{l.Path, "-json", "-max-pages", strconv.Itoa(math.MaxInt32), "-max-stall", "5s"}, cmd.Args...)
	output, usage, err := cmd.Run(ctx)
	crawl := Crawl{Usage: usage}
	// A student's lesson may print lines of its own, even half of one.
	start := strings.LastIndex(output, `{"lesson":`)
	if start < 0 || json.NewDecoder(strings.NewReader(output[start:])).Decode(&crawl) != nil {
		return Crawl{}, cmp.Or(err, errors.New("printed no summary\nDoes its main function call lesson.Main?"))
	}
	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case exited && crawl.Stopped != "":
		_, stderr, _ := strings.Cut(err.Error(), "\n") // the first line is the exit status
		return crawl, fmt.Errorf("%s\n%s", crawl.Stopped, stderr)
	case exited && crawl.Duplicates > 0:
		return crawl, nil // it finished, and its summary says what is wrong
	}
	return crawl, err
}

// Record is like Crawl, but also returns the timeline. A lesson that fails may
// still have left one.
func (l Lesson) Record(ctx context.Context, cmd proc.Command) (Crawl, error) {
	file, err := os.CreateTemp("", "spiderlab-*.json")
	if err != nil {
		return Crawl{}, err
	}
	file.Close()
	defer os.Remove(file.Name())

	cmd.Args = append([]string{"-timeline", file.Name()}, cmd.Args...)
	crawl, err := l.Crawl(ctx, cmd)
	text, _ := os.ReadFile(file.Name())
	if json.Unmarshal(text, &crawl.Run) != nil && err == nil {
		err = errors.New("wrote no timeline")
	}
	return crawl, err
}

// Flags returns the flags that give a lesson that site and so many workers.
func Flags(o site.Options, workers int) []string {
	flags := []string{"-site", o.Name, "-seed", strconv.Itoa(o.Seed), "-workers", strconv.Itoa(workers)}
	if o.Pages > 0 {
		flags = append(flags, "-pages", strconv.Itoa(o.Pages))
	}
	if o.Latency != site.OwnLatency {
		flags = append(flags, "-latency", o.Latency.String())
	}
	return flags
}
