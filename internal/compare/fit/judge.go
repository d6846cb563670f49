package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// judge finds the verdict and the readings of a record whose parts are solved.
func (s *Solver) judge(r *model.Record) *Fit {
	if s.Engine.Target().NoRules || r.Decl.Language == model.OtherLanguage {
		return &Fit{Verdict: Foreign}
	}
	if missing := s.missingTypes(r); len(missing) > 0 {
		return &Fit{Verdict: Incomplete, Remarks: missing}
	}
	plain, err := s.plainReading(r, nil)
	if err != nil {
		return &Fit{Verdict: Unexplained, Remarks: []Remark{{Kind: EngineRefused, Detail: err.Error()}}}
	}
	f := &Fit{Proven: r.Layout.Packed}
	explained := s.fitNatural(f, plain) || s.fitPacked(f, plain) || s.fitAdjusted(f, plain)
	if !explained {
		return &Fit{Verdict: Unexplained, Best: plain}
	}
	// A recorded alignment below the natural one proves packing, but not whose.
	lowered := r.Layout.Align != 0 && r.Layout.Align < plain.Shape.Align
	if lowered && f.Readings[0].IsPacked() && len(f.Suspects) == 0 {
		f.Proven = true
	}
	if f.Proven {
		f.Verdict = Packed
	} else if f.Verdict == Packed {
		s.doubtVtordisp(f, plain)
	}
	if r.Layout.Align != 0 {
		s.doubtRecordedAlignment(f)
	}
	f.Best = f.Readings[0]
	for _, reading := range f.Readings {
		f.alignments.add(reading.Shape.Align)
	}
	return f
}

// missingTypes names the bases and members that the input only declares.
func (s *Solver) missingTypes(r *model.Record) (remarks []Remark) {
	for _, base := range r.Decl.Bases {
		if class := base.Type.Record; class == nil {
			remarks = append(remarks, Remark{Kind: BaseOnlyDeclared, Subject: base.Type.Name})
		} else if s.fits.Get(class).Verdict == Incomplete {
			remarks = append(remarks, Remark{Kind: BaseIncomplete, Subject: class.Name})
		}
	}
	for i := range r.Decl.Members {
		m := &r.Decl.Members[i]
		if m.Type.IsDefined() {
			continue
		}
		elem, _ := m.Type.Element()
		switch {
		case elem.Kind == model.KindRecord:
			remarks = append(remarks, Remark{Kind: MemberTypeOnlyDeclared, Subject: m.Label(), Detail: elem.String()})
		case m.Name == "":
			remarks = append(remarks, Remark{Kind: MembersUndescribed})
		default:
			remarks = append(remarks, Remark{Kind: MemberSizeUnknown, Subject: m.Name})
		}
	}
	return slices.Compact(remarks)
}

// plainReading lays a record out with no assumption, after a change if one is given.
func (s *Solver) plainReading(r *model.Record, change func(*rules.Trial)) (plain *Reading, err error) {
	dialect := rules.DialectOf(r.Decl.Producer, s.Engine.Target())
	plain = &Reading{Trial: rules.Trial{Class: r, Decl: r.Decl, Dialect: dialect}}
	for i := range r.Decl.Members {
		if m := &r.Decl.Members[i]; m.Align != 0 && s.repeatsTypeAlignment(plain, m) {
			plain.members()[i].Align = 0
		}
	}
	if change != nil {
		change(&plain.Trial)
	}
	plain.Shape, err = s.Engine.Try(&plain.Trial)
	return plain, err
}

// repeatsTypeAlignment reports whether a member's alignment need be no attribute of
// its own. Compilers copy a type's recorded alignment onto each member of that type.
func (s *Solver) repeatsTypeAlignment(r *Reading, m *model.Member) bool {
	extent, err := s.Engine.Measure(&r.Trial, m.Type)
	if err != nil || extent.Align != m.Align {
		return false
	}
	part := m.Type.Stored()
	return extent.Required != 0 || part != nil && part.Layout.Align != 0
}

