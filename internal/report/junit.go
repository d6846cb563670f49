package report

import (
	"encoding/xml"
	"fmt"
	"io"

	"github.com/structlens/structlens/internal/compare/check"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Suite   struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Cases    []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes each error as a failed test, and all else as a passed one.
func (c *Check) JUnit(w io.Writer) error {
	var out junitSuites
	suite := &out.Suite
	for _, f := range c.Findings {
		test := junitCase{Class: string(f.Rule), Name: f.Type}
		// A requirement has one name, whether it is met or not.
		if broken, isPolicy := f.Problem.(check.Violation); isPolicy {
			test.Name += ": " + requirementText(broken.Requirement)
		}
		message := CheckMessage(f)
		line := c.location(f.Site) + ": " + f.Severity.String() + ": " + message
		if c.Fails(f) {
			test.Failure = &junitFailure{message, line}
			suite.Failures++
		} else {
			test.Output = line
		}
		suite.Cases = append(suite.Cases, test)
	}
	for _, held := range c.Held {
		suite.Cases = append(suite.Cases, junitCase{Class: string(held.Rule()), Name: held.Type + ": " + requirementText(held.Requirement), Output: string(held.Evidence)})
	}
	coverage := junitCase{Class: "coverage", Name: "coverage"}
	coverage.Output = c.CoverageSummary() + "\n"
	if c.Partial {
		const partial = "Some input could not be read, so the build was not checked in full."
		coverage.Failure = &junitFailure{partial, partial}
		suite.Failures++
	}
	for _, gap := range c.Coverage.Gaps {
		coverage.Output += "gap: " + GapText(gap) + "\n"
	}
	suite.Cases = append(suite.Cases, coverage)
	numberNamesakes(suite.Cases)
	suite.Name, suite.Tests = "structlens check", len(suite.Cases)

	text, err := xml.MarshalIndent(out, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

// numberNamesakes makes the names distinct, as CI systems show one case for each.
func numberNamesakes(cases []junitCase) {
	type fullName struct{ class, name string }
	count := map[fullName]int{}
	for i, test := range cases {
		key := fullName{test.Class, test.Name}
		count[key]++
		if count[key] > 1 {
			cases[i].Name += fmt.Sprintf(" #%d", count[key])
		}
	}
}
