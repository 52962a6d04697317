package report

import (
	"encoding/xml"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sightline/internal/base/scrub"
	"sightline/internal/suite"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuite struct {
	junitCounts
	Skipped   int         `xml:"skipped,attr"`
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Line      int           `xml:"line,attr"`
	Time      string        `xml:"time,attr"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Skipped   *junitSkip    `xml:"skipped"`
	Flaky     []junitFlake  `xml:"flakyFailure"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitSkip struct {
	Message string `xml:"message,attr"`
}

// junitFlake is a failed attempt at a check that then passed, as Maven Surefire writes it.
type junitFlake struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Detail  string `xml:"stackTrace"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Detail  string `xml:",chardata"`
}

func (r Run) junitCounts(name string) junitCounts {
	return junitCounts{name, len(r.Outcomes), r.count("fail"), r.count("error"), seconds(r.Took.Milliseconds())}
}

func junitProblemOf(o suite.Outcome) *junitProblem {
	f := o.Failure
	return &junitProblem{
		scrub.Line(f.Message, 500),
		string(f.Code),
		strings.TrimSpace(strings.Join(append(causes(o), f.Snapshot), "\n\n")),
	}
}

func junitCaseOf(o suite.Outcome) junitCase {
	file, line := o.Place(failedStep(o))
	c := junitCase{
		Name:      o.Check.Name,
		Classname: filepath.ToSlash(o.Check.File),
		File:      filepath.ToSlash(file),
		Line:      line,
		Time:      seconds(o.DurationMS),
	}
	output := warnings(o)
	if f := o.Failure; f != nil {
		output = append(output, f.Console, f.Network)
	}
	c.Output = strings.TrimSpace(strings.Join(output, "\n"))
	switch state(o) {
	case "error":
		c.Error = junitProblemOf(o)
	case "fail":
		c.Failure = junitProblemOf(o)
	case "skip":
		c.Skipped = &junitSkip{o.Skipped}
	case "flaky":
		for _, earlier := range o.Earlier {
			problem := junitProblemOf(earlier)
			c.Flaky = append(c.Flaky, junitFlake{problem.Message, problem.Type, problem.Detail})
		}
	}
	return c
}

// JUnit has a suite for each file, and a case for each check.
func (r Run) JUnit() ([]byte, error) {
	var suites []junitSuite
	for i, first := range r.Outcomes {
		inFile := func(o suite.Outcome) bool { return o.Check.File == first.Check.File }
		if slices.IndexFunc(r.Outcomes, inFile) < i {
			continue
		}
		var own Run
		s := junitSuite{Timestamp: r.Began.UTC().Format("2006-01-02T15:04:05")}
		for _, o := range r.Outcomes[i:] {
			if inFile(o) {
				own.Outcomes, own.Took = append(own.Outcomes, o), own.Took+time.Duration(o.DurationMS)*time.Millisecond
				s.Cases = append(s.Cases, junitCaseOf(o))
			}
		}
		s.junitCounts, s.Skipped = own.junitCounts(filepath.ToSlash(first.Check.File)), own.count("skip")
		suites = append(suites, s)
	}
	encoded, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: r.junitCounts("sightline"), Suites: suites}, "", "  ")
	return slices.Concat([]byte(xml.Header), encoded, []byte("\n")), err
}
