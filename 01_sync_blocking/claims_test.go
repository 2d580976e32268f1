//go:build slow

package main

import (
	"testing"

	"example.com/spiderlab/tools/claims"
)

func TestClaims(t *testing.T) {
	claims.Check(t, crawl, []claims.Claim{
		{Site: "default", Seconds: 5, Peak: 1},
		{Site: "chain", Seconds: 2},
		{Site: "wide", Seconds: 9},
		{Site: "longtail", Seconds: 4.7},
		{Site: "slowstore", Seconds: 9.6},
	})
}
