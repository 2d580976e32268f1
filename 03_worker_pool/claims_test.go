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
		{Site: "slowstore", Seconds: 4.8},
		{Site: "default", Workers: 20, Seconds: 0.36},
		{Site: "default", Workers: 100, Seconds: 0.23},
		{Site: "default", Workers: 1000, Seconds: 0.23},
		{Site: "wide", Workers: 40, Seconds: 0.28},
	})
}
