package check

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"

	"github.com/structlens/structlens/compare"
	"github.com/structlens/structlens/compare/fit"
	"github.com/structlens/structlens/model"
)

// Policy is what a project requires of its types. docs/policy.md describes it.
type Policy struct {
	Types   []TypeRule `toml:"type"`
	Ignores []Ignore   `toml:"ignore"`
}

// TypeRule selects types, and requires things of each.
type TypeRule struct {
	Match      string `toml:"match,omitempty"`
	DeclaredIn string `toml:"declared_in,omitempty"`

	Pack       *model.Bytes           `toml:"pack"`
	Size       *model.Bytes           `toml:"size"`
	MaxSize    *model.Bytes           `toml:"max_size"`
	NoPadding  bool                   `toml:"no_padding,omitempty"`
	MaxPadding *model.Bytes           `toml:"max_padding"`
	NoVPtr     bool                   `toml:"no_vptr,omitempty"`
	SameOn     []string               `toml:"same_on,omitempty"`
	Offsets    map[string]model.Bytes `toml:"offsets,omitempty"`
	BitOffsets map[string]model.Bits  `toml:"bit_offsets,omitempty"`

	site    model.Site
	filter  compare.Filter
	targets []*model.Target
}

// Ignore accepts the findings of one rule for some types.
type Ignore struct {
	Rule   compare.Rule `toml:"rule"`
	Type   string       `toml:"type"`
	Reason string       `toml:"reason"`

	site model.Site
}

var policyKeys = map[string][]string{
	"":       {"type", "ignore"},
	"type":   {"match", "declared_in", "pack", "size", "max_size", "no_padding", "max_padding", "no_vptr", "same_on", "offsets", "bit_offsets"},
	"ignore": {"rule", "type", "reason"},
}

// ParsePolicy reads a policy file. Anything in it that is not understood is an error.
func ParsePolicy(path, text string) (*Policy, error) {
	p := &Policy{}
	meta, err := toml.Decode(text, p)
	if parseError, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", path, parseError.Position.Line, model.Printable(parseError.Message))
	} else if err != nil {
		return nil, fmt.Errorf("%s: %s", path, model.Printable(strings.TrimPrefix(err.Error(), "toml: ")))
	}
	for _, key := range meta.Keys() {
		if err := checkKey(key); err != nil {
			lines := linesMatching(text, `(^|[\s\[{,."'])`+regexp.QuoteMeta(key[min(len(key), 2)-1])+`["']?\s*[=\].]`)
			return nil, fmt.Errorf("%v: %w", siteOf(path, lines, 0), err)
		}
	}
	headings := func(name string) []int { return linesMatching(text, `^\W*\[\[\s*`+name+`\s*\]\]`) }
	for i, lines := 0, headings("type"); i < len(p.Types); i++ {
		rule := &p.Types[i]
		if rule.site = siteOf(path, lines, i); err == nil {
			err = at(rule.site, rule.prepare())
		}
	}
	for i, lines := 0, headings("ignore"); i < len(p.Ignores); i++ {
		ignore := &p.Ignores[i]
		if ignore.site = siteOf(path, lines, i); err == nil {
			err = at(ignore.site, ignore.validate())
		}
	}
	return p, err
}

func at(site model.Site, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%v: %w", site, err)
}

// linesMatching finds lines again, as the TOML library does not tell them.
func linesMatching(text, pattern string) (numbers []int) {
	matches := regexp.MustCompile(pattern)
	for i, line := range strings.Split(text, "\n") {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") && matches.MatchString(line) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func siteOf(path string, lines []int, i int) model.Site {
	if i < len(lines) {
		return model.Site{File: path, Line: lines[i]}
	}
	return model.Site{File: path}
}

func checkKey(key toml.Key) error {
	for depth, section := range []string{"", key[0]}[:min(len(key), 2)] {
		if known := policyKeys[section]; !slices.Contains(known, key[depth]) {
			return fmt.Errorf("unknown key %q; did you mean %q?", key[depth], nearest(key[depth], known))
		}
	}
	return nil
}

func nearest[T ~string](word T, known []T) T {
	distance := func(other T) int { return levenshtein.ComputeDistance(strings.ToLower(string(word)), string(other)) }
	return slices.MinFunc(known, func(a, b T) int { return distance(a) - distance(b) })
}

func (r *TypeRule) prepare() error {
	if r.Match != "" {
		r.filter.Names = []*compare.Pattern{compare.ParsePattern(r.Match)}
	}
	if r.DeclaredIn != "" {
		pattern, err := compare.ParsePathPattern(r.DeclaredIn)
		if r.filter.DeclaredIn = []compare.PathPattern{pattern}; err != nil {
			return fmt.Errorf("declared_in: %w", err)
		}
	}
	for _, name := range r.SameOn {
		target, err := model.ParseTarget(name)
		if r.targets = append(r.targets, target); err != nil {
			return fmt.Errorf("same_on: %w", err)
		}
	}
	switch {
	case !r.filter.IsSet():
		return errors.New("a [[type]] needs match or declared_in")
	case r.Pack != nil && !slices.Contains(fit.PackValues, *r.Pack):
		return errors.New("pack must be 1, 2, 4, 8 or 16")
	case slices.ContainsFunc([]*model.Bytes{r.Size, r.MaxSize, r.MaxPadding}, func(n *model.Bytes) bool { return n != nil && (*n < 0 || *n > model.MaxSize) }):
		return errors.New("a size is out of range")
	case r.Pack == nil && r.Size == nil && r.MaxSize == nil && r.MaxPadding == nil && !r.NoPadding && !r.NoVPtr && len(r.SameOn)+len(r.Offsets)+len(r.BitOffsets) == 0:
		return errors.New("the [[type]] requires nothing; give one of " + strings.Join(policyKeys["type"][2:], ", "))
	default:
		return nil
	}
}

func (i *Ignore) validate() error {
	switch {
	case i.Rule == "" || i.Type == "" || strings.TrimSpace(i.Reason) == "":
		return errors.New("an [[ignore]] needs a rule, a type and a reason")
	case Rules[i.Rule] == "":
		return fmt.Errorf("unknown rule %q; did you mean %q?", i.Rule, nearest(i.Rule, slices.Sorted(maps.Keys(Rules))))
	default:
		return nil
	}
}

// applyIgnores drops the findings that the policy accepts.
func (c *checker) applyIgnores() {
	var unused []compare.Finding
	for _, ignore := range c.Policy.Ignores {
		pattern, before := compare.ParsePattern(ignore.Type), len(c.Findings)
		c.Findings = slices.DeleteFunc(c.Findings, func(f compare.Finding) bool {
			named := &model.Record{Name: f.Type}
			for _, a := range c.auditors {
				if records := a.Program.Named(f.Type); len(records) > 0 {
					named = records[0] // with its typedef names
				}
			}
			return f.Rule == ignore.Rule && len(pattern.Select([]*model.Record{named})) > 0
		})
		if c.Ignored += before - len(c.Findings); before == len(c.Findings) {
			unused = append(unused, compare.Finding{
				Rule: UnusedIgnore, Severity: compare.Warning, Type: model.Printable(ignore.Type), Site: ignore.site,
				Message: fmt.Sprintf("there is no %s finding for %q to ignore; remove the entry", ignore.Rule, ignore.Type),
			})
		}
	}
	c.Findings = append(c.Findings, unused...)
}
