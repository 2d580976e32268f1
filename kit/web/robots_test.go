package web

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const barPrivate = "User-agent: spiderlab\nDisallow: /private\n"

func TestRobotsIsFetchedOnceForEachOrigin(t *testing.T) {
	c, server := inMemory(Options{Polite: true}, withRobots(barPrivate, takes(0)))
	for _, r := range getAtOnce(t, c, "http://h.test/private/a", 8) {
		require.EqualError(t, r.Err, `barred by robots.txt: Disallow "/private"`)
	}
	require.NoError(t, c.Allowed(t.Context(), "http://h.test/"))
	require.ErrorIs(t, c.Allowed(t.Context(), "https://h.test/x/../private"), ErrBarred)
	assert.Equal(t, []string{"http://h.test/robots.txt", "https://h.test/robots.txt"}, server.asked())
	assert.Zero(t, c.Stats())
}

func TestRobotsIsIgnoredUnlessPolite(t *testing.T) {
	c, server := inMemory(Options{}, withRobots(barPrivate, takes(0)))
	require.NoError(t, get(t, c, "http://h.test/private").Err)
	assert.Len(t, server.asked(), 1)
}

func TestRobotsStatus(t *testing.T) {
	for status, barred := range map[int]bool{200: true, 302: false, 401: false, 404: false, 429: true, 500: true} {
		c, _ := inMemory(Options{Polite: true}, func(w http.ResponseWriter, _ *http.Request) { answer(w, status, barPrivate) })
		assert.Equal(t, barred, c.Allowed(t.Context(), "http://h.test/private") != nil, status)
	}
}

func TestRobotsRedirects(t *testing.T) {
	for target, barred := range map[string]bool{"//other.test/robots.txt": true, "/robots.txt": false} {
		c, _ := inMemory(Options{Polite: true}, func(w http.ResponseWriter, req *http.Request) {
			if req.Host == "h.test" {
				answer(w, 301, "", "Location", target)
			} else {
				answer(w, 200, barPrivate)
			}
		})
		assert.Equal(t, barred, c.Allowed(t.Context(), "http://h.test/private") != nil, target)
	}
}

func TestRobotsLimits(t *testing.T) {
	// The limit falls just after the slash of the last rule.
	const head, tail = "User-agent: *\n#", "\nDisallow: /private\nDisallow: /"
	file := head + strings.Repeat("x", maxRobots-len(head+tail)) + tail + "cut\n"
	c, _ := inMemory(Options{Polite: true}, withRobots(file, takes(0)))
	require.ErrorIs(t, c.Allowed(t.Context(), "http://h.test/private"), ErrBarred)
	require.NoError(t, c.Allowed(t.Context(), "http://h.test/cut"))

	c, _ = inMemory(Options{Polite: true}, withRobots("User-agent: *\nCrawl-delay: 86400", takes(0)))
	assert.ErrorContains(t, c.Allowed(t.Context(), "http://h.test/"), "Crawl-delay of 24h0m0s is more than the limit")
}

func TestRobotsOverTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		status, file := 503, ""
		c, _ := inMemory(Options{Polite: true}, func(w http.ResponseWriter, _ *http.Request) { answer(w, status, file) })
		allowed := func() error { return c.Allowed(t.Context(), "http://h.test/private") }
		require.NotErrorIs(t, allowed(), ErrBarred, "a page that could not be asked for has failed")
		require.ErrorContains(t, allowed(), "503 Service Unavailable")

		status = 200
		time.Sleep(robotsFailureLife)
		require.NoError(t, allowed())

		status = 503
		time.Sleep(robotsLife)
		require.NoError(t, allowed(), "the old copy stands in")

		status, file = 200, barPrivate
		time.Sleep(robotsFailureLife)
		require.ErrorIs(t, allowed(), ErrBarred)
	})
}

func TestOneCallersCancelDoesNotBarTheSite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := inMemory(Options{Polite: true}, takes(time.Second))
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		require.Equal(t, context.DeadlineExceeded, c.Allowed(ctx, "http://h.test/"))
		require.NoError(t, c.Allowed(t.Context(), "http://h.test/"))
	})
}
