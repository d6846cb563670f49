package report

import (
	"io"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/model"
)

// These are the parts of SARIF 2.1.0 that are written.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
		Properties  struct {
			Coverage coverageJSON `json:"coverage"`
		} `json:"properties"`
	}
	sarifInvocation struct {
		Successful bool `json:"executionSuccessful"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID          compare.Rule `json:"id"`
		Description sarifText    `json:"shortDescription"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    compare.Rule    `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
)

// ruleDescriptions has every rule that check can report.
var ruleDescriptions = map[compare.Rule]string{
	check.LayoutConflict:   "One type is laid out in two ways",
	check.PackMismatch:     "One type is packed in two ways",
	check.PackLeak:         "A type is packed though its own header does not ask for it",
	check.PackNotApplied:   "The source asks for packing that the binary does not show",
	check.MissingDebugInfo: "A binary has no debug info, so nothing in it was checked",
	check.CoverageGap:      "Part of the build could not be checked",
	check.PolicyPack:       "A type is not packed as the policy requires",
	check.PolicySize:       "A type does not have the size that the policy requires",
	check.PolicyPadding:    "A type has more padding than the policy allows",
	check.PolicyOffset:     "A member is not where the policy requires",
	check.PolicyMember:     "A member does not have the type or width that the policy requires",
	check.PolicyVPtr:       "A type has a vptr, which the policy forbids",
	check.PolicySameOn:     "A type's layout is not the same on the ABIs that the policy lists",
	check.PolicyUnmatched:  "A policy rule matches no type",
	check.UnusedIgnore:     "A policy ignores a finding that does not occur",

	compare.UnexplainedLayout: "No rule of the ABI gives a type's layout",
	compare.VPtrMismatch:      "A vptr is not where the ABI puts it",
	compare.MisalignedVPtr:    "Packing misaligns a vptr",
	compare.MisalignedAtomic:  "Packing misaligns an atomic",
	compare.MisalignedMember:  "Packing misaligns a member on a target that faults on unaligned access",
}

func (c *Check) sarifLocation(site model.Site) (l sarifLocation) {
	if site.File == "" {
		site.File = c.Paths[0]
	}
	if !model.IsAbsolute(site.Path()) && site.Dir == "" {
		site.Dir = c.WorkingDir
	}
	uri := url.URL{Path: relativeTo(c.Repository, site)}
	// A path that climbs out of the repository would be resolved against the wrong folder.
	if strings.HasPrefix(uri.Path, "../") && model.IsAbsolute(site.Path()) {
		uri.Path = site.Path()
	}
	if model.IsAbsolute(uri.Path) {
		uri.Scheme, uri.Path = "file", path.Join("/", uri.Path)
	}
	l.Physical.Artifact.URI, l.Physical.Region.StartLine = uri.String(), site.Line
	return l
}

// SARIF writes the findings for a code scanning service.
func (c *Check) SARIF(w io.Writer) error {
	run := sarifRun{Invocations: []sarifInvocation{{!c.Partial}}, Results: []sarifResult{}}
	run.Tool.Driver, run.Properties.Coverage = sarifDriver{Name: "structlens", Version: c.Version}, c.coverageJSON()
	rules := slices.Sorted(maps.Keys(ruleDescriptions))
	for _, rule := range rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule, sarifText{ruleDescriptions[rule]}})
	}
	for _, f := range c.Findings {
		result := sarifResult{
			RuleID: f.Rule, RuleIndex: slices.Index(rules, f.Rule), Level: f.Severity.String(),
			Message: sarifText{sarifEscaper.Replace(CheckMessage(f))}, Locations: []sarifLocation{c.sarifLocation(f.Site)},
		}
		if f.Cause.File != "" && f.Cause != f.Site {
			result.Related = []sarifLocation{c.sarifLocation(f.Cause)}
		}
		result.Related = append(result.Related, each(f.Related, c.sarifLocation)...)
		run.Results = append(run.Results, result)
	}
	encoder := newEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifEscaper keeps a name from being read as a link, which SARIF allows in plain text.
var sarifEscaper = strings.NewReplacer("](", `\](`)
