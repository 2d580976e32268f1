package web

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A network is a listener and its dialer, in memory.
type network struct {
	conns   chan net.Conn
	closing sync.Once
	dialed  []string
	outages atomic.Int32
}

func (n *network) Addr() net.Addr { return &net.TCPAddr{} }
func (n *network) Close() error   { n.closing.Do(func() { close(n.conns) }); return nil }

func (n *network) Accept() (net.Conn, error) {
	if conn, ok := <-n.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (n *network) dial(_ context.Context, _, addr string) (net.Conn, error) {
	client, server := net.Pipe()
	n.dialed = append(n.dialed, addr)
	n.conns <- server
	return link{client, n, n.outages.Load()}, nil
}

// A link is a connection that loses what is written to it after an outage.
type link struct {
	net.Conn
	network *network
	outages int32 // before it was dialed
}

func (l link) Write(p []byte) (int, error) {
	if l.network.outages.Load() > l.outages {
		return len(p), nil
	}
	return l.Conn.Write(p)
}

// overHTTP2 returns a client with the real transport, to which
// https://example.com is a server in memory.
func overHTTP2(t *testing.T, opts Options, handler http.HandlerFunc) (*Client, *network) {
	n := &network{conns: make(chan net.Conn)}
	server := &httptest.Server{
		Listener: n, EnableHTTP2: true,
		Config: &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)},
		TLS:    &tls.Config{SessionTicketsDisabled: true}, // a pipe has no room for them
	}
	server.StartTLS()
	t.Cleanup(server.Close)

	c := NewClient(opts)
	t.Cleanup(c.Close)
	transport := c.opts.Transport.(*http.Transport)
	transport.DialContext = n.dial
	transport.TLSClientConfig = &tls.Config{RootCAs: server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}
	return c, n
}

func clearProxies(t *testing.T) {
	for _, name := range []string{"NO_PROXY", "no_proxy", "HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"} {
		t.Setenv(name, "")
	}
}

// HTTP/2 needs only one connection, so a bound on connections would not do.
func TestPerHostHoldsOverHTTP2(t *testing.T) {
	clearProxies(t)
	synctest.Test(t, func(t *testing.T) {
		c, network := overHTTP2(t, Options{Polite: true, PerHost: 2}, withRobots("", takes(time.Second)))
		began := time.Now()
		for _, r := range getAtOnce(t, c, "https://example.com/", 6) {
			require.NoError(t, r.Err)
		}
		assert.Equal(t, 3*time.Second, time.Since(began))
		assert.Equal(t, []string{"example.com:443"}, network.dialed)
	})
}

func TestARetryLeavesADeadHTTP2Connection(t *testing.T) {
	clearProxies(t)
	synctest.Test(t, func(t *testing.T) {
		c, network := overHTTP2(t, Options{Timeout: 30 * time.Second, Retries: 1}, takes(time.Second))
		require.NoError(t, get(t, c, "https://example.com/").Err)
		network.outages.Add(1)
		require.NoError(t, get(t, c, "https://example.com/").Err)
		assert.Len(t, network.dialed, 2)
	})
}

func TestHTTPSIsTunnelledThroughTheProxy(t *testing.T) {
	clearProxies(t)
	t.Setenv("HTTPS_PROXY", "http://me:secret@proxy.test:1")
	t.Setenv("NO_PROXY", "near.test")
	var asked string
	c, dialed := overPipe(t, Options{}, func(conn io.Writer, line string) {
		asked = line
		_, _ = io.WriteString(conn, "HTTP/1.1 407 Proxy Authentication Required\r\n\r\n")
	})
	err := get(t, c, "https://h.test/private").Err
	require.ErrorContains(t, err, "Proxy Authentication Required")
	assert.NotContains(t, err.Error(), "secret")
	assert.Equal(t, "CONNECT h.test:443 HTTP/1.1", asked)

	c.opts.Transport.(*http.Transport).DialContext = func(_ context.Context, _, addr string) (net.Conn, error) {
		*dialed = append(*dialed, addr)
		return nil, net.ErrClosed
	}
	get(t, c, "https://near.test/")
	assert.Equal(t, []string{"proxy.test:1", "near.test:443"}, *dialed)
}
