package main

import "testing"

func TestOneSeesTheOther(t *testing.T) {
	if play(1) > 0 {
		t.Error("neither saw the other's flag")
	}
}
