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
	accepted, about := map[int]bool{}, make([][]*model.Record, len(c.Findings))
	for i, f := range c.Findings {
		about[i] = c.recordsNamed(f.Type)
	}
	for _, ignore := range c.Policy.Ignores {
		pattern := compare.ParsePattern(ignore.Type)
		// A gap is a finding only under Strict, and one policy serves runs with and without it.
		used := ignore.Rule == CoverageGap && !c.Strict
		for i, records := range about {
			if c.Findings[i].Rule == ignore.Rule && len(pattern.Select(records)) > 0 {
				accepted[i], used = true, true
			}
		}
		if !used {
			c.reportOn(prose.Printable(ignore.Type), ignore.site, compare.Warning, NothingToIgnore{ignore.Rule, ignore.Type})
		}
	}
	var kept []compare.Finding
	for i, f := range c.Findings {
		if !accepted[i] {
			kept = append(kept, f)
		}
	}
	c.Findings, c.Ignored = kept, len(accepted)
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
