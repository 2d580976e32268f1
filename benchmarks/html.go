package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"example.com/spiderlab/kit/timeline"
	"example.com/spiderlab/kit/timeline/page"
)

// checkFolder catches a mistyped -html before the races, not after them.
func checkFolder(file string) error {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return fmt.Errorf("-html: %s is a folder", file)
	}
	if _, err := os.Stat(filepath.Dir(file)); err != nil {
		return fmt.Errorf("-html: %w", err)
	}
	return nil
}

// writeHTML writes the page that replays the crawls that the tables show.
func writeHTML(file string, races []*race) error {
	var replays [][]*timeline.Run
	for _, r := range races {
		var runs []*timeline.Run
		for _, res := range r.finishers() {
			runs = append(runs, res.Run)
		}
		replays = append(replays, runs)
	}
	f, err := os.Create(file)
	if err != nil {
		return err
	}
	return errors.Join(page.WriteRace(f, replays), f.Close())
}
