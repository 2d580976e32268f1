package main

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"example.com/spiderlab/explore/explain"
	"example.com/spiderlab/explore/page"
	"example.com/spiderlab/explore/program"
)

// writePage does what -html asks, for the last of the results.
func (c command) writePage(ctx context.Context, binary *program.Binary, last *program.Result) error {
	if !last.Failed() || len(last.Steps) == 0 {
		fmt.Fprintf(os.Stderr, "There is no failing schedule to show, so %s is not written.\n", c.html)
		return nil
	}
	result, err := binary.Inspect(ctx, last)
	if err != nil {
		return err
	}
	var html bytes.Buffer
	if err := page.Write(&html, explain.Story{Program: binary.Program, Result: result}); err != nil {
		return err
	}
	return os.WriteFile(c.html, html.Bytes(), 0o666)
}
