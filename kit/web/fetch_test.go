package web

import (
	"bufio"
	"compress/gzip"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/textproto"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/spiderlab/kit/web/weburl"
)

// overPipe returns a client with the real transport, whose connections lead to
// serve and not to the network. serve is given each request's first line.
func overPipe(t *testing.T, opts Options, serve func(conn io.Writer, line string)) (c *Client, dialed *[]string) {
	c, dialed = NewClient(opts), new([]string)
	t.Cleanup(c.Close)
	c.opts.Transport.(*http.Transport).DialContext = func(_ context.Context, _, addr string) (net.Conn, error) {
		*dialed = append(*dialed, addr)
		client, server := net.Pipe()
		go func() {
			defer server.Close()
			for r := textproto.NewReader(bufio.NewReader(server)); ; {
				line, err := r.ReadLine()
				if err != nil {
					return
				}
				_, _ = r.ReadMIMEHeader()
				serve(server, line)
			}
		}()
		return client, nil
	}
	return c, dialed
}

func TestTargetsGoOutByteForByte(t *testing.T) {
	clearProxies(t)
	echo := func(conn io.Writer, line string) {
		fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s", len(line), line)
	}
	direct, _ := overPipe(t, Options{AnyType: true}, echo)
	t.Setenv("HTTP_PROXY", "proxy.test:1")
	proxied, dialed := overPipe(t, Options{AnyType: true}, echo)

	for _, target := range []string{"/100%", "/a|b^[c]?d|%", "//x", "/a?", "/a%2fb%41", "/(a)!*'"} {
		assert.Equal(t, "GET "+target+" HTTP/1.1", string(get(t, direct, "http://h.test"+target).Body))
		assert.Equal(t, "GET http://h.test"+target+" HTTP/1.1", string(get(t, proxied, "http://h.test"+target).Body))
	}
	assert.Equal(t, "GET http://h.test//a|b HTTP/1.1", string(get(t, direct, "http://h.test//a|b").Body))

	r := proxied.Do(t.Context(), Request{URL: "http://h.test/%", Proxy: &url.URL{Scheme: "http", Host: "chosen.test:2"}})
	assert.Equal(t, "GET http://h.test/% HTTP/1.1", string(r.Body))
	assert.Equal(t, []string{"proxy.test:1", "chosen.test:2"}, *dialed)
}

func TestHTTPS(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		answer(w, 200, req.Proto+" "+req.UserAgent()+" "+req.RequestURI)
	}))
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()

	c := NewClient(Options{Retries: 2})
	var unverified *tls.CertificateVerificationError
	require.ErrorAs(t, get(t, c, server.URL).Err, &unverified)
	assert.Zero(t, c.Stats().Retries)

	c = NewClient(Options{})
	defer c.Close()
	c.opts.Transport.(*http.Transport).TLSClientConfig = &tls.Config{RootCAs: server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}
	for _, target := range []string{"/a|b", "//x", "//a|b?", "/a?"} {
		assert.Equal(t, "HTTP/2.0 spiderlab "+target, string(get(t, c, server.URL+target).Body))
	}
}

func TestFailedHTTPSSuggestsHTTP(t *testing.T) {
	c, url := onLoopback(t, Options{Polite: true}, takes(0))
	assert.ErrorContains(t, get(t, c, "https://"+weburl.Site(url)).Err, "try "+url+"/")
}

func TestWhichBodiesAreRead(t *testing.T) {
	const page = "<html>hi"
	for _, test := range []struct {
		anyType           bool
		status            int
		contentType, body string
		read              bool
	}{
		{false, 200, "text/html", page, true},
		{false, 200, "", page + strings.Repeat(" ", 2*sniffSize), true},
		{false, 200, "", "PK\x03\x04", false},
		{false, 200, "application/json", "{}", false},
		{false, 404, "text/html", page, false},
		{true, 200, "application/json", "{}", true},
		{true, 404, "application/json", "{}", true},
	} {
		c, _ := inMemory(Options{AnyType: test.anyType}, func(w http.ResponseWriter, _ *http.Request) {
			answer(w, test.status, test.body, "Content-Type", test.contentType)
		})
		r := get(t, c, "http://h.test/")
		assert.Equal(t, test.read, string(r.Body) == test.body, "%+v", test)
		r.Release()
		r.Release()
		assert.Nil(t, r.Body)
	}
}

