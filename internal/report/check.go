package report

import (
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Check is the result of a check.
type Check struct {
	Inputs
	*check.Result
	PolicyPath string // empty if there is none
	// WorkingDir and Repository are what paths are shown relative to, for editors
	// and in SARIF.
	WorkingDir, Repository string
	Version                string
	// Partial is set if some input could not be read.
	Partial bool
}

// relativeTo returns a site's file relative to a folder if it lies inside, and
// otherwise as it is recorded.
func relativeTo(dir string, site model.Site) string {
	if rest, ok := strings.CutPrefix(site.Path(), strings.TrimSuffix(dir, "/")+"/"); ok {
		return rest
	}
	return site.File
}

func (c *Check) location(site model.Site) string {
	if site.File == "" {
		return c.Paths[0]
	}
	file := relativeTo(c.WorkingDir, site)
	if file == site.File && model.IsAbsolute(site.Dir) && path.Join(c.WorkingDir, file) != site.Path() {
		file = site.Path() // an editor could not find it otherwise
	}
	return model.Site{File: file, Line: site.Line}.String()
}

// Text writes one line for each finding, as compilers do, and then the coverage.
func (c *Check) Text(w io.Writer, style Style) error {
	p := newPage(w, style)
	for _, f := range c.Findings {
		p.line(p.paint(c.location(f.Site)+":", text.Bold), " ", p.severity(f.Severity), ": ", CheckMessage(f), " [", string(f.Rule), "]")
		c.writeVictims(p, f)
	}
	if len(c.Findings) > 0 {
		p.line()
	}
	p.compilations(c.Programs...)
	p.paragraph("Coverage: ", c.CoverageSummary())
	for _, gap := range c.Coverage.Gaps {
		p.paragraph("  "+p.paint("gap", text.FgYellow)+": ", GapText(gap))
	}
	if c.PolicyPath != "" {
		summary, evidence := c.PolicySummary()
		p.paragraph("Policy: ", summary)
		for _, fact := range evidence {
			p.paragraph("  "+fact.Label+": ", fact.Text)
		}
	}
	outcome, passed := c.Outcome()
	color := text.FgRed
	if passed {
		color = text.FgGreen
	}
	outcome = p.paint(outcome, text.Bold, color)
	if len(c.Findings) > 0 {
		outcome += ": " + severityCounts(c.Findings)
	}
	p.line(outcome, ".")
	return p.Flush()
}

// Outcome words the result.
func (c *Check) Outcome() (words string, passed bool) {
	switch {
	case c.Failed():
		return "Failed", false
	case c.Partial:
		return "Not checked in full", false
	default:
		return "Passed", true
	}
}

// CoverageSummary tells how much was checked.
func (c *Check) CoverageSummary() string {
	coverage, sources := c.Coverage, "no sources were found"
	if coverage.UnitsWithSources > 0 {
		sources = fmt.Sprintf("sources for %d of them (%s)", coverage.UnitsWithSources, prose.Count(coverage.SourceFiles, "file"))
	}
	if coverage.PreprocessedUnits > 0 {
		sources += fmt.Sprintf(", %d preprocessed", coverage.PreprocessedUnits)
	}
	summary := fmt.Sprintf("%s in %s; %s.", prose.Count(coverage.Types, "type"), prose.Count(coverage.Units, "unit"), sources)
	if coverage.CodeBytes == 0 {
		return summary
	}
	// Rounding down keeps 100% for a build that lacks nothing.
	return fmt.Sprintf("%s Debug info covers %d%% of the code.", summary, 100*coverage.DescribedBytes/coverage.CodeBytes)
}

// PolicySummary tells what the policy got, and lists the pack values by their evidence.
func (c *Check) PolicySummary() (summary string, evidence []Fact) {
	summary = fmt.Sprintf("%s: %s met", c.PolicyPath, prose.Count(len(c.Held), "requirement"))
	if c.Ignored > 0 {
		summary += ", " + prose.Count(c.Ignored, "finding") + " ignored"
	}
	byEvidence := lists.GroupBy(c.Held, func(held check.Held) check.Evidence { return held.Evidence })
	for _, kind := range []check.Evidence{check.Proven, check.Declared, check.Consistent, check.Predicted} {
		if list := byEvidence[kind]; len(list) > 0 {
			name := func(held check.Held) string { return held.Type + " (" + requirementText(held.Requirement) + ")" }
			evidence = append(evidence, Fact{string(kind), listSome(list, 8, name)})
		}
	}
	return summary + ".", evidence
}
