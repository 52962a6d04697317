package suite

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
	"sightline/internal/suite/checkfile"
)

// Choice says which of the checks that were read are to run.
type Choice struct {
	// Paths are files, folders and FILE:LINE.
	Paths []string
	// A check must match one of Names and one of Tags, where there are any, and none of SkipTags.
	Names, Tags, SkipTags []string
}

// withLine also takes the column that editors and compilers add.
var withLine = regexp.MustCompile(`^(.+?):(\d{1,9})(?::\d*)?$`)

// SplitLine reads FILE:LINE. The line is 0 for a plain path.
func SplitLine(written string) (path string, line int) {
	parts := withLine.FindStringSubmatch(written)
	if _, err := os.Stat(written); err == nil || parts == nil {
		return written, 0
	}
	line, _ = strconv.Atoi(parts[2]) // nine digits always fit
	return parts[1], max(line, 1)
}

// Files lists the paths without their lines.
func (c Choice) Files() []string {
	var paths []string
	for _, written := range c.Paths {
		path, _ := SplitLine(written)
		paths = append(paths, path)
	}
	return paths
}

// Of keeps the chosen checks.
func (c Choice) Of(all []*checkfile.Check) ([]*checkfile.Check, error) {
	c.Tags = checkfile.Tags(strings.Join(c.Tags, ","))
	c.SkipTags = checkfile.Tags(strings.Join(c.SkipTags, ","))
	if err := c.checkForTypos(all); err != nil {
		return nil, err
	}

	atPaths := map[*checkfile.Check]bool{}
	for _, written := range c.Paths {
		found, err := checksAt(written, all)
		if err != nil {
			return nil, err
		}
		for _, check := range found {
			atPaths[check] = true
		}
	}

	var chosen []*checkfile.Check
	for _, check := range all {
		if atPaths[check] && c.takes(check) {
			chosen = append(chosen, check)
		}
	}
	if len(chosen) == 0 {
		return nil, fault.New(
			fault.Invalid,
			"none of the %d checks is left by these paths, names and tags together",
			len(all),
		)
	}
	return chosen, nil
}

// checkForTypos refuses a name or a tag that matches no check, since it would leave checks out unseen.
func (c Choice) checkForTypos(all []*checkfile.Check) error {
	var known []string
	for _, check := range all {
		known = append(known, check.Tags...)
	}
	slices.Sort(known)
	for _, tag := range c.Tags {
		if !slices.Contains(known, tag) {
			list := strings.Join(slices.Compact(known), ", ")
			return fault.New(fault.Invalid, "no check has the tag %s; the tags are [%s]", scrub.Quote(tag), list)
		}
	}

	for _, name := range c.Names {
		if !slices.ContainsFunc(all, func(check *checkfile.Check) bool { return match.Filter(name, check.Name) }) {
			return fault.New(fault.Invalid, "no check has %s in its name; --list shows them", scrub.Quote(name))
		}
	}
	return nil
}

func (c Choice) takes(check *checkfile.Check) bool {
	hasTag := func(tag string) bool { return slices.Contains(check.Tags, tag) }
	hasName := func(name string) bool { return match.Filter(name, check.Name) }
	if slices.ContainsFunc(c.SkipTags, hasTag) {
		return false
	}
	if len(c.Tags) > 0 && !slices.ContainsFunc(c.Tags, hasTag) {
		return false
	}
	return len(c.Names) == 0 || slices.ContainsFunc(c.Names, hasName)
}

// checksAt lists the checks of a file or a folder, or the variants of the one that holds FILE:LINE.
func checksAt(written string, all []*checkfile.Check) ([]*checkfile.Check, error) {
	path, line := SplitLine(written)
	inside := slices.DeleteFunc(
		slices.Clone(all),
		func(check *checkfile.Check) bool { return !holds(path, check.File) },
	)
	if line == 0 {
		return inside, nil
	}

	text, err := userfile.ReadText(path)
	if err != nil || len(inside) == 0 || line > strings.Count(text, "\n")+1 {
		return nil, fault.New(fault.Invalid, "%s is no line of a check file", written)
	}
	// A line above the first check, such as a comment, belongs to that.
	start := inside[0].Line
	for _, check := range inside {
		if check.Line <= line {
			start = check.Line
		}
	}
	return slices.DeleteFunc(inside, func(check *checkfile.Check) bool { return check.Line != start }), nil
}

// holds reports a path that is the file, or a folder above it.
func holds(path, file string) bool {
	inside, err := filepath.Rel(checkfile.Absolute(path), checkfile.Absolute(file))
	return err == nil && filepath.IsLocal(inside)
}

// skipReason is empty for a check that is to run.
func skipReason(c *checkfile.Check) string {
	if c.Skip == "" && c.Login != nil && skipReason(c.Login) != "" {
		return "its sign-in, " + c.Login.File + ", is skipped"
	}
	return c.Skip
}

// AllSkipped reports checks of which none would run.
func AllSkipped(checks []*checkfile.Check) bool {
	return !slices.ContainsFunc(checks, func(c *checkfile.Check) bool { return skipReason(c) == "" })
}

// Shard keeps every Nth check, from the Kth on. It takes K/N, and keeps all for "".
func Shard(checks []*checkfile.Check, written string) ([]*checkfile.Check, error) {
	if written == "" {
		return checks, nil
	}
	part, parts, isValid := parseShard(written)
	if !isValid {
		return nil, fault.New(
			fault.Invalid,
			"--shard is K/N with K from 1 to N, such as 1/3, not %s",
			scrub.Quote(written),
		)
	}
	if part > len(checks) {
		return nil, fault.New(
			fault.Invalid, "shard %s is empty, since there are only %d checks; use fewer shards", written, len(checks),
		)
	}

	var own []*checkfile.Check
	for i, c := range checks {
		if i%parts == part-1 {
			own = append(own, c)
		}
	}
	return own, nil
}

func parseShard(written string) (part, parts int, isValid bool) {
	before, after, _ := strings.Cut(written, "/")
	part, partErr := strconv.Atoi(strings.TrimSpace(before))
	parts, partsErr := strconv.Atoi(strings.TrimSpace(after))
	if partErr != nil || partsErr != nil {
		return 0, 0, false
	}
	return part, parts, part >= 1 && part <= parts
}

// WithLogins puts before the checks those that they sign in with.
func WithLogins(checks []*checkfile.Check) []*checkfile.Check {
	var all []*checkfile.Check
	added := map[*checkfile.Check]bool{}
	var add func(*checkfile.Check)
	add = func(c *checkfile.Check) {
		if c == nil || added[c] {
			return
		}
		added[c] = true
		add(c.Login)
		all = append(all, c)
	}

	for _, c := range checks {
		add(c.Login)
	}
	for _, c := range checks {
		add(c)
	}
	return all
}
