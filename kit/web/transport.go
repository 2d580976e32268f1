package web

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"time"
)

// maxPorts is half of the ephemeral ports that macOS and Windows offer.
const maxPorts = 8192

func (c *Client) newTransport() *http.Transport {
	// A dial outlives the request that began it, so it needs its own timeout.
	dialer := &net.Dialer{Timeout: c.opts.Timeout}
	return &http.Transport{
		Proxy: func(req *http.Request) (*url.URL, error) {
			chosen, _ := req.Context().Value(proxyKey{}).(*url.URL)
			return c.proxyFor(req.URL, chosen)
		},
		DialContext:            dialer.DialContext,
		TLSHandshakeTimeout:    c.opts.Timeout,
		DisableCompression:     true, // see decompress
		ForceAttemptHTTP2:      true,
		MaxConnsPerHost:        maxSockets(),
		MaxIdleConns:           maxSockets(),
		MaxIdleConnsPerHost:    max(c.opts.Conns, http.DefaultMaxIdleConnsPerHost),
		IdleConnTimeout:        90 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
		ReadBufferSize:         16 << 10, // most pages then take one read

		// A timeout does not close an HTTP/2 connection. Without pings, every
		// retry would go down the same dead one.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second},
	}
}

// proxyFor returns the proxy through which u is fetched, or nil.
func (c *Client) proxyFor(u, chosen *url.URL) (*url.URL, error) {
	if chosen != nil {
		return chosen, nil
	}
	return c.envProxy(u)
}

type proxyKey struct{}

// withProxy carries a request's choice of proxy to the transport.
func withProxy(ctx context.Context, proxy *url.URL) context.Context {
	if proxy == nil {
		return ctx
	}
	return context.WithValue(ctx, proxyKey{}, proxy)
}
