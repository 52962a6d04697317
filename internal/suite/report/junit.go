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

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

func (r Run) junitCounts(name string) junitCounts {
	return junitCounts{
		Name:     name,
		Tests:    len(r.Outcomes),
		Failures: r.count("fail"),
		Errors:   r.count("error"),
		Time:     seconds(r.Took.Milliseconds()),
	}
}

func junitProblemOf(o suite.Outcome) *junitProblem {
	details := append(causes(o), o.Failure.Snapshot)
	return &junitProblem{
		Message: scrub.Line(o.Failure.Message, 500),
		Type:    string(o.Failure.Code),
		Detail:  strings.TrimSpace(strings.Join(details, "\n\n")),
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
		c.Skipped = &junitSkip{Message: o.Skipped}
	case "flaky":
		for _, earlier := range o.Earlier {
			c.Flaky = append(c.Flaky, junitFlake(*junitProblemOf(earlier)))
		}
	}
	return c
}

// JUnit has a suite for each file, and a case for each check.
func (r Run) JUnit() ([]byte, error) {
	var files []string
	byFile := map[string][]suite.Outcome{}
	for _, o := range r.Outcomes {
		if byFile[o.Check.File] == nil {
			files = append(files, o.Check.File)
		}
		byFile[o.Check.File] = append(byFile[o.Check.File], o)
	}

	whole := junitRun{junitCounts: r.junitCounts("sightline")}
	for _, file := range files {
		whole.Suites = append(whole.Suites, r.junitSuiteOf(file, byFile[file]))
	}
	encoded, err := xml.MarshalIndent(whole, "", "  ")
	return slices.Concat([]byte(xml.Header), encoded, []byte("\n")), err
}

func (r Run) junitSuiteOf(file string, outcomes []suite.Outcome) junitSuite {
	part := Run{Outcomes: outcomes}
	var cases []junitCase
	for _, o := range outcomes {
		part.Took += time.Duration(o.DurationMS) * time.Millisecond
		cases = append(cases, junitCaseOf(o))
	}
	return junitSuite{
		junitCounts: part.junitCounts(filepath.ToSlash(file)),
		Skipped:     part.count("skip"),
		Timestamp:   r.Began.UTC().Format("2006-01-02T15:04:05"),
		Cases:       cases,
	}
}
