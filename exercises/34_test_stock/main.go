//go:build ignore

// Test: stock.go, beside this file, is right. The checker has five wrong
// versions, each of which breaks one of the promises in its comments.
//
// Write tests that pass on the right one, and fail on each wrong one. They run
// under the explorer, so they need only make the bad order possible.
//
//	go run ./exercises check 34
package main

import "testing"

func TestStock(t *testing.T) {
	stock := NewStock()
	stock.Add("cup", 1)
	if !stock.Take(Order{"cup": 1}) {
		t.Error("the only cup was refused")
	}
	// TODO: test the other promises.
}
