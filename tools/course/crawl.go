package course

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"slices"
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

// Crawl runs the lesson with the flags in cmd.Args.
func (l Lesson) Crawl(ctx context.Context, cmd proc.Command) (Crawl, error) {
	if l.Err != nil {
		return Crawl{}, l.Err
	}
	cmd.Args = append([]string{l.Path, "-json", "-max-pages", strconv.Itoa(math.MaxInt32)}, cmd.Args...)
	output, usage, err := cmd.Run(ctx)
	if err != nil {
		return Crawl{}, err
	}
	// A student's lesson may print lines of its own, even half of one.
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		crawl := Crawl{Usage: usage}
		if i := strings.Index(line, `{"lesson":`); i >= 0 && json.Unmarshal([]byte(line[i:]), &crawl) == nil {
			return crawl, nil
		}
	}
	return Crawl{}, errors.New("printed no summary\nDoes its main function call lesson.Main?")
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