func TestOddAnswers(t *testing.T) {
	const ok = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
	for _, test := range []struct {
		name, answer, err string
		took              time.Duration
		dials             int // for two requests
	}{
		{"small error page", "HTTP/1.1 404 X\r\nContent-Length: 2\r\n\r\nno", "404 Not Found", 0, 1},
		{"small download", "HTTP/1.1 200 OK\r\nContent-Type: a/b\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\n\r\n", "", 0, 1},
		{"large download", "HTTP/1.1 200 OK\r\nContent-Type: a/b\r\nContent-Length: 99999999999\r\n\r\n", "", 0, 2},
		{"stalled download", "HTTP/1.1 200 OK\r\nContent-Type: a/b\r\n\r\nx", "", drainTime, 2},
		{"stalled page", ok + "\r\nx", "timeout after 1s", time.Second, 2},
		{"large page", ok + "Content-Length: 99999999999\r\n\r\n", "limit of 32 MiB", 0, 2},
		{"unasked compression", ok + "Content-Encoding: br\r\n\r\n", "Content-Encoding br", 0, 2},
		{"empty gzip", ok + "Content-Encoding: gzip\r\nContent-Length: 0\r\n\r\n", "", 0, 1},
		{"unasked upgrade", "HTTP/1.1 101 X\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n", "", 0, 2},
		{"odd Location", "HTTP/1.1 302 X\r\nLocation: /%zz\r\nContent-Length: 2\r\n\r\nno", "", 0, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			c, dialed := overPipe(t, Options{Timeout: time.Second}, func(conn io.Writer, _ string) {
				_, _ = io.WriteString(conn, test.answer)
			})
			r := get(t, c, "http://h.test/")
			if test.err == "" {
				require.NoError(t, r.Err, test.name)
			} else {
				require.ErrorContains(t, r.Err, test.err, test.name)
			}
			assert.Empty(t, r.Body, test.name)
			assert.Equal(t, test.took, time.Since(r.Sent), test.name)
			get(t, c, "http://h.test/")
			assert.Len(t, *dialed, test.dials, test.name)
		})
	}
}

func TestShortBodyFails(t *testing.T) {
	c, url := onLoopback(t, Options{}, func(w http.ResponseWriter, _ *http.Request) {
		answer(w, 200, "<title>", "Content-Length", "100")
	})
	assert.ErrorContains(t, get(t, c, url).Err, "cut short")
}

func gzipped(text string) string {
	var out strings.Builder
	zip := gzip.NewWriter(&out)
	_, _ = io.WriteString(zip, text)
	_ = zip.Close()
	return out.String()
}

func TestGzipForms(t *testing.T) {
	const page = "<html>hi"
	once := gzipped(page)
	for name, test := range map[string]struct{ coding, body, err string }{
		"once":            {"GZIP", once, ""},
		"old name":        {"identity, x-gzip", once, ""},
		"twice":           {"gzip, gzip", gzipped(once + "\n"), ""},
		"two streams":     {"gzip", gzipped("<html>") + gzipped("") + gzipped("hi"), ""},
		"line break":      {"gzip", once + "\n", ""},
		"trailing text":   {"gzip", once + "<!-- served in 3 ms -->", ""},
		"not compression": {"utf-8", page, ""},
		"cut short":       {"gzip", once[:len(once)-9], "cut short"},
		"second is cut":   {"gzip", once + once[:5], "cut short"},
		"not gzip":        {"gzip", page + page, "invalid header"},
		"unknown":         {"gzip, br", once, "Content-Encoding br"},
		"too many":        {strings.Repeat("gzip,", 6), once, "limit of 5"},
	} {
		for _, contentType := range []string{"text/html", ""} {
			c, _ := inMemory(Options{}, func(w http.ResponseWriter, req *http.Request) {
				assert.Equal(t, "gzip", req.Header.Get("Accept-Encoding"))
				answer(w, 200, test.body, "Content-Encoding", test.coding, "Content-Type", contentType)
			})
			if r := get(t, c, "http://h.test/"); test.err != "" {
				require.ErrorContains(t, r.Err, test.err, name)
			} else {
				require.NoError(t, r.Err, name)
				assert.Equal(t, page, string(r.Body), name)
			}
		}
	}
}

func TestSizeLimitAppliesAfterDecompression(t *testing.T) {
	megabyte := gzipped(strings.Repeat(" ", 1<<20))
	c, url := onLoopback(t, Options{Retries: 1}, func(w http.ResponseWriter, _ *http.Request) {
		answer(w, 200, strings.Repeat(megabyte, 1000), "Content-Encoding", "gzip")
	})
	require.ErrorIs(t, get(t, c, url).Err, errBodyLimit)
	assert.Zero(t, c.Stats().Retries)
}

func BenchmarkDo(b *testing.B) {
	page := strings.Repeat("<p>Some words.", 600)
	c, url := onLoopback(b, Options{Timeout: time.Minute, Polite: true}, withRobots(barPrivate, func(w http.ResponseWriter, _ *http.Request) {
		answer(w, 200, page, "Content-Length", fmt.Sprint(len(page)))
	}))
	b.ReportAllocs()
	for b.Loop() {
		r := c.Do(b.Context(), Request{URL: url + "/p/1"})
		if r.Err != nil {
			b.Fatal(r.Err)
		}
		r.Release()
	}
}
