package course

import (
	"context"
	"encoding/json"
	"errors"
	"math"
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
	Usage proc.Usage `json:"-"`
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