func (s *Solver) fitNatural(f *Fit, plain *Reading) bool {
	if f.Proven {
		return false
	}
	if lowered := s.lowerVectors(plain); lowered != nil {
		f.Readings = s.search(Free, lowered)
	}
	f.Readings = append(f.Readings, s.search(Free, plain)...)
	if peer, exists := plain.Trial.Dialect.Peer(&plain.Trial.Decl, s.Engine.Target()); exists {
		if other := s.vary(plain, func(r *Reading) { r.Trial.Dialect = peer }); other != nil {
			f.Readings = append(f.Readings, s.search(Free, other)...)
		}
	}
	if len(f.Readings) == 0 {
		return false
	}
	f.Verdict = Natural
	s.listPackValues(f)
	return true
}

func (s *Solver) fitAdjusted(f *Fit, plain *Reading) bool {
	unpacked := append([]*Reading{plain}, s.underOtherRules(plain)...)
	starts := slices.Clone(unpacked)
	for _, reading := range unpacked {
		for _, packed := range s.packings(reading) {
			if !s.Engine.Ignores(packed.Trial.Decl.Pack) {
				packed.assume(Claim{Kind: RecordPacked})
				starts = append(starts, packed)
			}
		}
	}
	f.Readings = s.search(Assumed, starts...)
	if len(f.Readings) == 0 {
		return false
	}
	f.Verdict = Adjusted
	s.listPackValues(f)
	return true
}

// underOtherRules lays a record out under each rule that an unrecorded option or
// attribute may have chosen for it.
func (s *Solver) underOtherRules(plain *Reading) (all []*Reading) {
	trial, target := &plain.Trial, s.Engine.Target()
	for _, variant := range trial.Dialect.Variants(&trial.Decl, target) {
		if variant.Vtordisp == trial.Dialect.Vtordisp || len(plain.Shape.Layout.VirtualBases) > 0 {
			all = append(all, s.vary(plain, func(r *Reading) { r.useDialect(variant) }))
		}
	}
	if target.Microsoft() && len(trial.Decl.Bases) > 0 {
		all = append(all, s.vary(plain, func(r *Reading) {
			r.Trial.Decl.EmptyBases = true
			r.assume(Claim{Kind: RecordEmptyBases})
		}))
	}
	return slices.DeleteFunc(all, isRefused)
}

// doubtVtordisp adds the reading in which a class that looks packed only lacks a
// vtordisp, with the padding before it.
func (s *Solver) doubtVtordisp(f *Fit, plain *Reading) {
	if !s.Engine.Target().Microsoft() || len(plain.Shape.Layout.VirtualBases) == 0 {
		return
	}
	never := plain.Trial.Dialect
	never.Vtordisp = rules.VtordispNever
	if other := s.varyIfMatching(plain, func(r *Reading) { r.useDialect(never) }); other != nil {
		f.Readings = append(f.Readings, other)
		f.Remarks = append(f.Remarks, Remark{Kind: PackedOrNoVtordisp})
	}
}

// doubtRecordedAlignment adds the readings in which the record has no alignment
// attribute of its own, but only inherits the recorded value from a part or
// from #pragma pack. Those who derive from it can tell the difference.
func (s *Solver) doubtRecordedAlignment(f *Fit) {
	for i, reading := range slices.Clone(f.Readings) {
		if reading.Trial.Decl.Align == 0 {
			continue
		}
		other := s.varyIfMatching(reading, func(r *Reading) { r.Trial.Decl.Align = 0 })
		if other == nil {
			continue
		}
		// GCC records an alignment that comes from a part, and clang one that comes
		// from packing. Where that is so, the attribute is the less likely cause.
		likelier := other.IsPacked()
		if other.Trial.Dialect.GCC {
			likelier = other.Shape.Required != 0
		}
		if i == 0 && likelier {
			f.Readings = slices.Insert(f.Readings, 0, other)
		} else {
			f.Readings = append(f.Readings, other)
		}
	}
}
