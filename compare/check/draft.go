package check

import (
	"io"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/structlens/structlens/compare"
	"github.com/structlens/structlens/compare/fit"
	"github.com/structlens/structlens/model"
)

// Draft returns a policy that pins the size and offsets of the packed types,
// but for those with a finding: a draft must not bless a fault.
func Draft(auditors []*compare.Auditor, findings []compare.Finding) *Policy {
	faulty := map[string]bool{}
	for _, f := range findings {
		faulty[f.Type] = true
	}
	policy := &Policy{}
	for _, a := range auditors {
		for _, t := range a.Types(&compare.Filter{Verdicts: []fit.Verdict{fit.Packed}}) {
			if t.System || t.Anonymous || t.Local || faulty[t.Name] || isRuntimeOnly(t.Record) {
				continue
			}
			if rule, ok := pin(t, auditors); ok {
				policy.Types, faulty[t.Name] = append(policy.Types, rule), true
			}
		}
	}
	return policy
}

// pin returns a rule for a type, if one holds for all that its name selects.
func pin(t *compare.Type, auditors []*compare.Auditor) (TypeRule, bool) {
	rule := TypeRule{Size: &t.Layout.Size, Offsets: map[string]model.Bytes{}, BitOffsets: map[string]model.Bits{}}
	for i, m := range t.Decl.Members {
		if at := t.Layout.Members[i].Offset; m.Name != "" && m.BitField {
			rule.BitOffsets[m.Name] = at
		} else if m.Name != "" {
			rule.Offsets[m.Name] = at.Floor()
		}
	}
	for _, rule.Match = range []string{t.Name, "::" + t.Name} {
		differs := func(a *compare.Auditor) bool {
			return slices.ContainsFunc(a.Types(&compare.Filter{Names: []*compare.Pattern{compare.ParsePattern(rule.Match)}}),
				func(other *compare.Type) bool { return !compare.SameLayout(other.Record, t.Record) })
		}
		if !slices.ContainsFunc(auditors, differs) {
			return rule, true
		}
	}
	return rule, false
}

// Write writes the policy as TOML.
func (p *Policy) Write(w io.Writer) error {
	const heading = "# Drafted by structlens check --init: the size and offsets of each packed type.\n" +
		"# Add pack, no_padding or same_on where a type must keep those too.\n\n"
	if _, err := io.WriteString(w, heading); err != nil {
		return err
	}
	encoder := toml.NewEncoder(w)
	encoder.Indent = ""
	return encoder.Encode(p)
}
