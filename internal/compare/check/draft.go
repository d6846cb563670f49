package check

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// Draft is a policy that holds for the build that it was made from.
type Draft struct {
	Types []TypeRule
	// Faulty and Varying name the types that are left out: those with a fault in them,
	// which a draft must not bless, and those whose name has several layouts.
	Faulty, Varying []string
}

// NewDraft pins the types that the filter picks, or else the packed ones, and the
// project's own types that those hold.
func NewDraft(auditors []*compare.Auditor, options Options) *Draft {
	c := run(auditors, options)
	faulty := map[string]bool{}
	for _, f := range c.Findings {
		for _, r := range f.Records {
			faulty[r.Name] = faulty[r.Name] || f.Severity == compare.Error || f.Rule == PackLeak
		}
	}
	holdsFaulty := model.Within(func(r *model.Record) bool { return faulty[r.Name] })
	draft, settled := &Draft{}, map[string]bool{}
	for _, a := range auditors {
		for _, r := range c.worthPinning(a) {
			if settled[r.Name] {
				continue
			}
			settled[r.Name] = true
			if holdsFaulty(r) {
				draft.Faulty = append(draft.Faulty, r.Name)
			} else if rule, ok := c.pin(a.Type(r)); ok {
				draft.Types = append(draft.Types, rule)
			} else {
				draft.Varying = append(draft.Varying, r.Name)
			}
		}
	}
	return draft
}

func (c *checker) worthPinning(a *compare.Auditor) []*model.Record {
	isForeign := func(r *model.Record) bool { return a.Type(r).System || isRuntimeOnly(r) }
	askedFor := len(c.Filter.Names)+len(c.Filter.DeclaredIn) > 0
	picked := map[*model.Record]bool{}
	var roots []*model.Record
	for _, t := range a.Types(&c.Filter) {
		isPacked := t.Verdict == fit.Packed || c.DeclaredPack[t.Record] != 0
		if (isPacked || c.Filter.Chooses()) && (askedFor || !isForeign(t.Record)) && !t.Anonymous && !t.Local {
			picked[t.Record] = true
			roots = append(roots, t.Record)
		}
	}
	records := slices.Collect(model.PostOrder((*model.Record).Needs, roots...))
	records = slices.DeleteFunc(records, func(r *model.Record) bool { return !picked[r] && (r.Anonymous || r.Local || isForeign(r)) })
	slices.SortFunc(records, func(a, b *model.Record) int { return cmp.Compare(a.Number, b.Number) })
	return records
}

// pin returns a rule for a type, if one holds for all that its name selects.
func (c *checker) pin(t *compare.Type) (TypeRule, bool) {
	// The bare name also selects types of that name in other scopes, and "::" does not.
	for _, match := range []string{t.Name, "::" + t.Name} {
		rule := TypeRule{
			Match: match, name: compare.ParsePattern(match), Size: &t.Layout.Size, Offsets: Members[model.Bytes]{}, BitOffsets: Members[model.Bits]{},
			Types: Members[string]{}, Widths: Members[model.Bytes]{}, BitWidths: Members[model.Bits]{},
		}
		if pack := c.DeclaredPack[t.Record]; slices.Contains(t.Pack, pack) {
			rule.Pack = &pack
		}
		rule.pinMembers(t, t.Record, "")
		if c.fitToNamesakes(&rule, t) {
			return rule, true
		}
	}
	return TypeRule{}, false
}

// fitToNamesakes drops from a rule what other builds of a type spell or pack in another
// way. It reports whether all that the rule selects have the type's layout.
func (c *checker) fitToNamesakes(rule *TypeRule, t *compare.Type) bool {
	matched := false
	for _, a := range c.auditors {
		for _, other := range c.selector.subjects(a, rule) {
			if other != t && !compare.SameLayout(other, t) {
				return false
			}
			matched = true
			for _, o := range (&holding{c, rule, a, other}).outcomes() {
				if o.breach != nil && o.Key == KeyTypes {
					delete(rule.Types, o.Member)
				} else if o.breach != nil && o.Key == KeyPack {
					rule.Pack = nil
				}
			}
		}
	}
	return matched
}

// pinMembers requires the place and type of each member of a part of t. It goes into
// bases, and into the types that have no name to be pinned by.
func (r *TypeRule) pinMembers(t *compare.Type, part *model.Record, prefix string) {
	for _, base := range part.Decl.Bases {
		if !base.Virtual && base.Type.Record != nil {
			r.pinMembers(t, base.Type.Record, prefix)
		}
	}
	for _, m := range part.Decl.Members {
		inner := m.Type.Underlying().Record
		if m.Name == "" && inner != nil {
			r.pinMembers(t, inner, prefix)
		}
		if f, found := findMember(t.Flattener.Layouts, t.Record, prefix+m.Name, true); found && m.Name != "" {
			r.pinMember(prefix+m.Name, f)
			if inner != nil && inner.Anonymous {
				r.pinMembers(t, inner, prefix+m.Name+".")
			}
		}
	}
}

func (r *TypeRule) pinMember(path string, f model.Field) {
	_, isPinned := r.Offsets[path]
	if _, isBitField := r.BitOffsets[path]; isPinned || isBitField {
		return // a member hides one of a base
	}
	r.pinned = append(r.pinned, path)
	if spelling := portableSpelling(f.Type); spelling != "" {
		r.Types[path] = spelling
	}
	if f.Member.BitField {
		r.BitOffsets[path], r.BitWidths[path] = f.Offset, f.Size
		return
	}
	r.Offsets[path] = f.Offset.Floor()
	if !hasFixedWidth(f.Type) && f.Size != model.Unknown {
		r.Widths[path] = f.Size.Floor()
	}
}

// Write writes the draft as TOML, with members in the order of their declaration.
func (d *Draft) Write(w io.Writer) error {
	out := bufio.NewWriter(w) // keeps the first error for Flush
	fmt.Fprintln(out, "# Drafted by structlens check --init: the size of each type, and the place and type of its members.")
	fmt.Fprintln(out, "# Add no_padding or same_on where a type must keep those too.")
	for _, name := range d.Faulty {
		fmt.Fprintf(out, "# Left out, because check finds a fault in it: %s\n", name)
	}
	for _, name := range d.Varying {
		fmt.Fprintf(out, "# Left out, because the name has several layouts: %s\n", name)
	}
	for _, rule := range d.Types {
		fmt.Fprintln(out, "\n[[type]]")
		if err := toml.NewEncoder(out).Encode(rule); err != nil {
			return err
		}
		rule.Offsets.write(out, KeyOffsets, rule.pinned)
		rule.BitOffsets.write(out, KeyBitOffsets, rule.pinned)
		rule.Types.write(out, KeyTypes, rule.pinned)
		rule.Widths.write(out, KeyWidths, rule.pinned)
		rule.BitWidths.write(out, KeyBitWidths, rule.pinned)
	}
	return out.Flush()
}

func (m Members[T]) write(out *bufio.Writer, key Key, order []string) {
	if len(m) > 0 {
		fmt.Fprintf(out, "[type.%s]\n", key)
	}
	for _, path := range order {
		if value, pinned := m[path]; pinned {
			fmt.Fprintf(out, "%v = %#v\n", toml.Key{path}, value)
		}
	}
}
