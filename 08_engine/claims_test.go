//go:build slow

package main

import (
	"testing"

	"example.com/spiderlab/tools/claims"
)

func TestClaims(t *testing.T) {
	claims.Check(t, crawl, []claims.Claim{{Site: "slowstore", Seconds: 0.55, Peak: 10}})
}
