package web

import "example.com/spiderlab/kit/web/weburl"

// These names have moved to package weburl, and go once their callers have followed.
type Login = weburl.Login

var (
	Resolve      = weburl.Resolve
	Site         = weburl.Site
	ParseTyped   = weburl.ParseTyped
	IsLoopback   = weburl.IsLoopback
	KeepsSecrets = weburl.SharesCredentials
	ErrLinkLimit = weburl.ErrLinkLimit
)
