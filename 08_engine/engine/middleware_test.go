package engine_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/08_engine/engine"
	"example.com/spiderlab/kit/web"
	"example.com/spiderlab/kit/web/weburl"
)

func TestRetriesWaitBehindOtherWork(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		urls := numbered(a, 5)
		w.links(a+"/", urls[:3]...)
		w.status(urls[0], 503)
		w.links(urls[1], urls[3:]...) // found after the retry is due, yet they go before it
		w.latency = func(string) time.Duration { return time.Second }
		result := w.run(spider{Workers: 1})
		assert.Equal(t, []string{a + "/", urls[0], urls[1], urls[2], urls[3], urls[4], urls[0], urls[0]}, w.urls())
		assert.Equal(t, 2, result.Downloader.Retries)
		assert.Len(t, result.Failures, 1)
		assert.Greater(t, w.gaps()[6], time.Second, "a retry backs off")
	})
}

func TestWhatIsNotRetried(t *testing.T) {
	for _, s := range []spider{{Start: []engine.Request{engine.Post(a, nil)}}, {Retries: new(0)}} {
		test(t, func(t *testing.T, w *world) {
			w.status(a+"/", 500)
			s.SeeFailures, s.Parse = true, func(p *page) error { p.Yield(p.Err.Error()); return nil }
			assert.Empty(t, w.run(s).Failures)
			assert.Len(t, w.hits, 1)
			assert.Equal(t, []string{"500 Internal Server Error"}, w.items)
		})
	}
}

func TestRedirects(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.links(a+"/", "/old", "/older", "/loop", "/away", "/mail")
		w.redirect(a+"/old", "/new")
		w.redirect(a+"/older", "/new")
		w.redirect(a+"/loop", "/loop")
		w.redirect(a+"/away", b)
		w.redirect(a+"/mail", "mailto:me")
		failures := map[string]string{}
		w.run(spider{Report: func(f engine.Failure) { failures[f.URL] = f.Err.Error() }})
		assert.Equal(t, []string{a + "/", a + "/new"}, w.items)
		assert.Equal(t, map[string]string{
			a + "/loop": "too many redirects: a loop leads back to " + a + "/loop",
			a + "/away": "it redirects to http://b.test/, which is off the site or filtered out",
			a + "/mail": "a redirect that leads to no http or https URL",
		}, failures)
	})
}

func TestARedirectMayFetchACookieAndComeBack(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.pages[a+"/"] = func(out http.ResponseWriter, req *http.Request) {
			if len(req.Cookies()) == 0 {
				http.Redirect(out, req, "/gate", http.StatusFound)
			}
		}
		w.pages[a+"/gate"] = func(out http.ResponseWriter, req *http.Request) {
			out.Header().Set("Set-Cookie", "in=1")
			http.Redirect(out, req, "/", http.StatusFound)
		}
		w.run(spider{Parse: func(p *page) error { p.Yield(p.URL); p.Yield(p.Request.Via[1]); return nil }})
		assert.Equal(t, []string{a + "/", a + "/gate"}, w.items)
	})
}

func TestAStartMayMoveButItsSecretsStay(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.pages[a+"/"] = func(out http.ResponseWriter, req *http.Request) {
			out.Header().Set("Set-Cookie", "session=1")
			http.Redirect(out, req, b, http.StatusFound)
		}
		w.links(b+"/", "/more", c)
		key := func(ctx context.Context, req engine.Request, next engine.Download) engine.Outcome {
			if weburl.Site(req.URL) == "a.test" {
				req.Header.Set("Api-Key", "1")
			}
			return next(ctx, req)
		}
		w.run(spider{
			Start:      []engine.Request{{URL: "http://me:secret@a.test", Header: http.Header{"cookie": {"own=1"}}}},
			Middleware: []engine.Middleware{key},
		})
		require.Equal(t, []string{a + "/", b + "/", b + "/more"}, w.urls())
		for _, name := range []string{"Authorization", "Cookie", "Api-Key"} {
			assert.Contains(t, w.hits[0].header, name)
			assert.NotContains(t, w.hits[1].header, name)
			assert.NotContains(t, w.hits[2].header, name)
		}
	})
}

func TestAKeyStaysOnItsSite(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.redirect(a+"/", "/next")
		w.redirect(a+"/next", b)
		login := func(ctx context.Context, req engine.Request, next engine.Download) engine.Outcome {
			if req.URL == a+"/" && req.Retried == 0 {
				req.Header.Set("Token", "1")
				return engine.Outcome{Next: &req}
			}
			return next(ctx, req)
		}
		w.run(spider{
			Start:      []engine.Request{{URL: a, Header: http.Header{"api-key": {"1"}, "Accept-Language": {"fr"}}}},
			Middleware: []engine.Middleware{login},
		})
		require.Equal(t, []string{a + "/", a + "/next", b + "/"}, w.urls())
		for _, name := range []string{"Api-Key", "Token"} {
			assert.Contains(t, w.hits[1].header, name)
			assert.NotContains(t, w.hits[2].header, name)
		}
		assert.Equal(t, "fr", w.hits[2].header.Get("Accept-Language"))
	})
}

