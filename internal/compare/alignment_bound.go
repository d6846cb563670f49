package compare

import "github.com/structlens/structlens/model"

// AlignmentBounds tells the most alignment that each record can have, whatever its debug
// info leaves out. There is no least: a packed type may fill its holes with unnamed bit-fields.
type AlignmentBounds struct {
	auditor *Auditor
	known   model.PerRecord[model.Bytes]
	// noAtomics takes it that no member is _Atomic where the debug info cannot say so.
	noAtomics bool
}

// AlignmentBounds returns those of the auditor's program.
func (a *Auditor) AlignmentBounds() *AlignmentBounds {
	return &AlignmentBounds{auditor: a, known: model.NewPerRecord[model.Bytes](a.Program.Records)}
}

// PlainAlignmentBounds is like AlignmentBounds, but suspects no member of being _Atomic unseen.
func (a *Auditor) PlainAlignmentBounds() *AlignmentBounds {
	bounds := a.AlignmentBounds()
	bounds.noAtomics = true
	return bounds
}

// OfName returns the bound of a record as its name stands for it, and whether the record
// is sure to have just that alignment.
func (b *AlignmentBounds) OfName(r *model.Record) (most model.Bytes, isExact bool) {
	for _, typedef := range b.auditor.Program.Lookup(model.Typedef, r.Name) {
		if align := typedef.Type.Align; r.NamedByTypedef && align != 0 {
			return align, true
		}
	}
	most = b.of(r)
	return most, most == 1 || r.Layout.Align != 0
}

func (b *AlignmentBounds) of(r *model.Record) model.Bytes {
	if r.Layout.Align != 0 {
		return r.Layout.Align
	}
	if b.known.Get(r) == 0 {
		b.known.Set(r, b.find(b.auditor.Type(r)))
	}
	return b.known.Get(r)
}

// largestDivisor returns the most alignment that a size or an offset allows.
func largestDivisor(n model.Bytes) model.Bytes {
	if n <= 0 {
		return model.MaxSize
	}
	return n.MostAlignment()
}

func (b *AlignmentBounds) find(t *Type) model.Bytes {
	bySize := largestDivisor(t.Layout.Size)
	if t.Target.Microsoft() && len(t.Layout.VirtualBases) > 0 {
		return t.Layout.Size // MSVC does not always round the size up after virtual bases
	}
	if producer := t.Decl.Producer; !t.Verdict.IsExplained() || !producer.RecordsAlignment(t.Target) || producer.HidesAtomic && !b.noAtomics {
		return bySize
	}
	trial := &t.fit.Best.Trial
	most := max(t.Target.MinRecordAlign, t.Decl.Align, 1)
	for field := range t.Flattener.EachField(t.Record, true) {
		align := b.ofField(t, field)
		if field.Member == nil || !field.Member.BitField {
			align = min(align, largestDivisor(field.Offset.Floor()))
		}
		most = max(most, align)
	}
	// On some targets an unnamed bit-field raises it too, and in C++ one that is wider than its type.
	unnamedAligns := trial.Dialect.UnnamedBitFieldsAlign || trial.Dialect.MicrosoftBitFields
	hasFillers := len(trial.Decl.Members) > len(t.Decl.Members)
	if unnamedAligns && t.Object.Padding() > 0 || hasFillers && t.Decl.Language == model.CPlusPlus {
		most = max(most, t.Target.MaxScalarAlign)
	}
	return min(most, bySize)
}

func (b *AlignmentBounds) ofField(holder *Type, field model.Field) model.Bytes {
	if field.Type == nil {
		return holder.Target.Pointer
	}
	extent, _ := b.auditor.solver.Engine.Measure(&holder.fit.Best.Trial, field.Type) // it has been laid out
	align := extent.Align
	if field.Member != nil {
		align = max(align, field.Member.Align)
	}
	switch elem, _ := field.Type.Element(); {
	case field.Member != nil && field.Member.Width > extent.Size.Bits():
		return holder.Target.MaxScalarAlign
	case elem.Record != nil:
		return max(align, b.of(elem.Record))
	case elem.Kind == model.KindVector: // options such as -mavx change it
		return max(align, elem.RecordedSize())
	default:
		return align
	}
}
