package lesson

import (
	"math"

	"example.com/spiderlab/kit/web"
)

// A Part is a job's share of a crawl that other processes, or earlier runs,
// work on too. Only one goroutine at a time may set its fields or call Import.
type Part struct {
	// What the lesson needs to know.
	SiteFlags string      // the flags that chose a built-in site, whose port differs in every run; else empty
	MaxPages  int         // for the whole crawl
	Client    *web.Client // the job's own, for asking what robots.txt allows

	// What the lesson must set, for the summary, before its crawl returns.
	Barred  int  // URLs that it left out because of robots.txt
	Limited bool // whether MaxPages left any URL unfetched

	job                      *Job
	imported, importedFailed int
}

// Join makes j a part of a larger crawl. Call it once, before any step. From
// then on:
//
//   - Requests use jar for cookies and limiter for their turn at a host, where
//     those are not nil, so that the lesson can share both with other processes.
//   - The job no longer keeps to -max-pages. The lesson must.
//   - The program never gives up on a stall, since the lesson may be waiting for
//     another process. The lesson must set its own deadlines.
func (j *Job) Join(jar web.Jar, limiter web.Limiter) *Part {
	j.joining.Lock()
	defer j.joining.Unlock()
	options := j.config.Web
	options.Jar, options.Limiter = jar, limiter
	j.client = web.NewClient(options)
	j.part = &Part{SiteFlags: j.config.siteFlags, MaxPages: j.config.MaxPages, Client: j.client, job: j}
	j.config.MaxPages = math.MaxInt
	return j.part
}

// StartURLs returns the start URL and those that it redirected to. This process
// must have fetched it.
func (p *Part) StartURLs() []string { return *p.job.startURLs.Load() }

// Import writes the record of a page that another process or run fetched. It
// stays out of the timeline, and has its own count in the summary.
func (p *Part) Import(page web.Page) error {
	p.imported++
	if page.Err != nil {
		p.importedFailed++
	}
	if save := p.job.config.saveQuietly; save != nil {
		return save(page)
	}
	return p.job.config.Save(page)
}
