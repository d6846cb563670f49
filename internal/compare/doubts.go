package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// maxDoubts keeps the doubts of a large type readable.
const maxDoubts = 4

func (r *Prediction) doubt(text string) {
	if text != "" && len(r.Doubts) < maxDoubts && !slices.Contains(r.Doubts, text) {
		r.Doubts = append(r.Doubts, text)
	}
}

func (p *Predictor) addDoubts(result *Prediction, f *fit.Fit, shape *rules.Shape) {
	r, from, to := result.Source, p.retargeter.From, p.retargeter.To
	if f.Verdict == fit.Unexplained {
		result.doubt("the rules do not explain the layout of " + r.Name + " in the binary")
	}
	if from != to && result.System && from.System != to.System || from.Arch != to.Arch && result.System && !strings.HasPrefix(r.Name, "std::") {
		result.Doubts = []string{r.Name + " is a system type, which " + to.Name + " may define otherwise"}
		return
	}
	if len(result.Assumptions) > 0 && (from != to || result.Packing != OwnPacking) {
		result.doubt("the declaration of " + r.Name + " is partly assumed: " + result.Assumptions[0])
	}
	for _, other := range f.Readings {
		if result.Packing != OwnPacking || !f.Best.IsPacked() || !other.IsPacked() && len(f.Suspects) == 0 || other == f.Best {
			continue
		}
		trial := p.retarget(other, result.Record, result)
		if differently, err := p.engine.Try(&trial); err == nil && !differently.Layout.SamePlaces(&shape.Layout) {
			result.doubt(fmt.Sprintf("%s fits both %s, taken here, and %s, which gives other offsets and size %d",
				r.Name, packingText(f.Best), packingText(other), differently.Size))
			break
		}
	}
	p.doubtPacking(result, shape)
	p.doubtBases(result, shape)
	p.doubtMembers(result, shape)
	p.doubtGCCRecord(result, f, shape)
	for part := range r.Decl.Parts() {
		for _, doubt := range p.part(part).Doubts {
			result.doubt(doubt)
		}
	}
}

func packingText(r *fit.Reading) string {
	switch {
	case r.Trial.Decl.Packed:
		return "the packed attribute"
	case r.Trial.Decl.Pack == 0:
		return "a packed member type"
	default:
		return fmt.Sprintf("pack(%d)", r.Trial.Decl.Pack)
	}
}

// doubtPacking speaks for a binary whose machine aligns nothing, where packing
// leaves no trace.
func (p *Predictor) doubtPacking(result *Prediction, shape *rules.Shape) {
	from := p.retargeter.From
	if from.MaxScalarAlign > 1 || result.Packing != OwnPacking {
		return
	}
	if packed := p.repacked(result.trial, 1); packed != nil && !packed.Layout.SamePlaces(&shape.Layout) {
		result.doubt(fmt.Sprintf("%s is taken as not packed, which a binary for %s cannot show; packed, its size is %d", result.Name, from.Name, packed.Size))
	}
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
		if err == nil && !other.Layout.SamePlaces(&shape.Layout) && (p.retargeter.From.Microsoft() ||
			solver.Reproduces(result.Source, func(t *rules.Trial) { asNonPOD(solver.Engine, t, result.Source.Decl.Bases[i].Type.Record) })) {
			result.doubt(fmt.Sprintf("%s is taken as POD; a member initialiser, which the binary does not show, would free its tail and give %s size %d",
				base.Type.Name, result.Name, other.Size))
		}
	}
}

func (p *Predictor) doubtMembers(result *Prediction, shape *rules.Shape) {
	from, to := p.retargeter.From, p.retargeter.To
	template, arguments, _ := strings.Cut(result.Name, "<")
	for i := range result.Decl.Members {
		m := &result.Decl.Members[i]
		if m.BitField && m.Width > shape.Layout.Members[i].Size && from != to {
			result.doubt(fmt.Sprintf("%s::%s is wider than its type on %s", result.Name, m.Label(), to.Name))
		}
		elem, _ := m.Type.Element()
		if elem.Kind == model.KindEnum && elem.Elem != nil && (elem.Scalar != model.Int || from.Microsoft() && elem.Elem.Name != "int") {
			elem = elem.Elem
		}
		switch {
		case m.BitField || !p.mayBeTypedef(elem):
		case from.Microsoft() && m.Type.Kind != model.KindTypedef:
			result.doubt(fmt.Sprintf("%s::%s is recorded as %s, which may stand for a typedef such as size_t or DWORD: a PDB keeps none", result.Name, m.Label(), elem.Name))
		case comesFromTemplate(m.Type):
			result.doubt(fmt.Sprintf("%s::%s gets %s through a template, which in the source may be a typedef such as size_t or int64_t", result.Name, m.Label(), elem.Name))
		case elem.Scalar != model.Int && strings.Contains(arguments, "long"), elem.Scalar == model.Int && strings.Contains(arguments, elem.Name):
			result.doubt(fmt.Sprintf("%s is instantiated with %s, which in the source may be a typedef such as size_t or int64_t", cmp.Or(template, "a template"), elem.Name))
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

// doubtGCCRecord speaks for what Microsoft's rules need and GCC does not record.
func (p *Predictor) doubtGCCRecord(result *Prediction, f *fit.Fit, shape *rules.Shape) {
	if !f.Best.Trial.Dialect.GCC || !p.retargeter.To.Microsoft() {
		return
	}
	hasVtordisp := func(base model.VirtualBase) bool { return base.Vtordisp }
	if slices.ContainsFunc(shape.Layout.VirtualBases, hasVtordisp) && len(result.Decl.Virtuals) > 0 {
		result.doubt(result.Name + " is taken to need a vtordisp; it needs none for an override that is pure, which GCC does not record")
	}
	if pack := f.Best.Trial.Decl.Pack; pack != 0 && result.Source.Layout.Align == pack {
		result.doubt(fmt.Sprintf("GCC records an alignment in %s only as packing leaves it; on %s its attribute may ask for more", result.Name, p.retargeter.To.Name))
	}
}

// mayBeTypedef reports whether a type is one that, where typedefs are lost, could
// stand for one with another width on the new target.
func (p *Predictor) mayBeTypedef(t *model.Type) bool {
	from, to := p.retargeter.From, p.retargeter.To
	pointerSized := from.Pointer == 8 && from.Long < 8 && t.Scalar == model.LongLong || from.Pointer == from.Int && t.Name == "unsigned int"
	return t.Kind == model.KindScalar &&
		(pointerSized && from.Pointer != to.Pointer || t.Scalar == model.Long && from.Long != to.Long || t.Scalar == model.Int && from.Int != to.Int)
}
