package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Ignore accepts the findings of one rule for some types.
type Ignore struct {
	Rule   compare.Rule `toml:"rule"`
	Type   string       `toml:"type"`
	Reason string       `toml:"reason"`

	site model.Site
}

func (i *Ignore) validate() error {
	if i.Rule == "" || i.Type == "" || strings.TrimSpace(i.Reason) == "" {
		return errors.New("an [[ignore]] needs a rule, a type and a reason")
	}
	if slices.Contains(Rules, i.Rule) {
		return nil
	}
	var names []string
	for _, rule := range Rules {
		names = append(names, string(rule))
	}
	slices.Sort(names)
	return unknown("rule", string(i.Rule), names)
}

// applyIgnores drops the findings that the policy accepts. Entries may overlap.
func (c *checker) applyIgnores() {
	var ofFindings, ofIgnores []Ignore
	for _, ignore := range c.Policy.Ignores {
		if ignore.Rule == UnusedIgnore {
			ofIgnores = append(ofIgnores, ignore)
		} else {
			ofFindings = append(ofFindings, ignore)
		}
	}
	c.dropAccepted(ofFindings)
	c.dropAccepted(ofIgnores)
}

func (c *checker) dropAccepted(ignores []Ignore) {
	byRule := map[compare.Rule]*findingIndex{}
	accepted := map[int]bool{}
	var unused []Ignore
	for _, ignore := range ignores {
		if byRule[ignore.Rule] == nil {
			byRule[ignore.Rule] = c.indexFindings(ignore.Rule)
		}
		index := byRule[ignore.Rule]
		records := index.Named(compare.ParsePattern(ignore.Type))
		for _, r := range records {
			for _, number := range index.numbers[r.Name] {
				accepted[number] = true
			}
		}
		// A gap is a finding only under Strict, and one policy serves runs with and without it.
		if len(records) == 0 && (ignore.Rule != CoverageGap || c.Strict) {
			unused = append(unused, ignore)
		}
	}
	var kept []compare.Finding
	for i, f := range c.Findings {
		if !accepted[i] {
			kept = append(kept, f)
		}
	}
	c.Findings, c.Ignored = kept, c.Ignored+len(accepted)
	for _, ignore := range unused {
		c.reportOn(prose.Printable(ignore.Type), ignore.site, compare.Warning, NothingToIgnore{ignore.Rule, ignore.Type})
	}
}

// findingIndex finds the findings of one rule by what they are about.
type findingIndex struct {
	*compare.Index
	numbers map[string][]int // by name
}

func (c *checker) indexFindings(rule compare.Rule) *findingIndex {
	var records []*model.Record
	numbers := map[string][]int{}
	for i, f := range c.Findings {
		if f.Rule != rule {
			continue
		}
		if numbers[f.Type] == nil {
			records = append(records, c.recordsNamed(f.Type)...)
		}
		numbers[f.Type] = append(numbers[f.Type], i)
	}
	return &findingIndex{compare.NewIndex(records), numbers}
}

// recordsNamed returns what a finding may be about: the records of that name,
// which have typedef names too, or the bare name of a file or a gap.
func (c *checker) recordsNamed(name string) []*model.Record {
	records := []*model.Record{{Name: name}}
	for _, a := range c.auditors {
		records = append(records, a.Program.Named(name)...)
	}
	return records
}
