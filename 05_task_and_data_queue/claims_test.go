//go:build slow

package main

import (
	"testing"

	"example.com/spiderlab/tools/claims"
)

func TestClaims(t *testing.T) {
	claims.Check(t, crawl, []claims.Claim{
		{Site: "default", Seconds: 0.6, Peak: 10},
		{Site: "chain", Seconds: 2},
		{Site: "wide", Seconds: 0.95},
		{Site: "longtail", Seconds: 1.2},
		{Site: "slowstore", Seconds: 4.9},
		{Site: "slowstore", Workers: 100, Seconds: 4.9},
	})
}
