package web

import (
	"context"
	"fmt"
	"time"
)

// The limits, as docs/crawling.md states them.
const (
	maxBody       = 32 << 20 // after decompression
	maxHeader     = 1 << 20
	maxRobots     = 500 << 10
	maxCookies    = 180 // from one host
	maxRedirects  = 20
	maxVisits     = 3 // to one URL in a chain of redirects; cookies make more than one useful
	maxRetryAfter = time.Minute
	maxCrawlDelay = 5 * time.Minute
)

var (
	errBodyLimit = permanent{fmt.Errorf("the page is larger than the limit of %d MiB", maxBody>>20)}
)

// withTimeout returns the context for one attempt.
func (c *Client) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if c.opts.Timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, c.opts.Timeout, timeoutError(c.opts.Timeout))
}
