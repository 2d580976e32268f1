package web

import (
	"net/url"

	"example.com/spiderlab/kit/web/weburl"
)

// These names have moved to package weburl, and go once their callers have followed.
type Login = weburl.Login

var (
	Resolve      = weburl.Resolve
	Site         = weburl.Site
	ParseTyped   = weburl.ParseTyped
	IsLoopback   = func(name string) bool { return weburl.IsLoopback(name) || name == "::1" }
	KeepsSecrets = weburl.SharesCredentials
	ErrLinkLimit = weburl.ErrLinkLimit
)

// TurnFunc gives way to Limiter.
type TurnFunc = Limiter

// ShareTurns gives way to Options.Limiter.
func (c *Client) ShareTurns(turn TurnFunc) { c.opts.Limiter = turn }

// Cookies gives way to Options.Jar.
func (c *Client) Cookies() map[string][]string {
	j := c.opts.Jar.(*jar)
	j.mu.Lock()
	defer j.mu.Unlock()
	lines := map[string][]string{}
	for host, kept := range j.byHost {
		for _, cookie := range kept {
			lines["http://"+host] = append(lines["http://"+host], cookie.String())
		}
	}
	return lines
}

// KeepCookies gives way to Options.Jar.
func (c *Client) KeepCookies(cookies map[string][]string) {
	for origin, lines := range cookies {
		if u, err := url.Parse(origin); err == nil {
			c.opts.Jar.SetCookies(u, lines)
		}
	}
}
