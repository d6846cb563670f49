package compare

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

func packedBy(r *fit.Reading) Packed { return Packed{r.Trial.Decl.Packed, r.Trial.Decl.Pack} }

// maxDoubts keeps the doubts of a large type readable.
const maxDoubts = 4

func (r *Prediction) doubt(d Doubt) {
	if len(r.Doubts) < maxDoubts && !slices.Contains(r.Doubts, d) {
		r.Doubts = append(r.Doubts, d)
	}
}

func (p *Predictor) addDoubts(result *Prediction, f *fit.Fit, shape *rules.Shape) {
	r, from, to := result.Source, p.retargeter.From, p.retargeter.To
	if f.Verdict == fit.Unexplained {
		result.doubt(Doubt{Kind: NotExplained, Type: r.Name})
	}
	// The C++ library is the same on every machine of a system, and the C library is not.
	otherHeaders := from.System != to.System || from.Arch != to.Arch && !strings.HasPrefix(r.Name, "std::")
	if result.System && otherHeaders {
		result.Doubts = []Doubt{{Kind: SystemType, Type: r.Name, Target: to.Name}}
		return
	}
	asInBinary := from == to && result.Packing == OwnPacking
	if assumed := result.Caveats().Assumptions; len(assumed) > 0 && !asInBinary {
		result.doubt(Doubt{Kind: PartlyAssumed, Type: r.Name, Claim: assumed[0]})
	}
	p.doubtReadings(result, f, shape)
	p.doubtPacking(result, shape)
	p.doubtAlignment(result, shape)
	p.doubtLowering(result)
	p.doubtBases(result, shape)
	p.doubtMembers(result, shape)
	p.doubtGCCRecord(result, f, shape)
	for part := range r.Decl.Parts() {
		for _, doubt := range p.part(part).Doubts {
			result.doubt(doubt)
		}
	}
}

// doubtReadings finds another packing that fits the binary, and gives another
// layout on the target.
func (p *Predictor) doubtReadings(result *Prediction, f *fit.Fit, shape *rules.Shape) {
	if result.Packing != OwnPacking || !f.Best.IsPacked() {
		return
	}
	for _, other := range f.Readings {
		if other == f.Best || !other.IsPacked() && len(f.Suspects) == 0 {
			continue
		}
		trial := p.retarget(other, result.Record, result)
		if differently, err := p.engine.Try(&trial); err == nil && !differently.Layout.SamePlaces(&shape.Layout) {
			result.doubt(Doubt{Kind: PackingAmbiguous, Type: result.Name, Taken: packedBy(f.Best), Other: packedBy(other), Size: differently.Size})
			return
		}
	}
}

// doubtPacking handles a binary for a machine that aligns nothing. Packing leaves
// no trace there, so any type may be packed.
func (p *Predictor) doubtPacking(result *Prediction, shape *rules.Shape) {
	from := p.retargeter.From
	if from.MaxScalarAlign > 1 || result.Packing != OwnPacking {
		return
	}
	if packed := p.repacked(result.trial, 1); packed != nil && !packed.Layout.SamePlaces(&shape.Layout) {
		result.doubt(Doubt{Kind: PackingInvisible, Type: result.Name, Target: from.Name, Size: packed.Size})
	}
}

// doubtAlignment finds an alignment attribute that moves nothing in the binary. Compilers
// record the alignment that results, so the attribute may ask for anything up to that.
func (p *Predictor) doubtAlignment(result *Prediction, shape *rules.Shape) {
	if result.Source.Layout.Align == 0 || result.trial.Decl.Align == 0 {
		return
	}
	withoutAttribute := func(t *rules.Trial) { t.Decl.Align = 0 }
	trial := result.trial
	withoutAttribute(&trial)
	other, err := p.engine.Try(&trial)
	if err == nil && other.Align != shape.Align && p.auditor.solver.Reproduces(result.Source, withoutAttribute) {
		result.doubt(Doubt{Kind: AlignmentMayBeLess, Type: result.Name, Size: other.Size, Align: other.Align})
	}
}

// doubtLowering finds a member whose typedef lowers its alignment. Microsoft's rules
// ignore that, so a header for both has #pragma pack or the like in its place.
func (p *Predictor) doubtLowering(result *Prediction) {
	if !p.retargeter.To.Microsoft() || p.retargeter.From.Microsoft() {
		return
	}
	for i := range result.Decl.Members {
		m := &result.Decl.Members[i]
		if elem, _ := m.Type.Element(); !m.BitField && p.alignmentOf(result, m.Type) < p.alignmentOf(result, elem) {
			result.doubt(Doubt{Kind: AlignmentLowered, Type: result.Name, Part: m.Label(), Target: p.retargeter.To.Name})
		}
	}
}

func (p *Predictor) alignmentOf(result *Prediction, t *model.Type) model.Bytes {
	extent, _ := p.engine.Measure(&result.trial, t) // it has been laid out
	return extent.Align
}

