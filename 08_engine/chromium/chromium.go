// Package chromium is an example of a middleware. It runs a page's JavaScript in
// the Chromium or Chrome that is installed, so that a callback sees the result.
//
// The browser loads whatever the page asks for, from any host. It knows nothing
// of the spider's robots.txt, limits, filters, proxies, headers or cookies.
package chromium

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/spiderlab/08_engine/engine"
)

// Options configure the browser. The zero value is ready to use.
type Options struct {
	Program string        // "" means the first of the usual ones that is installed
	Flags   []string      // further flags for it
	AtOnce  int           // browsers; 0 is 2
	Timeout time.Duration // for each page; 0 is 30s
}

var programs = []string{
	"chromium", "chromium-browser", "google-chrome", "chrome",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	`C:\Program Files\Google\Chrome\Application\chrome.exe`,
}

// Render returns a middleware that renders the GET requests which chosen passes.
// The client fetches each page first, so robots.txt, redirects and errors are
// dealt with as for any other.
func Render(chosen engine.Filter, o Options) (engine.Middleware, error) {
	candidates := programs
	if o.Program != "" {
		candidates = []string{o.Program}
	}
	found := slices.IndexFunc(candidates, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	if found < 0 {
		return nil, fmt.Errorf("found no browser: install Chromium or Chrome, or name its program (tried %s)", strings.Join(candidates, ", "))
	}
	if o.AtOnce < 0 || o.Timeout < 0 {
		return nil, errors.New("the browser's AtOnce or Timeout is negative")
	}
	o.Program, o.Timeout = candidates[found], cmp.Or(o.Timeout, 30*time.Second)
	browsers := semaphore.NewWeighted(int64(cmp.Or(o.AtOnce, 2)))

	return func(ctx context.Context, req engine.Request, next engine.Download) engine.Outcome {
		out := next(ctx, req)
		r, isGet := out.Response, cmp.Or(req.Method, http.MethodGet) == http.MethodGet
		if r == nil || r.Err != nil || r.Status != http.StatusOK || r.MediaType() != "text/html" || !isGet || !chosen(req) {
			return out
		}
		if r.Err = browsers.Acquire(ctx, 1); r.Err != nil {
			return out
		}
		defer browsers.Release(1)
		r.Body, r.Err = o.render(ctx, r.URL, cmp.Or(req.Header.Get("User-Agent"), "spiderlab"))
		r.Header.Set("Content-Type", "text/html; charset=utf-8")
		return out
	}, nil
}

// render returns a page's markup after its scripts have run.
func (o Options) render(ctx context.Context, url, userAgent string) ([]byte, error) {
	profile, err := os.MkdirTemp("", "browser")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(profile)

	ctx, cancel := context.WithTimeoutCause(ctx, o.Timeout, fmt.Errorf("timeout after %v", o.Timeout))
	defer cancel()
	cmd := exec.CommandContext(ctx, o.Program, slices.Concat(o.Flags, []string{
		"--headless", "--user-data-dir=" + profile, "--user-agent=" + userAgent, "--disable-background-networking",
		"--virtual-time-budget=5000", // run 5 s of the page's timers at once, and wait for its requests
		"--dump-dom", url,
	})...)
	var markup, log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &markup, &log
	cmd.Env = append(os.Environ(), "TMPDIR="+profile) // a browser that is killed leaves files there
	cmd.WaitDelay = time.Second
	killAllOnCancel(cmd)

	err = cmd.Run()
	if ctx.Err() != nil {
		return nil, fmt.Errorf("the browser: %w", context.Cause(ctx))
	}
	if err != nil || markup.Len() == 0 {
		lines := strings.Split(strings.TrimSpace(log.String()), "\n")
		return nil, fmt.Errorf("the browser gave no page (%v): %s", cmd.ProcessState, lines[len(lines)-1])
	}
	return markup.Bytes(), nil
}
