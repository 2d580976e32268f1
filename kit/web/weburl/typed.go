package weburl

import (
	"encoding/hex"
	"errors"
	"net/http"
	"net/netip"
	"regexp"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// A Login is a user name and password, and the one site that gets them.
// [ParseTyped] makes one. The zero value is no login.
type Login struct {
	url         string                         // for which it was given
	credentials func() (user, password string) // a function, so that no printing shows them
}

// IsZero reports whether l is no login.
func (l Login) IsZero() bool { return l.credentials == nil }

// Covers reports whether the login may be sent to url.
func (l Login) Covers(url string) bool {
	return !l.IsZero() && SharesCredentials(l.url, url)
}

// Sign puts the login, if there is one, in a header that has none yet.
func (l Login) Sign(header http.Header) {
	if l.credentials != nil && header["Authorization"] == nil {
		(&http.Request{Header: header}).SetBasicAuth(l.credentials())
	}
}

// hasScheme tells "http:x" and "ftp://x" from "localhost:80" and "me:pw@x".
var hasScheme = regexp.MustCompile(`(?i)^(https?:|[a-z][a-z0-9+.-]*:/|(about|data|javascript|mailto):)`)

// ParseTyped reads a URL as people type or paste it, and returns it in the form
// that [Resolve] gives, with any credentials set apart. With no scheme it is
// http for localhost, an IP address or a port other than 443, and else https.
// An error never quotes the input, which may hold a password.
func ParseTyped(typed string) (url string, login Login, err error) {
	typed = strings.Trim(strings.TrimSpace(typed), "\uFEFF\u200B")
	for _, quotes := range [][2]string{{`"`, `"`}, {"'", "'"}, {"<", ">"}, {"“", "”"}} {
		if inner, ok := strings.CutPrefix(typed, quotes[0]); ok {
			typed = strings.TrimSpace(strings.TrimSuffix(inner, quotes[1]))
		}
	}
	if typed == "" {
		return "", Login{}, errors.New("the URL is empty")
	}
	u, err := parseWithScheme(typed)
	if err != nil {
		return "", Login{}, err
	}
	user, password := unescape(u.Username()), unescape(u.Password())
	if url, err = Clean(format(u)); err != nil {
		return "", Login{}, err
	}
	if user != "" || password != "" {
		login = Login{url, func() (string, string) { return user, password }}
	}
	return url, login, nil
}

func parseWithScheme(typed string) (*whatwg.Url, error) {
	var r Resolver
	if hasScheme.MatchString(typed) {
		return r.parse(typed)
	}
	typed = strings.TrimPrefix(typed, "//")
	if typed == "" || strings.ContainsAny(typed[:1], `./\`) {
		return nil, errors.New("a path, not a URL with a host")
	}
	if typed[0] == ':' {
		typed = "localhost" + typed // as servers print their address
	}
	secure, err := r.parse("https://" + typed)
	if err != nil {
		return nil, err
	}
	insecure, err := r.parse("http://" + typed)
	if err != nil {
		return nil, err
	}
	host := strings.Trim(secure.Hostname(), "[]")
	_, notIP := netip.ParseAddr(host)
	if insecure.Port() != "443" && (secure.Port() != "" || notIP == nil || IsLoopback(secure.Host())) {
		return insecure, nil
	}
	return secure, nil
}

var escaped = regexp.MustCompile(`%[[:xdigit:]]{2}`)

// unescape decodes s as a browser does, which leaves a stray % as it is.
func unescape(s string) string {
	return escaped.ReplaceAllStringFunc(s, func(escape string) string {
		b, _ := hex.DecodeString(escape[1:])
		return string(b)
	})
}