func TestRobots(t *testing.T) {
	for ignore, want := range map[bool][]string{false: {a + "/"}, true: {a + "/", a + "/private"}} {
		test(t, func(t *testing.T, w *world) {
			w.html(a+"/robots.txt", "User-agent: *\nDisallow: /private")
			w.links(a+"/", "/private")
			result := w.run(spider{IgnoreRobots: ignore})
			assert.Equal(t, want, w.urls())
			if !ignore {
				assert.ErrorIs(t, result.Failures[0], web.ErrBarred)
			}
		})
	}
}

func TestSitesAndFilters(t *testing.T) {
	for _, row := range []struct {
		spider
		want []string
	}{
		{spider{}, []string{a + "/x", a + "/x.pdf", a + "/y"}},
		{spider{Filters: []engine.Filter{engine.Allow("/x", "/z"), engine.Deny(`\.pdf$`)}}, []string{a + "/x"}},
		{spider{Sites: []string{"B.test"}, Filters: []engine.Filter{engine.Deny(a)}}, []string{b + "/"}},
		{spider{Sites: []string{"*"}, Filters: []engine.Filter{engine.Deny(a)}}, []string{b + "/", c + "/"}},
	} {
		test(t, func(t *testing.T, w *world) {
			w.links(a+"/", "x", "x.pdf", "y", b, c)
			w.run(row.spider)
			assert.ElementsMatch(t, row.want, w.urls()[1:])
		})
	}
}

func TestLinksHeedTheBaseElement(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.html(a+"/", `<base href="/docs/"><a href=" one "></a><a>no link</a>`)
		w.run(spider{})
		assert.Equal(t, []string{a + "/", a + "/docs/one"}, w.urls())
	})
}

func TestMiddlewareMayAnswerRescheduleOrDrop(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		own := func(ctx context.Context, req engine.Request, next engine.Download) engine.Outcome {
			switch {
			case req.URL == a+"/":
				return engine.Outcome{Response: &web.Response{Status: 200, Body: []byte("<a href=later></a><a href=never></a>")}}
			case req.URL == a+"/never":
				return engine.Outcome{}
			case req.Retried == 0:
				req.NotBefore = time.Now().Add(time.Hour)
				return engine.Outcome{Next: &req}
			}
			return next(ctx, req)
		}
		w.run(spider{Middleware: []engine.Middleware{own}, IgnoreRobots: true})
		assert.Equal(t, []string{a + "/", a + "/later"}, w.items)
		require.Len(t, w.hits, 1)
		assert.Equal(t, time.Hour, w.hits[0].at)
	})
}

func TestUserAgent(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		start := engine.Get(numbered(a, 60)...)
		start[0].Header = http.Header{"user-agent": {"own"}}
		w.run(spider{Start: start, Middleware: []engine.Middleware{engine.UserAgent("one", "two")}})
		used := map[string]bool{}
		for _, h := range w.hits {
			used[h.header.Get("User-Agent")] = true
		}
		assert.Equal(t, map[string]bool{"own": true, "one": true, "two": true}, used)
	})
}

func TestProxy(t *testing.T) {
	origin := httptest.NewServer(http.NotFoundHandler())
	defer origin.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, req *http.Request) {
		_, _ = io.WriteString(out, "relayed "+req.RequestURI)
	}))
	defer proxy.Close()
	through, err := url.Parse(proxy.URL)
	require.NoError(t, err)

	var body string
	_, err = spider{
		Start: engine.Get(origin.URL), Middleware: []engine.Middleware{engine.Proxy(through)},
		Parse: func(p *page) error { body = string(p.Body); return nil },
	}.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "relayed "+origin.URL+"/", body)
}

func TestALoginMayLeadBackToAPageThatWasSeen(t *testing.T) {
	for _, depth := range []*int{nil, new(9)} {
		test(t, func(t *testing.T, w *world) {
			w.redirect(a+"/login", "/welcome")
			w.redirect(a+"/welcome", "/")
			w.links(a+"/", "/welcome")
			w.run(spider{MaxDepth: depth, Parse: func(p *page) error {
				p.Send(engine.Post("/login", nil), everything)
				return nil
			}})
			assert.Equal(t, []string{a + "/", a + "/login", a + "/welcome", a + "/"}, w.urls())
			assert.Equal(t, []string{a + "/"}, w.items)
		})
	}
}

func TestTheResultNamesAPageAtWhichManyRequestsEnd(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.links(a+"/", append(numbered(a, 20), "/login", "/old")...)
		w.redirect(a+"/old", "/")
		for _, url := range numbered(a, 20) {
			w.redirect(url, "/login")
		}
		result := w.run(spider{})
		assert.Len(t, result.Failures, 1)
		assert.Contains(t, result.String(), a+"/login: redirect: 20 requests ended at this page")
	})
}

func TestAFailureNamesThePageThatHeldTheLink(t *testing.T) {
	test(t, func(t *testing.T, w *world) {
		w.links(a+"/", "/old")
		w.redirect(a+"/old", "/gone")
		w.status(a+"/gone", 503)
		f := w.run(spider{}).Failures[0]
		assert.Equal(t, []string{a + "/", a + "/old", a + "/gone"}, []string{f.From, f.Link, f.URL})
	})
}
