package web

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/publicsuffix"
)

// The limits that browsers have. Some sites set a new cookie with every page.
const (
	maxCookies    = 180 // from one host
	maxCookieSize = 4 << 10
)

// A Jar keeps cookies, and must be safe for concurrent use. It deals in header
// text, because net/http drops cookies that browsers keep, such as cart[id]=7.
type Jar interface {
	Cookies(u *url.URL) string             // the Cookie header for u, or ""
	SetCookies(u *url.URL, lines []string) // takes the Set-Cookie lines that u sent
}

// NewJar returns an empty Jar that keeps cookies as a browser does.
func NewJar() Jar {
	cookies, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	return &jar{cookies: cookies, byHost: map[string][]*http.Cookie{}}
}

type jar struct {
	cookies *cookiejar.Jar

	mu     sync.Mutex
	byHost map[string][]*http.Cookie // oldest first
}

func (j *jar) Cookies(u *url.URL) string {
	var pairs []string
	for _, cookie := range j.cookies.Cookies(u) {
		pairs = append(pairs, strings.TrimPrefix(cookie.Name+"="+cookie.Value, "="))
	}
	return strings.Join(pairs, "; ")
}

func (j *jar) SetCookies(u *url.URL, lines []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	kept := j.byHost[u.Hostname()]
	for _, line := range lines {
		cookie, ok := parseCookie(line)
		if !ok {
			continue
		}
		if !path.IsAbs(cookie.Path) {
			cookie.Path = path.Dir(u.Path) // the default, which the comparison below needs
		}
		j.cookies.SetCookies(u, []*http.Cookie{cookie})
		kept = slices.DeleteFunc(kept, func(old *http.Cookie) bool {
			return old.Name == cookie.Name && old.Domain == cookie.Domain && old.Path == cookie.Path
		})
		kept = append(kept, cookie)
		if len(kept) > maxCookies {
			kept[0].MaxAge = -1 // which deletes it
			j.cookies.SetCookies(u, kept[:1])
			kept = kept[1:]
		}
	}
	j.byHost[u.Hostname()] = kept
}

// parseCookie takes the name and value as they are, and leaves the attributes to net/http.
func parseCookie(line string) (cookie *http.Cookie, ok bool) {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, named := strings.Cut(pair, "=")
	if !named {
		name, value = "", pair
	}
	cookie, _ = http.ParseSetCookie("name=value;" + attributes) // fails only for a bad name or value
	cookie.Name, cookie.Value = strings.Trim(name, " \t"), strings.Trim(value, " \t")
	size := len(cookie.Name) + len(cookie.Value)
	return cookie, 0 < size && size <= maxCookieSize && httpguts.ValidHeaderFieldValue(pair)
}

// addCookies adds the jar's cookies to req's own.
func (c *Client) addCookies(req *http.Request) {
	if cookies := c.opts.Jar.Cookies(req.URL); cookies != "" {
		req.Header.Set("Cookie", strings.Join(append(req.Header["Cookie"], cookies), "; "))
	}
}

func (c *Client) keepCookies(u *url.URL, header http.Header) {
	if lines := header["Set-Cookie"]; lines != nil {
		c.opts.Jar.SetCookies(u, lines)
		c.jarVersion.Add(1)
	}
}
