package check

import (
	"cmp"
	"iter"
	"slices"
	"strings"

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

// outcome is how a type fares against one requirement.
type outcome struct {
	Requirement
	breach   Breach // nil if it is met
	evidence Evidence
}

func (c *checker) applyPolicy() {
	var holdings []*holding
	for i := range c.Policy.Types {
		rule, before := &c.Policy.Types[i], len(holdings)
		for _, a := range c.auditors {
			for _, t := range c.selector.subjects(a, rule) {
				holdings = append(holdings, &holding{c, rule, a, t})
			}
		}
		if len(holdings) == before {
			c.reportOn(prose.Printable(cmp.Or(rule.Match, rule.DeclaredIn)), rule.site, compare.Error, c.selector.unmatched(c.auditors, rule))
		}
	}
	c.learnPacking(holdings)
	var predicted []string
	for _, h := range holdings {
		for _, o := range h.outcomes() {
			h.record(o)
			if o.evidence == Predicted && o.Key != KeySameOn {
				predicted = append(predicted, h.subject.Name+"::"+prose.Printable(cmp.Or(o.Member, strings.Join(o.Members, ","))))
			}
		}
	}
	c.addGap(Gap{Kind: PredictedOffsets}, predicted)
}

// record reports a breach, or notes a requirement as met.
func (r *holding) record(o outcome) {
	if o.breach == nil {
		r.Held = append(r.Held, Held{o.Requirement, r.subject.Name, o.evidence})
		return
	}
	problem := Violation{Requirement: o.Requirement, Policy: r.site, Breach: o.breach, Predicted: o.evidence == Predicted}
	if len(r.auditors) > 1 && o.Key != KeySameOn {
		problem.Target = r.subject.Target.Name
	}
	f := r.report(compare.Error, problem, r.subject.Record)
	f.Cause = r.site
}

// unless returns a breach, or nil if the requirement holds.
func unless(holds bool, breach Breach) Breach {
	if holds {
		return nil
	}
	return breach
}

func (r *holding) outcomes() (all []outcome) {
	add := func(required Requirement, breach Breach) {
		all = append(all, outcome{Requirement: required, breach: breach})
	}
	t := r.subject
	size, padding := t.Layout.Size, t.Object.Padding()
	if r.Size != nil {
		add(Requirement{Key: KeySize, Value: int64(*r.Size)}, unless(size == *r.Size, HasSize(size)))
	}
	if r.MaxSize != nil {
		add(Requirement{Key: KeyMaxSize, Value: int64(*r.MaxSize)}, unless(size <= *r.MaxSize, HasSize(size)))
	}
	if r.Pack != nil {
		all = append(all, r.packing())
	}
	if r.NoPadding {
		add(Requirement{Key: KeyNoPadding}, r.anyPadding())
	}
	if r.MaxPadding != nil {
		tooMuch := unless(padding <= r.MaxPadding.Bits(), HasPadding(padding))
		unseen := unless(len(t.Object.Unknown) == 0, PaddingUnseen)
		add(Requirement{Key: KeyMaxPadding, Value: int64(*r.MaxPadding)}, cmp.Or(tooMuch, unseen))
	}
	if r.NoVPtr {
		add(Requirement{Key: KeyNoVPtr}, r.anyVPtr())
	}
	for _, required := range r.ofMembers() {
		all = append(all, r.member(required))
	}
	if r.SameLine != nil {
		all = append(all, r.lines(KeySameLine, r.SameLine))
	}
	if r.OtherLines != nil {
		all = append(all, r.lines(KeyOtherLines, r.OtherLines))
	}
	if len(r.targets) > 0 {
		all = append(all, r.sameOn())
	}
	return all
}

// packing asks the source too, as packing that moves no offset still lowers the alignment.
func (r *holding) packing() outcome {
	t, want := r.subject, *r.Pack
	o := outcome{Requirement: Requirement{Key: KeyPack, Value: int64(want)}, evidence: Consistent}
	declared, isKnown := r.DeclaredPack[t.Record]
	unpacked := slices.Max(append([]model.Bytes{1}, t.Alignments...))
	switch {
	case !slices.Contains(t.Pack, want):
		o.breach = HasPacking{t.Verdict, t.Pack}
	case len(t.Pack) == 1 && isPackedItself(t):
		o.evidence = Proven
	case declared == want:
		o.evidence = Declared
	// A type that looks packed though its file does not ask for it has that from elsewhere.
	case !isKnown || declared == 0 && t.Verdict == fit.Packed:
	case min(cmp.Or(declared, unpacked), unpacked) != min(want, unpacked):
		o.breach = DeclaresPack(declared)
	}
	return o
}

// ofMembers lists what a rule requires of single members.
func (r *TypeRule) ofMembers() []Requirement {
	required := slices.Concat(requireEach(KeyOffsets, r.Offsets), requireEach(KeyBitOffsets, r.BitOffsets))
	for _, path := range r.Types.paths() {
		required = append(required, Requirement{Key: KeyTypes, Member: path, Spelling: r.Types[path]})
	}
	return slices.Concat(required, requireEach(KeyWidths, r.Widths), requireEach(KeyBitWidths, r.BitWidths))
}

func requireEach[T model.Bytes | model.Bits](key Key, values Members[T]) (required []Requirement) {
	for _, path := range values.byValue() {
		required = append(required, Requirement{Key: key, Member: path, Value: int64(values[path])})
	}
	return required
}

func (r *holding) member(required Requirement) outcome {
	o := outcome{Requirement: required}
	f, found := findMember(r.subject.Flattener.Layouts, r.subject.Record, required.Member, true)
	want := model.Bits(required.Value)
	if required.Key == KeyOffsets || required.Key == KeyWidths {
		want = model.Bytes(required.Value).Bits()
	}
	switch {
	case !found:
		o.breach = NoSuchMember
	case required.Key == KeyTypes:
		o.breach = unless(isSpelled(f.Type, required.Spelling), HasType{f.Type.String(), portableSpelling(f.Type)})
	case required.Rule() == PolicyMember && f.Size == model.Unknown:
		o.breach = WidthUnseen
	case required.Rule() == PolicyMember:
		o.breach = unless(f.Size == want, HasWidth(f.Size))
	default:
		o.breach = unless(f.Offset == want, HasOffset(f.Offset))
		if f.Predicted {
			o.evidence = Predicted
		}
	}
	return o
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
