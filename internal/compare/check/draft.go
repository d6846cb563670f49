package check

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// Draft returns a policy that pins the size and offsets of the packed types,
// but for those with a finding in them: a draft must not bless a fault.
func Draft(auditors []*compare.Auditor, findings []compare.Finding) *Policy {
	faulty := map[string]bool{}
	for _, f := range findings {
		faulty[f.Type] = true
	}
	isFaulty := func(r *model.Record) bool { return faulty[r.Name] }
	policy, pinned := &Policy{}, map[string]bool{}
	holdsFaulty := model.Within(isFaulty)
	for _, a := range auditors {
		for _, t := range a.Types(&compare.Filter{Verdicts: []fit.Verdict{fit.Packed}}) {
			if t.System || t.Anonymous || t.Local || pinned[t.Name] || isRuntimeOnly(t.Record) || holdsFaulty(t.Record) {
				continue
			}
			if rule, ok := pin(t, auditors); ok {
				policy.Types = append(policy.Types, rule)
				pinned[t.Name] = true
			}
		}
	}
	return policy
}

// pin returns a rule for a type, if one holds for all that its name selects.
func pin(t *compare.Type, auditors []*compare.Auditor) (TypeRule, bool) {
	rule := TypeRule{Size: &t.Layout.Size, Offsets: Offsets[model.Bytes]{}, BitOffsets: Offsets[model.Bits]{}}
	rule.pinMembers(t.Record, 0)
	// The bare name also selects types of that name in other scopes, and "::" does not.
	for _, match := range []string{t.Name, "::" + t.Name} {
		rule.Match = match
		differs := func(a *compare.Auditor) bool {
			return slices.ContainsFunc(a.Types(&compare.Filter{Names: []*compare.Pattern{compare.ParsePattern(rule.Match)}}),
				func(other *compare.Type) bool { return !compare.SameLayout(other, t) })
		}
		if !slices.ContainsFunc(auditors, differs) {
			return rule, true
		}
	}
	return rule, false
}

// pinMembers requires the offsets of a record's members, and of those in its anonymous ones.
func (r *TypeRule) pinMembers(record *model.Record, start model.Bits) {
	for i, m := range record.Decl.Members {
		switch at := start + record.Layout.Members[i].Offset; {
		case m.Name != "" && m.BitField:
			r.BitOffsets[m.Name] = at
		case m.Name != "":
			r.Offsets[m.Name] = at.Floor()
		case m.Type.Stored() != nil:
			r.pinMembers(m.Type.Stored(), at)
		}
	}
}

// Write writes the policy as TOML, with members in the order of their offsets.
func (p *Policy) Write(w io.Writer) error {
	out := bufio.NewWriter(w) // keeps the first error for Flush
	fmt.Fprintln(out, "# Drafted by structlens check --init: the size and offsets of each packed type.")
	fmt.Fprintln(out, "# Add pack, no_padding or same_on where a type must keep those too.")
	for _, rule := range p.Types {
		fmt.Fprintln(out, "\n[[type]]")
		if err := toml.NewEncoder(out).Encode(rule); err != nil {
			return err
		}
		rule.Offsets.write(out, "offsets")
		rule.BitOffsets.write(out, "bit_offsets")
	}
	for _, ignore := range p.Ignores {
		fmt.Fprintln(out, "\n[[ignore]]")
		if err := toml.NewEncoder(out).Encode(ignore); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (o Offsets[T]) write(out *bufio.Writer, key string) {
	if len(o) > 0 {
		fmt.Fprintf(out, "[type.%s]\n", key)
	}
	for _, path := range o.paths() {
		fmt.Fprintf(out, "%v = %d\n", toml.Key{path}, o[path])
	}
}
