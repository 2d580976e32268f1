package web

import (
	"bytes"
	"net/http"
	"net/url"
	"strings"

	"example.com/spiderlab/kit/web/weburl"
)

const userAgent = "spiderlab"

// httpRequest builds the request that a browser would send for req, whose URL
// is clean.
func (c *Client) httpRequest(req Request) (*http.Request, error) {
	out, err := http.NewRequest(req.Method, "", bytes.NewReader(req.Body))
	if err != nil {
		return nil, err
	}
	c.setURL(out.URL, req)
	out.Host = out.URL.Host
	addHeader(out.Header, req.Header)
	setDefault(out.Header, "User-Agent", userAgent)
	if out.Header["Range"] == nil { // part of a gzip stream cannot be unpacked
		setDefault(out.Header, "Accept-Encoding", "gzip")
	}
	if c.opts.AnyType {
		setDefault(out.Header, "Accept", "*/*")
	} else {
		setDefault(out.Header, "Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	}
	if c.opts.Login.Covers(req.URL) {
		c.opts.Login.Sign(out.Header)
	}
	return out, nil
}

// addHeader adds src to dst, with every name in its canonical form.
func addHeader(dst, src http.Header) {
	for name, values := range src {
		for _, value := range values {
			dst.Add(name, value)
		}
	}
}

func setDefault(header http.Header, name, value string) {
	if header[name] == nil {
		header[name] = []string{value}
	}
}

// setURL fills in u so that net/http sends req's path and query byte for
// byte. url.Parse would refuse /100% and rewrite /a|b.
func (c *Client) setURL(u *url.URL, req Request) {
	scheme, site, target := weburl.Split(req.URL)
	path, query, hasQuery := strings.Cut(target, "?")
	*u = url.URL{Scheme: scheme, Host: site, Path: path, RawPath: path, RawQuery: query, ForceQuery: hasQuery}
	if decoded, err := url.PathUnescape(path); err == nil {
		u.Path = decoded
	}
	if u.EscapedPath() == path {
		return
	}
	// Opaque is sent as it is. It must name the host for an HTTP proxy, and
	// where a leading // would be taken for one. Servers accept that form too.
	u.Opaque = path
	proxy, _ := c.proxyFor(u, req.Proxy) // the transport reports a bad proxy
	relayed := scheme == "http" && proxy != nil && !strings.HasPrefix(proxy.Scheme, "socks")
	if relayed || strings.HasPrefix(path, "//") {
		u.Opaque = "//" + site + path
	}
}
