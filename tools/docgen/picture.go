package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/spiderlab/kit/timeline"
)

// draw runs the lesson in dir with the given flags, and writes its timeline to svg.
func draw(svg, dir string, flags []string) error {
	scratch, err := os.MkdirTemp("", "docgen")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	record := filepath.Join(scratch, "timeline.json")
	lesson := exec.Command("go", append([]string{"run", ".", "-timeline", record}, flags...)...)
	lesson.Dir = dir
	if output, err := lesson.CombinedOutput(); err != nil {
		return fmt.Errorf("running %s: %w\n%s", dir, err, output)
	}
	data, err := os.ReadFile(record)
	if err != nil {
		return err
	}
	var run timeline.Run
	if err := json.Unmarshal(data, &run); err != nil {
		return err
	}
	var picture bytes.Buffer
	if err := run.WriteSVG(&picture); err != nil {
		return err
	}
	return os.WriteFile(svg, picture.Bytes(), 0o666)
}
