package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/suite/checkfile"
)

// Choice says which of the checks that were read are to run.
type Choice struct {
	// Paths are files, folders and FILE:LINE.
	Paths []string
	// A check must match one of Names and one of Tags, where there are any, and none of SkipTags.
	Names, Tags, SkipTags []string
}

var withLine = regexp.MustCompile(`^(.+?):(\d{1,9})(?::\d*)?$`)

// SplitLine reads FILE:LINE. The line is 0 for a plain path.
func SplitLine(written string) (path string, line int) {
	parts := withLine.FindStringSubmatch(written)
	if _, err := os.Stat(written); err == nil || parts == nil {
		return written, 0
	}
	line, _ = strconv.Atoi(parts[2])
	return parts[1], max(line, 1)
}

// Files lists the paths without their lines.
func (c Choice) Files() (paths []string) {
	for _, written := range c.Paths {
		path, _ := SplitLine(written)
		paths = append(paths, path)
	}
	return paths
}

// Of keeps the chosen checks. A name or a tag that matches none is an error, since a typo would leave checks out unseen.
func (c Choice) Of(all []*checkfile.Check) ([]*checkfile.Check, error) {
	tags, skipTags := checkfile.Tags(strings.Join(c.Tags, ",")), checkfile.Tags(strings.Join(c.SkipTags, ","))
	hasName := func(check *checkfile.Check, name string) bool {
		return scrub.Matches(scrub.Fold(name), scrub.Fold(check.Name))
	}
	var known []string
	for _, check := range all {
		known = append(known, check.Tags...)
	}
	for _, tag := range tags {
		if slices.Sort(known); !slices.Contains(known, tag) {
			return nil, fault.New(
				fault.Invalid,
				"no check has the tag %s; the tags are [%s]",
				scrub.Quote(tag),
				strings.Join(slices.Compact(known), ", "),
			)
		}
	}
	for _, name := range c.Names {
		if !slices.ContainsFunc(all, func(check *checkfile.Check) bool { return hasName(check, name) }) {
			return nil, fault.New(fault.Invalid, "no check has %s in its name; --list shows them", scrub.Quote(name))
		}
	}
	placed, err := c.placed(all)
	chosen := slices.DeleteFunc(placed, func(check *checkfile.Check) bool {
		hasTag := func(tag string) bool { return slices.Contains(check.Tags, tag) }
		return len(tags) > 0 && !slices.ContainsFunc(tags, hasTag) || slices.ContainsFunc(skipTags, hasTag) ||
			len(c.Names) > 0 && !slices.ContainsFunc(c.Names, func(name string) bool { return hasName(check, name) })
	})
	if err == nil && len(chosen) == 0 {
		err = fault.New(
			fault.Invalid,
			"none of the %d checks is left by these paths, names and tags together",
			len(all),
		)
	}
	return chosen, err
}

// placed keeps, of a file that is named only with lines, the checks that hold those lines.
func (c Choice) placed(all []*checkfile.Check) ([]*checkfile.Check, error) {
	kept := map[*checkfile.Check]bool{}
	for _, written := range c.Paths {
		path, line := SplitLine(written)
		inside := slices.DeleteFunc(
			slices.Clone(all),
			func(check *checkfile.Check) bool { return !holds(path, check.File) },
		)
		if text, err := os.ReadFile(
			path,
		); line > 0 &&
			(err != nil || len(inside) == 0 || line > strings.Count(string(text), "\n")+1) {
			return nil, fault.New(fault.Invalid, "%s is no line of a check file", written)
		}
		begins := 0
		for _, check := range inside {
			if check.Line <= line || begins == 0 {
				begins = check.Line
			}
		}
		for _, check := range inside {
			kept[check] = kept[check] || line == 0 || check.Line == begins
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(check *checkfile.Check) bool { return !kept[check] }), nil
}

// holds reports a path that is the file, or a folder above it.
func holds(path, file string) bool {
	path, _ = filepath.Abs(path)
	file, _ = filepath.Abs(file)
	inside, err := filepath.Rel(path, file)
	return err == nil && filepath.IsLocal(inside)
}

// Owners finds the baseline that each name stands for, as its path or the end of that, and the checks that have them.
func Owners(checks []*checkfile.Check, names []string) (owners []*checkfile.Check, paths []string, err error) {
	form := func(path string) string {
		return "/" + strings.TrimSuffix(strings.ToLower(filepath.ToSlash(filepath.Clean(path))), ".png")
	}
	for _, name := range names {
		var found []string
		for _, c := range checks {
			for _, step := range c.Steps {
				path := c.BaselinePath(step.Baseline)
				if step.Baseline == "" ||
					!strings.HasSuffix(form(path), form(name)) && !strings.EqualFold(step.Baseline, name) &&
						!checkfile.SameFile(path, name) {
					continue
				} else if found = append(
					found,
					path,
				); !slices.Contains(
					owners,
					c,
				) {
					owners = append(owners, c)
				}
			}
		}
		if found == nil {
			return nil, nil, fault.New(
				fault.Invalid,
				"--approve names %s, and no chosen check has such a screenshot",
				scrub.Quote(name),
			)
		} else if len(found) > 1 {
			return nil, nil, fault.New(
				fault.Invalid,
				"--approve %s fits several baselines; name one of:\n  %s",
				scrub.Quote(name),
				strings.Join(found, "\n  "),
			)
		}
		paths = append(paths, found[0])
	}
	return owners, paths, nil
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
func Shard(checks []*checkfile.Check, written string) (own []*checkfile.Check, err error) {
	var k, n int
	if written == "" {
		return checks, nil
	} else if _, err := fmt.Sscanf(written+"$", "%d/%d$", &k, &n); err != nil || k < 1 || k > n {
		return nil, fault.New(
			fault.Invalid,
			"--shard is K/N with K from 1 to N, such as 1/3, not %s",
			scrub.Quote(written),
		)
	} else if k > len(checks) {
		return nil, fault.New(
			fault.Invalid,
			"shard %s is empty, since there are only %d checks; use fewer shards",
			written,
			len(checks),
		)
	}
	for i := k - 1; i < len(checks); i += n {
		own = append(own, checks[i])
	}
	return own, nil
}

// WithLogins puts before the checks those that they sign in with.
func WithLogins(checks []*checkfile.Check) (all []*checkfile.Check) {
	added := map[*checkfile.Check]bool{nil: true}
	var add func(*checkfile.Check)
	add = func(c *checkfile.Check) {
		if !added[c] {
			added[c] = true
			add(c.Login)
			all = append(all, c)
		}
	}
	for _, c := range checks {
		add(c.Login)
	}
	for _, c := range checks {
		add(c)
	}
	return all
}
