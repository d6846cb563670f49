package report

import (
	"fmt"
	"io"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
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
		ID      compare.Rule `json:"id"`
		Short   sarifText    `json:"shortDescription"`
		Full    sarifText    `json:"fullDescription"`
		Help    sarifText    `json:"help"`
		Default struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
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
		ID       int       `json:"id,omitempty"`
		Message  sarifText `json:"message,omitzero"`
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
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
	// GitHub shows no result without a line.
	l.Physical.Artifact.URI, l.Physical.Region.StartLine = uri.String(), max(site.Line, 1)
	return l
}

// SARIF writes the findings for a code scanning service.
func (c *Check) SARIF(w io.Writer) error {
	run := sarifRun{Invocations: []sarifInvocation{{!c.Partial}}, Results: []sarifResult{}}
	run.Tool.Driver, run.Properties.Coverage = sarifDriver{Name: "structlens", Version: c.Version}, c.coverageJSON()
	rules := slices.Sorted(maps.Keys(ruleDescriptions))
	for _, rule := range rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, describeRule(rule))
	}
	for _, f := range c.Findings {
		run.Results = append(run.Results, c.sarifResult(f, slices.Index(rules, f.Rule)))
	}
	encoder := newEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func describeRule(rule compare.Rule) sarifRule {
	d := ruleDescriptions[rule]
	described := sarifRule{ID: rule, Short: sarifText{d.title}, Full: sarifText{d.harm}, Help: sarifText{d.remedy}}
	described.Default.Level = d.usual.String()
	return described
}

// sarifResult links the related lines from the message, as GitHub shows no others.
func (c *Check) sarifResult(f compare.Finding, ruleIndex int) sarifResult {
	const mostRelated = 100 // that GitHub keeps
	result := sarifResult{RuleID: f.Rule, RuleIndex: ruleIndex, Level: f.Severity.String(), Locations: []sarifLocation{c.sarifLocation(f.Site)}}
	var links []string
	listed := map[sarifLocation]bool{result.Locations[0]: true}
	for _, site := range append([]model.Site{f.Cause}, f.Related...) {
		related := c.sarifLocation(site)
		if site.File == "" || listed[related] || len(links) == mostRelated {
			continue
		}
		listed[related] = true
		place := model.Site{File: path.Base(site.File), Line: site.Line}.String()
		related.ID, related.Message = len(links)+1, sarifText{sarifLinkEscaper.Replace(place)}
		result.Related = append(result.Related, related)
		links = append(links, fmt.Sprintf("[%s](%d)", related.Message.Text, related.ID))
	}
	result.Message.Text = sarifEscaper.Replace(CheckMessage(f))
	if links != nil {
		result.Message.Text += ". See " + strings.Join(links, ", ") + "."
	}
	return result
}

var sarifLinkEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

// sarifEscaper keeps a name from being read as a link, which SARIF allows in plain text.
var sarifEscaper = strings.NewReplacer("](", `\](`)
