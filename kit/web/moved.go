package web

import "example.com/spiderlab/kit/web/weburl"

// ParseTyped has moved to package weburl, and goes once its last caller has followed.
var ParseTyped = weburl.ParseTyped
