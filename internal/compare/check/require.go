package check

import (
	"cmp"
	"iter"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// holding holds one type to one rule of the policy.
type holding struct {
	*checker
	*TypeRule
	auditor *compare.Auditor
	subject *compare.Type
}

func (c *checker) applyPolicy() {
	for i := range c.Policy.Types {
		rule := &c.Policy.Types[i]
		matched := false
		for _, a := range c.auditors {
			for _, t := range a.Types(&rule.filter) {
				// An anonymous type is held to the rule as a part of its holder.
				if !t.Anonymous || t.Name == rule.Match {
					matched = true
					(&holding{c, rule, a, t}).apply()
				}
			}
		}
		if !matched {
			c.reportOn(prose.Printable(cmp.Or(rule.Match, rule.DeclaredIn)), rule.site, compare.Error, c.unmatched(rule))
		}
	}
}

// unmatched looks for the reason that a rule matches nothing.
func (c *checker) unmatched(rule *TypeRule) Unmatched {
	problem := Unmatched{Match: rule.Match, DeclaredIn: rule.DeclaredIn}
	if rule.Match == "" {
		return problem
	}
	pattern, near := rule.filter.Names[0], ""
	for _, a := range c.auditors {
		if named := pattern.Select(a.Program.Records); len(named) > 0 && rule.DeclaredIn != "" {
			problem.Elsewhere, problem.Place = named[0].Name, named[0].Site().String()
			return problem
		}
		for _, declared := range a.Program.Undefined {
			if len(pattern.Select([]*model.Record{{Name: declared.Name}})) > 0 {
				problem.OnlyDeclared = declared.Name
				return problem
			}
		}
		if names := pattern.Near(a.Program.Records); near == "" && len(names) > 0 {
			near = names[0]
		}
	}
	problem.Near = near
	return problem
}

// judge reports a breach of a requirement or, if that is nil, records it as met.
func (r *holding) judge(required Requirement, breach Breach) {
	t := r.subject
	if breach == nil {
		r.Held = append(r.Held, Held{required, t.Name, evidenceFor(required, t)})
		return
	}
	problem := Violation{Requirement: required, Policy: r.site, Breach: breach}
	if len(r.auditors) > 1 && required.Key != KeySameOn {
		problem.Target = t.Target.Name
	}
	f := r.report(compare.Error, problem, t.Record)
	f.Cause = r.site
}

func evidenceFor(required Requirement, t *compare.Type) Evidence {
	switch {
	case required.Key != KeyPack:
		return ""
	case len(t.Pack) == 1 && isPackedItself(t):
		return Proven
	default:
		return Consistent
	}
}

func unless(holds bool, breach Breach) Breach {
	if holds {
		return nil
	}
	return breach
}

func (r *holding) apply() {
	t := r.subject
	size, padding := t.Layout.Size, t.Object.Padding()
	if r.Size != nil {
		r.judge(Requirement{Key: KeySize, Value: int64(*r.Size)}, unless(size == *r.Size, HasSize(size)))
	}
	if r.MaxSize != nil {
		r.judge(Requirement{Key: KeyMaxSize, Value: int64(*r.MaxSize)}, unless(size <= *r.MaxSize, HasSize(size)))
	}
	if r.Pack != nil {
		r.judge(Requirement{Key: KeyPack, Value: int64(*r.Pack)}, unless(slices.Contains(t.Pack, *r.Pack), HasPacking{t.Verdict, t.Pack}))
	}
	if r.NoPadding {
		r.judge(Requirement{Key: KeyNoPadding}, r.nestedPadding())
	}
	if r.MaxPadding != nil {
		tooMuch := unless(padding <= r.MaxPadding.Bits(), HasPadding(padding))
		unseen := unless(len(t.Object.Unknown) == 0, PaddingUnseen)
		r.judge(Requirement{Key: KeyMaxPadding, Value: int64(*r.MaxPadding)}, cmp.Or(tooMuch, unseen))
	}
	if r.NoVPtr {
		r.judge(Requirement{Key: KeyNoVPtr}, r.anyVPtr())
	}
	for _, path := range r.Offsets.paths() {
		r.judge(Requirement{Key: KeyOffsets, Member: path, Value: int64(r.Offsets[path])}, r.otherOffset(path, r.Offsets[path].Bits()))
	}
	for _, path := range r.BitOffsets.paths() {
		r.judge(Requirement{Key: KeyBitOffsets, Member: path, Value: int64(r.BitOffsets[path])}, r.otherOffset(path, r.BitOffsets[path]))
	}
	if len(r.targets) > 0 {
		r.judge(Requirement{Key: KeySameOn, Targets: r.SameOn}, r.otherLayout())
	}
}

func (r *holding) nestedPadding() Breach {
	t := r.subject
	if t.Object.Nested == 0 {
		return unless(!t.Object.NestedPartial, PaddingUnseen)
	}
	breach := HasNestedPadding{Total: t.Object.Nested, FirstHole: model.Unknown}
	if len(t.Object.Holes) > 0 {
		breach.FirstHole = t.Object.Holes[0].Offset.Floor()
		return breach
	}
	for _, m := range t.Decl.Members {
		if part := m.Type.Stored(); part != nil && r.auditor.Type(part).Object.Nested > 0 {
			breach.Member = m.Label()
			break
		}
	}
	return breach
}

// anyVPtr looks into members too: a vptr there makes the bytes as unfit to copy.
func (r *holding) anyVPtr() Breach {
	// The walk stops at a type with a vptr, so that the outermost is the one named.
	parts := func(record *model.Record) iter.Seq[*model.Record] {
		if r.ownVPtr(record) != nil {
			return slices.Values([]*model.Record{})
		}
		return record.Decl.Parts()
	}
	for record := range model.PostOrder(parts, r.subject.Record) {
		if breach := r.ownVPtr(record); breach != nil {
			return breach
		}
	}
	return nil
}

func (r *holding) ownVPtr(record *model.Record) Breach {
	t := r.auditor.Type(record)
	switch {
	case len(t.Object.VPtrs) > 0 && t == r.subject:
		return HasVPtr(t.Object.VPtrs[0].Offset)
	case len(t.Object.VPtrs) > 0:
		return HoldsVPtr{t.Name}
	case len(t.Layout.VirtualBases) > 0:
		return HasVirtualBase
	default:
		return unless(t.Verdict != fit.Incomplete, VPtrUnseen)
	}
}

func (r *holding) otherOffset(path string, want model.Bits) Breach {
	at, found := memberOffset(r.subject.Flattener.Layouts, r.subject.Record, path, true)
	if !found {
		return NoSuchMember
	}
	return unless(at == want, HasOffset(at))
}
