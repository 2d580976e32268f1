// Package cli holds what the course's programs share at a terminal: flags whose
// misuse gets one clear line and exit status 2, and text that is safe to print.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

// Parse reads the command line into the flag package's flags, and refuses
// other arguments. For -h it prints about and the flags, and exits.
func Parse(about string) {
	if args := ParseArgs(about); len(args) > 0 {
		Refuse(errors.New("this program takes only flags: put a flag's name before each value"))
	}
}

// ParseArgs is like Parse, but returns the arguments that follow the flags.
func ParseArgs(about string) []string {
	flags := flag.CommandLine
	flags.Init(flags.Name(), flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	switch err := flags.Parse(os.Args[1:]); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(about, "\n\nFlags:\n")
		flags.SetOutput(os.Stdout)
		flags.PrintDefaults()
		os.Exit(0)
	case err != nil:
		Refuse(err)
	}
	return flags.Args()
}

// ParseMixed is like ParseArgs, but flags may also follow the arguments.
func ParseMixed(about string) (args []string) {
	program := os.Args[0]
	for rest := ParseArgs(about); len(rest) > 0; rest = ParseArgs(about) {
		args, os.Args = append(args, rest[0]), append([]string{program}, rest[1:]...)
	}
	return args
}

// Refuse reports wrong usage and exits.
func Refuse(err error) {
	fmt.Fprintf(os.Stderr, "%v (-h lists the flags)\n", err)
	os.Exit(2)
}

// Given reports whether the command line set the named flag.
func Given(name string) (given bool) {
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// Count defines a flag for a whole number from low to high. Its default is *p.
func Count(p *int, name string, low, high int, usage string) {
	define(p, name, usage, func(s string) (int, error) {
		n, err := strconv.Atoi(strings.ReplaceAll(s, "_", ""))
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("want a whole number from %d to %d", low, high)
		}
		return n, nil
	})
}

// Duration defines a flag for a time from low to high. Its default is *p.
func Duration(p *time.Duration, name string, low, high time.Duration, usage string) {
	define(p, name, usage, func(s string) (time.Duration, error) {
		d, err := time.ParseDuration(s)
		if err != nil {
			return 0, errors.New("want a time with its unit, such as 50ms or 2s")
		}
		if d < low || d > high {
			return 0, fmt.Errorf("want a time from %v to %v", low, high)
		}
		return d, nil
	})
}

func define[T int | time.Duration](p *T, name, usage string, parse func(string) (T, error)) {
	if *p > 0 {
		usage += fmt.Sprintf(" (default %v)", *p)
	}
	flag.Func(name, usage, func(s string) (err error) {
		*p, err = parse(strings.TrimSpace(s))
		return err
	})
}
