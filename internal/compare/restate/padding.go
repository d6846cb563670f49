package restate

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// paddingName is the name of every member that is explicit padding.
const paddingName = "padding"

var (
	byteType    = model.IntegerNamed("unsigned char", 1, model.Unsigned)
	voidPointer = &model.Type{Kind: model.KindPointer, Elem: model.Void}
)

func bytesType(n model.Bytes) *model.Type {
	return &model.Type{Kind: model.KindArray, Elem: byteType, Count: int64(n)}
}

// detail is how much of its members' types a definition with explicit padding keeps.
type detail uint8

const (
	allTypes detail = iota
	onlyScalars
	onlyBytes
)

// spellOut places the fields of a record by explicit padding, in the closest form
// that gives its layout.
func (d *Definitions) spellOut(r *model.Record, form Form) Definition {
	f := d.fitOf(r)
	isClass := len(r.Decl.Bases)+len(r.Decl.Virtuals) > 0
	var last *Definition
	for ; form <= Flattened; form++ {
		fields := d.fieldsOf(r, form)
		for kept := allTypes; kept <= onlyBytes; kept++ {
			for _, trial := range d.packings(r, f, form) {
				p := placer{Definitions: d, record: r, kept: kept, Definition: Definition{Form: form, Verdict: f.Verdict, isAdjusted: true, Trial: &trial}}
				if !isClass {
					p.Form = Padded
				}
				last = &p.Definition
				if d.Target.NoRules {
					p.placeAll(fields, 0)
					p.padTo(r.Layout.Size)
					p.shape = rules.Opaque(r, r.Layout.Size, 1)
					return *last
				}
				p.shape = p.attempt(fields)
				if p.shape != nil {
					d.engine.Adopt(p.shape)
					return *last
				}
			}
		}
	}
	// Only a size that the language cannot give comes here, and its assertion will say so.
	last.shape = rules.Opaque(r, r.Layout.Size, 1)
	d.engine.Adopt(last.shape)
	return *last
}

// packings returns trials with no members, from the least packed to the most.
func (d *Definitions) packings(r *model.Record, f *fit.Fit, form Form) (trials []rules.Trial) {
	trial := *d.engine.TrialOf(r)
	trial.Decl = model.Declaration{Kind: r.Decl.Kind, Producer: r.Decl.Producer}
	if form == Padded {
		trial.Decl.Bases, trial.Decl.Virtuals, trial.Decl.Special = r.Decl.Bases, r.Decl.Virtuals, r.Decl.Special
	}
	align := r.Layout.Align
	if f.Verdict.IsExplained() {
		reading := choice{&f.Best.Trial, f.Best.Shape}
		if c := d.chosen.Get(r); c != nil {
			reading = *c
		}
		align, trial.Dialect = reading.shape.Align, reading.trial.Dialect
		trial.Decl.EmptyBases, trial.Decl.Special = reading.trial.Decl.EmptyBases, reading.trial.Decl.Special
	}
	d.makeWritable(&trial)
	packs := []model.Bytes{0, 8, 4, 2, 1}
	if d.Target.NoRules {
		packs = []model.Bytes{1}
	}
	for _, align := range slices.Compact([]model.Bytes{align, 0}) {
		for _, pack := range packs {
			trial.Decl.Pack, trial.Decl.Align = pack, align
			trials = append(trials, trial)
		}
	}
	return trials
}

// maxOpened bounds the fields that come from bases, of which a class can have
// exponentially many. Those beyond it stay padding.
const maxOpened = 1 << 14

// fieldsOf lists what is to be written as members, by offset.
func (d *Definitions) fieldsOf(r *model.Record, form Form) (fields []model.Field) {
	layouts, opened := model.Layouts(d.solver.Layout), 0
	var add func(class *model.Record, at model.Bits)
	add = func(class *model.Record, at model.Bits) {
		for field := range layouts.EachField(class, class == r) {
			if field.Offset == model.Unknown || form == Padded && field.Kind != model.FieldMember {
				continue
			}
			field.Offset += at
			if class != r {
				opened++
			}
			switch {
			case class != r && opened > maxOpened:
			case field.Kind.IsBase() && field.Type.Record != nil:
				add(field.Type.Record, field.Offset)
			case field.Kind.IsBase():
				field.Name = "base_" + model.Unqualified(field.Name)
				fields = append(fields, field)
			case field.Kind == model.FieldVPtr || field.Kind == model.FieldVBPtr:
				field.Type = voidPointer
				fields = append(fields, field)
			default:
				fields = append(fields, field)
			}
		}
	}
	add(r, 0)
	slices.SortStableFunc(fields, func(a, b model.Field) int {
		return cmp.Or(model.CompareOffsets(a, b), cmp.Compare(rank(a), rank(b)))
	})
	return fields
}

// rank orders the fields at one offset. What takes no room comes first, and what may take none last.
func rank(f model.Field) int {
	switch {
	case f.Size == 0:
		return 0
	case f.Size == model.Unknown:
		return 2
	case f.Type != nil && f.Type.Stored() != nil && len(f.Type.Stored().Decl.Members) == 0:
		return 3
	default:
		return 1
	}
}
