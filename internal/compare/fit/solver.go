package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Solver fits the records of one program. It can solve several of those at once,
// each after its parts.
type Solver struct {
	// Engine knows each solved record by its best reading.
	Engine *rules.Engine
	fits   model.PerRecord[*Fit]
}

// NewSolver returns a solver for a program, whose target need not have rules.
func NewSolver(p *model.Program) *Solver {
	return &Solver{Engine: rules.New(p.Target, p.Records...), fits: model.NewPerRecord[*Fit](p.Records)}
}

// Layout returns the completed layout of a solved record. Of any other, such as one
// that a caller has laid out itself, it returns the record's own.
func (s *Solver) Layout(r *model.Record) *model.Layout {
	if f := s.fits.Get(r); f != nil {
		return &f.Layout
	}
	return &r.Layout
}

// Solve fits a record, after all that it holds.
func (s *Solver) Solve(r *model.Record) *Fit {
	if f := s.fits.Get(r); f != nil {
		return f
	}
	for part := range r.Needs() {
		s.Solve(part)
	}
	f := s.judge(r)
	s.complete(r, f)
	f.Notes = notesOf(f.Remarks)
	s.fits.Set(r, f)
	s.Engine.Adopt(f.shape)
	return f
}

// Readings returns all that reproduce the layout of a record, the best first.
func (s *Solver) Readings(r *model.Record) []*Reading {
	f, w := s.Solve(r), s.openWorkspace()
	defer w.close()
	all := slices.Clip(f.Readings)
	for _, pack := range f.unlisted.list() {
		all = append(all, w.keep(w.repack(f.Best, pack, false)))
	}
	return all
}

// Reproduces reports whether a record's best reading still gives its layout after
// a change.
func (s *Solver) Reproduces(r *model.Record, change func(*rules.Trial)) bool {
	best, w := s.Solve(r).Best, s.openWorkspace()
	defer w.close()
	if best == nil {
		return false
	}
	other := w.edit(best)
	change(&other.Trial)
	return w.matches(other)
}

func (s *Solver) judge(r *model.Record) *Fit {
	if s.Engine.Target().NoRules || r.Decl.Language == model.OtherLanguage {
		return &Fit{Verdict: Foreign}
	}
	if missing := s.missingTypes(r); len(missing) > 0 {
		return &Fit{Verdict: Incomplete, Remarks: missing}
	}
	w := s.openWorkspace()
	defer w.close()
	plain, err := w.plainReading(r)
	if err != nil {
		return &Fit{Verdict: Unexplained, Remarks: []Remark{{Kind: EngineRefused, Detail: err.Error()}}}
	}
	f := &Fit{Proven: r.Layout.Packed}
	switch {
	case !f.Proven && w.fitNatural(f, plain), w.fitPacked(f, plain), w.fitAdjusted(f, plain):
	default:
		return &Fit{Verdict: Unexplained, Best: w.keep(plain)}
	}
	// With a part's packing assumed, a low alignment proves nothing of this record.
	if align := r.Layout.Align; align != 0 && align < plain.Shape.Align && w.found[0].IsPacked() && len(f.Suspects) == 0 {
		f.Proven = true
	}
	if f.Proven {
		f.Verdict = Packed
	}
	w.doubtRecordedAlignment()
	f.Readings = make([]*Reading, len(w.found))
	for i, e := range w.found {
		f.Readings[i] = w.keep(e)
		f.alignments.add(e.Shape.Align)
	}
	f.Best = f.Readings[0]
	return f
}

// plainReading runs a record as recorded. Compilers copy a type's alignment onto
// the members of that type, where it is no attribute.
func (w *workspace) plainReading(r *model.Record) (plain *edit, err error) {
	plain = w.edit(&Reading{})
	plain.Trial.Class, plain.Trial.Decl, plain.Trial.Dialect = r, r.Decl, rules.DialectOf(r.Decl.Producer, w.Engine.Target())
	for i := range r.Decl.Members {
		if m := &r.Decl.Members[i]; m.Align != 0 && w.repeatsTypeAlignment(&plain.Trial, m) {
			plain.members()[i].Align = 0
		}
	}
	// This shape is the one that most records keep, so it is made to last.
	if plain.Shape, err = w.Engine.Try(&plain.Trial); err == nil {
		plain.miss = plain.firstMismatch()
	}
	return plain, err
}

func (s *Solver) repeatsTypeAlignment(t *rules.Trial, m *model.Member) bool {
	x, err := s.Engine.Measure(t, m.Type)
	if err != nil || x.Align != m.Align {
		return false
	}
	part := m.Type.Stored()
	return x.Required != 0 || part != nil && part.Layout.Align != 0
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
		if m := &r.Decl.Members[i]; !m.Type.IsDefined() {
			switch elem, _ := m.Type.Element(); {
			case elem.Kind == model.KindRecord:
				remarks = append(remarks, Remark{Kind: MemberTypeOnlyDeclared, Subject: m.Label(), Detail: elem.String()})
			case m.Name == "":
				remarks = append(remarks, Remark{Kind: MembersUndescribed})
			default:
				remarks = append(remarks, Remark{Kind: MemberSizeUnknown, Subject: m.Name})
			}
		}
	}
	return slices.Compact(remarks)
}

func (w *workspace) fitNatural(f *Fit, plain *edit) bool {
	if w.found = w.search(w.found, Free, plain); len(w.found) == 0 {
		return false
	}
	f.Verdict = Natural
	w.listPackValues(f)
	return true
}

// doubtRecordedAlignment adds the readings in which the record has no alignment
// attribute of its own, but only inherits the recorded value from a part or
// from #pragma pack. Those who derive from it can tell the difference.
func (w *workspace) doubtRecordedAlignment() {
	if w.found[0].Trial.Class.Layout.Align == 0 {
		return
	}
	for i, reading := range slices.Clone(w.found) {
		if reading.Trial.Decl.Align == 0 {
			continue
		}
		other := w.edit(&reading.Reading)
		if other.Trial.Decl.Align = 0; !w.matches(other) {
			continue
		}
		if gcc := other.Trial.Dialect.GCC; i == 0 && (gcc && other.Shape.Required != 0 || !gcc && other.IsPacked()) {
			w.found = slices.Insert(w.found, 0, other)
		} else {
			w.found = append(w.found, other)
		}
	}
}
