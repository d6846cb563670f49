package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// Policy is what a project requires of its types. docs/policy.md describes it.
type Policy struct {
	Types   []TypeRule
	Ignores []Ignore
	// Acceptances are for diff and compat.
	Acceptances []diff.Acceptance
}

// TypeRule selects types, and requires things of each.
type TypeRule struct {
	Match      string `toml:"match,omitempty"`
	DeclaredIn string `toml:"declared_in,omitempty"`

	Pack        *model.Bytes         `toml:"pack"`
	Size        *model.Bytes         `toml:"size"`
	MaxSize     *model.Bytes         `toml:"max_size"`
	NoPadding   bool                 `toml:"no_padding,omitempty"`
	MaxPadding  *model.Bytes         `toml:"max_padding"`
	NoVPtr      bool                 `toml:"no_vptr,omitempty"`
	SameOn      []string             `toml:"same_on,omitempty"`
	SameLine    []string             `toml:"same_cache_line,omitempty"`
	OtherLines  []string             `toml:"separate_cache_lines,omitempty"`
	CacheLine   *model.Bytes         `toml:"cache_line"`
	LineAligned bool                 `toml:"starts_cache_line,omitempty"`
	Offsets     Members[model.Bytes] `toml:"-"`
	BitOffsets  Members[model.Bits]  `toml:"-"`
	Types       Members[string]      `toml:"-"`
	Widths      Members[model.Bytes] `toml:"-"`
	BitWidths   Members[model.Bits]  `toml:"-"`

	site    model.Site
	name    *compare.Pattern
	path    compare.PathPattern
	targets []*model.Target
	pinned  []string // the members of a drafted rule, in order
}

func (r *TypeRule) prepare() error {
	if r.Match != "" {
		r.name = compare.ParsePattern(r.Match)
	}
	if r.DeclaredIn != "" {
		pattern, err := compare.ParsePathPattern(r.DeclaredIn)
		if err != nil {
			return fmt.Errorf("declared_in: %w", err)
		}
		r.path = pattern
	}
	for _, name := range r.SameOn {
		target, err := model.ParseTarget(name)
		if err != nil {
			return fmt.Errorf("same_on: %w", err)
		}
		r.targets = append(r.targets, target)
	}
	outOfRange := func(n *model.Bytes) bool { return n != nil && (*n < 0 || *n > model.MaxSize) }
	hasNumber := cmp.Or(r.Pack, r.Size, r.MaxSize, r.MaxPadding) != nil
	hasList := len(r.SameOn)+len(r.SameLine)+len(r.OtherLines)+len(r.Offsets)+len(r.BitOffsets)+len(r.Types)+len(r.Widths)+len(r.BitWidths) > 0
	switch {
	case r.Match == "" && r.DeclaredIn == "":
		return errors.New("a [[type]] needs match or declared_in")
	case r.Pack != nil && !slices.Contains(fit.PackValues, *r.Pack):
		return errors.New("pack must be 1, 2, 4, 8 or 16")
	case outOfRange(r.Size) || outOfRange(r.MaxSize) || outOfRange(r.MaxPadding):
		return errors.New("size, max_size or max_padding is negative or too large")
	case !hasNumber && !hasList && !r.NoPadding && !r.NoVPtr:
		return errors.New("the [[type]] requires nothing; give pack, size, max_size, no_padding, max_padding, " +
			"offsets, bit_offsets, types, widths, bit_widths, no_vptr, same_on, same_cache_line or separate_cache_lines")
	default:
		return r.validateLines()
	}
}
