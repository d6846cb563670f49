package report

import (
	"encoding/json"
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
	rules := slices.Sorted(maps.Keys(check.Rules))
	for _, rule := range rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule, sarifText{check.Rules[rule]}})
	}
	for _, f := range c.Findings {
		result := sarifResult{
			RuleID: f.Rule, RuleIndex: slices.Index(rules, f.Rule), Level: f.Severity.String(),
			Message: sarifText{sarifEscaper.Replace(f.Message)}, Locations: []sarifLocation{c.sarifLocation(f.Site)},
		}
		if f.Cause.File != "" {
			result.Related = []sarifLocation{c.sarifLocation(f.Cause)}
		}
		run.Results = append(run.Results, result)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifEscaper keeps a name from being read as a link, which SARIF allows in plain text.
var sarifEscaper = strings.NewReplacer("](", `\](`)
