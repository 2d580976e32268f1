// Package weburl reads URLs as browsers do (https://url.spec.whatwg.org), which
// net/url does not: it refuses /100% and keeps the spaces around a link.
//
// URLs are strings. A clean URL is absolute, http or https, without fragment or
// credentials, and spelled so that two links to one page give equal strings.
// [Resolve], [Clean] and [ParseTyped] return clean URLs; the rest expect them.
package weburl

import (
	"net/netip"
	"net/url"
	"strings"
)

// Split takes a URL apart. The target is the path and the query.
func Split(url string) (scheme, site, target string) {
	scheme, rest, _ := strings.Cut(url, "://")
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		return scheme, rest[:slash], rest[slash:]
	}
	return scheme, rest, ""
}

// Site returns a URL's host name, with its port unless that is the default.
// So http and https on their default ports are one site.
func Site(url string) string {
	_, site, _ := Split(url)
	return site
}

// IsLoopback reports whether a host name, with or without a port, means this machine.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if ip, err := netip.ParseAddr(name); err == nil {
		return ip.IsLoopback()
	}
	return strings.HasSuffix("."+strings.TrimSuffix(name, "."), ".localhost")
}

// Host returns the server that a URL's requests count against: its host name,
// whatever the port. On this machine each port is a server of its own.
func Host(url string) string {
	site := Site(url)
	if colon := strings.LastIndexByte(site, ':'); colon > strings.IndexByte(site, ']') && !IsLoopback(site) {
		return site[:colon]
	}
	return site
}

// SharesCredentials reports whether credentials that were meant for one URL may
// be sent to another: on the same site, and not from https down to http.
func SharesCredentials(from, to string) bool {
	return Site(from) == Site(to) && (strings.HasPrefix(to, "https:") || strings.HasPrefix(from, "http:"))
}
