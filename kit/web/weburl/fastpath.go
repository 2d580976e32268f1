package weburl

import (
	"net/netip"
	"strconv"
	"strings"

	"example.com/spiderlab/kit/web/internal/ascii"
)

// This file is a fast path. Most references need no escaping or repair, and
// joining strings resolves them many times faster than the full algorithm.
// Whatever is in doubt is left to that; a fuzz test compares the two.

var (
	isLetter      = ascii.NewSet(ascii.Letters)
	plainInHost   = ascii.NewSet(ascii.Lower + ascii.Digits + "-.")
	plainInTarget = ascii.NewSet(ascii.Letters + ascii.Digits + "-._~!$&()*+,;=:@/?%|[]")
)

// A fastBase is a base URL that is known to be clean, or else is zero.
type fastBase struct {
	url    string
	origin string // a prefix of url, up to the path
	dir    string // a prefix of url, through the path's last slash
}

func newFastBase(url string) fastBase {
	if !isPlainURL(url) {
		return fastBase{}
	}
	_, _, target := Split(url)
	noQuery, _, _ := strings.Cut(url, "?")
	return fastBase{url, url[:len(url)-len(target)], url[:strings.LastIndexByte(noQuery, '/')+1]}
}

// resolve reports false if ref needs the full algorithm.
func (b fastBase) resolve(ref string) (url string, ok bool) {
	ref, _, _ = strings.Cut(ref, "#")
	switch {
	case strings.HasPrefix(ref, "http://"), strings.HasPrefix(ref, "https://"):
		return ref, isPlainURL(ref)
	case b.url == "":
		return "", false
	case ref == "":
		return b.url, true
	case ref[0] == '?':
		noQuery, _, _ := strings.Cut(b.url, "?")
		return noQuery + ref, isPlainTarget(ref)
	case strings.HasPrefix(ref, "//"):
		scheme, _, _ := Split(b.url)
		url = scheme + ":" + ref
		return url, isPlainURL(url)
	case ref[0] == '/':
		return b.origin + ref, isPlainTarget(ref)
	}
	dir := b.dir
	for ref = strings.TrimPrefix(ref, "./"); strings.HasPrefix(ref, "../"); ref = ref[len("../"):] {
		if len(dir) > len(b.origin)+1 {
			dir = dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1]
		}
	}
	return dir + ref, isPlainTarget(ref) && !strings.Contains(ref, ":") // a colon may end a scheme
}

// hasOtherScheme reports whether ref plainly starts with mailto:, data: or the like.
func hasOtherScheme(ref string) bool {
	scheme, _, ok := strings.Cut(ref, ":")
	return ok && scheme != "" && isLetter.HasAll(scheme) &&
		!strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https")
}

func isPlainURL(url string) bool {
	scheme, site, target := Split(url)
	host, port, hasPort := strings.Cut(site, ":")
	return (scheme == "http" || scheme == "https") && isPlainHost(host) &&
		(!hasPort || isPlainPort(port)) && target != "" && isPlainTarget(target)
}

// isPlainHost accepts ASCII names, and IPv4 addresses in their usual form.
func isPlainHost(host string) bool {
	last := host[strings.LastIndexByte(host, '.')+1:]
	if last == "" || !plainInHost.HasAll(host) || strings.Contains(host, "xn--") {
		return false
	}
	if '0' <= last[0] && last[0] <= '9' {
		_, err := netip.ParseAddr(host)
		return err == nil
	}
	return true
}

func isPlainPort(port string) bool {
	n, err := strconv.ParseUint(port, 10, 16)
	return err == nil && port[0] != '0' && n != 80 && n != 443
}

// isPlainTarget accepts a path and query with nothing to escape, and nothing
// that might be a dot segment.
func isPlainTarget(s string) bool {
	for i := range len(s) {
		if !plainInTarget[s[i]] {
			return false
		}
		if (i == 0 || s[i-1] == '/') && (s[i] == '.' || strings.HasPrefix(s[i:], "%2")) {
			return false
		}
	}
	return true
}
