package sched

import (
	"embed"

	"example.com/spiderlab/internal/goid"
)

// Source is this package, to be copied into a module that does not import the
// course. The copy leaves out this file, and so needs only the standard library.
//
//go:embed *.go sync synctest
var Source embed.FS

func init() { goroutineID = goid.Get }