// doubtBases finds a base that may or may not be POD for all that the binary
// shows, where that decides the layout on the target.
func (p *Predictor) doubtBases(result *Prediction, shape *rules.Shape) {
	if p.retargeter.To.Microsoft() {
		return
	}
	solver := p.auditor.solver
	asNonPOD := func(engine *rules.Engine, trial *rules.Trial, base *model.Record) bool {
		own, err := engine.ShapeIn(trial, base)
		if err != nil || !own.POD || own.Empty {
			return false
		}
		trial.StandIns = append(slices.Clip(trial.StandIns), own.WithPOD(false))
		return true
	}
	for i, base := range result.Decl.Bases {
		trial := result.trial
		if !asNonPOD(p.engine, &trial, base.Type.Record) {
			continue
		}
		other, err := p.engine.Try(&trial)
		if err != nil || other.Layout.SamePlaces(&shape.Layout) {
			continue
		}
		inBinary := func(t *rules.Trial) { asNonPOD(solver.Engine, t, result.Source.Decl.Bases[i].Type.Record) }
		// Microsoft's rules ignore whether a base is POD, so such a binary cannot show it.
		if p.retargeter.From.Microsoft() || solver.Reproduces(result.Source, inBinary) {
			result.doubt(Doubt{Kind: BaseMayNotBePOD, Type: result.Name, Part: base.Type.Name, Size: other.Size})
		}
	}
}

func (p *Predictor) doubtMembers(result *Prediction, shape *rules.Shape) {
	from, to := p.retargeter.From, p.retargeter.To
	template, arguments, _ := strings.Cut(result.Name, "<")
	for i := range result.Decl.Members {
		m := &result.Decl.Members[i]
		if m.BitField && m.Width > shape.Layout.Members[i].Size && from != to {
			result.doubt(Doubt{Kind: BitFieldTooWide, Type: result.Name, Part: m.Label(), Target: to.Name})
		}
		elem, _ := m.Type.Element()
		if elem.Kind == model.KindEnum && elem.Elem != nil && (elem.LeastSize() == 0 || from.Microsoft() && elem.Elem.Name != "int") {
			elem = elem.Elem
		}
		switch {
		case m.BitField || !p.mayBeTypedef(elem):
		case from.Microsoft() && m.Type.Kind != model.KindTypedef:
			result.doubt(Doubt{Kind: TypedefNotKept, Type: result.Name, Part: m.Label(), Scalar: elem.Name})
		case comesFromTemplate(m.Type):
			result.doubt(Doubt{Kind: TypedefLostInTrait, Type: result.Name, Part: m.Label(), Scalar: elem.Name})
		case elem.Scalar != model.Int && strings.Contains(arguments, "long"), elem.Scalar == model.Int && strings.Contains(arguments, elem.Name):
			result.doubt(Doubt{Kind: TypedefLostInArgument, Type: template, Scalar: elem.Name})
		}
	}
}

// comesFromTemplate reports whether a type is named by a typedef in a template's
// instance, as a trait's result is. Arguments lose their own typedefs.
func comesFromTemplate(t *model.Type) bool {
	for ; t != nil; t = t.Elem {
		if t.Kind == model.KindTypedef && strings.Contains(t.Name, "<") {
			return true
		}
	}
	return false
}

// doubtGCCRecord finds facts that Microsoft's rules need, and that GCC does not record.
func (p *Predictor) doubtGCCRecord(result *Prediction, f *fit.Fit, shape *rules.Shape) {
	if !f.Best.Trial.Dialect.GCC || !p.retargeter.To.Microsoft() {
		return
	}
	hasVtordisp := func(base model.VirtualBase) bool { return base.Vtordisp }
	if slices.ContainsFunc(shape.Layout.VirtualBases, hasVtordisp) && len(result.Decl.Virtuals) > 0 {
		result.doubt(Doubt{Kind: VtordispUnsure, Type: result.Name})
	}
	if pack := f.Best.Trial.Decl.Pack; pack != 0 && result.Source.Decl.Align == pack {
		result.doubt(Doubt{Kind: AlignmentClipped, Type: result.Name, Target: p.retargeter.To.Name})
	}
}

// mayBeTypedef reports whether a type is one that, where typedefs are lost, could
// stand for one with another width on the new target.
func (p *Predictor) mayBeTypedef(t *model.Type) bool {
	from, to := p.retargeter.From, p.retargeter.To
	if t.Kind != model.KindScalar {
		return false
	}
	sizeTOnWin64 := from.Pointer == 8 && from.Long < 8 && t.Scalar == model.LongLong
	sizeTAsInt := from.Pointer == from.Int && t.Name == "unsigned int"
	if (sizeTOnWin64 || sizeTAsInt) && from.Pointer != to.Pointer {
		return true
	}
	return t.Scalar == model.Long && from.Long != to.Long || t.Scalar == model.Int && from.Int != to.Int
}
