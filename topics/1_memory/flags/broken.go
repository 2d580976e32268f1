//go:build broken

package main

type flag struct{ up bool }

func (f *flag) raise()       { f.up = true }
func (f *flag) raised() bool { return f.up }
