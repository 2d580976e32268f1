package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"example.com/spiderlab/internal/proc"
	"example.com/spiderlab/kit/timeline/picture"
	"example.com/spiderlab/tools/course"
)

// draw runs the lesson in dir with the given flags, and writes its timeline to svg.
func draw(svg, dir string, flags []string) error {
	tmp, err := os.MkdirTemp("", "docgen")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tmp)
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	lessons, err := course.Find(context.Background(), tmp, func(name string) bool { return name == filepath.Base(dir) })
	if err != nil {
		return err
	}
	crawl, err := lessons[0].Record(context.Background(), proc.Command{Args: flags, Dir: dir})
	if err != nil {
		return fmt.Errorf("running %s: %w", dir, err)
	}
	var image bytes.Buffer
	if err := picture.WriteSVG(&image, crawl.Run); err != nil {
		return err
	}
	return os.WriteFile(svg, image.Bytes(), 0o666)
}
