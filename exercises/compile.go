package main

// This file gives the verdict on an exercise that never gets to run.

import (
	"errors"
	"go/scanner"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/spiderlab/exercises/internal/rules"
	"example.com/spiderlab/explore/explain"
)

// breaksRules reads the student's file before any other tool does.
func breaksRules(t target, files map[string]string) (verdict, bool) {
	err := rules.Check(files["main.go"], t.starter(), slices.Collect(maps.Values(t.supplied)))
	if err == nil {
		return verdict{}, false
	}
	if refusal, ok := errors.AsType[rules.Refusal](err); ok {
		return verdict{failed, "It is refused.\n" + explain.Complaints(t.folder, files, string(refusal))}, true
	}
	var complaints strings.Builder
	scanner.PrintError(&complaints, err)
	return verdict{failed, "It does not compile.\n" + explain.Complaints(t.folder, files, complaints.String())}, true
}

var (
	testComplaintPattern = regexp.MustCompile(`(?m)^.*` + regexp.QuoteMeta(testName) + `:.*(\n\t.*)*`)
	compilerPattern      = regexp.MustCompile(`(?m)^# \S+/exercises/\w+( |$)`)
)

// compileVerdict shortens the compiler's complaints to the first few.
func compileVerdict(t target, files map[string]string, output string) (verdict, error) {
	// The rules have passed an exercise's imports. So if it never came to the
	// compiler, the fault is the machine's: a module that cannot be fetched, say.
	if t.exercise != nil && !compilerPattern.MatchString(output) {
		return verdict{}, errors.New(output)
	}
	// One about an exercise's test echoes the student's own mistake, unless it is the only one.
	if own := explain.Complaints(t.folder, files, testComplaintPattern.ReplaceAllString(output, "")); own != "" {
		return verdict{failed, "It does not compile.\n" + own}, nil
	}
	if t.exercise == nil || !strings.Contains(output, testName) {
		return verdict{}, errors.New(output)
	}
	if t.subject == "" {
		return verdict{failed, "It does not compile with its check. Keep the starter's names and types.\n" + explain.Complaints(t.folder, files, output)}, nil
	}
	signature := regexp.MustCompile(`(?m)^func ` + t.subject + `\(.*?(?: \{$| \{ )`).FindString(t.starter())
	return verdict{failed, "The check calls this function, so keep its name and its types:\n      " + strings.TrimRight(signature, " {") + "\n"}, nil
}
