//go:build slow

package main

import (
	"testing"

	"example.com/spiderlab/tools/claims"
)

func TestClaims(t *testing.T) {
	claims.Check(t, crawl, []claims.Claim{
		{Site: "default", Seconds: 0.23, Peak: 70},
		{Site: "chain", Seconds: 2, Peak: 1},
		{Site: "wide", Seconds: 0.07, Failed: 259},
		{Site: "longtail", Seconds: 1.1},
		{Site: "slowstore", Seconds: 4.8},
	})
}
