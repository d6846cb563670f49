package rules

import (
	"fmt"
	"slices"

	"github.com/structlens/structlens/model"
)

// builder is what the two ABIs share while they lay out one record.
type builder struct {
	*Trial
	engine *Engine
	target *model.Target
	shape  *Shape
	pack   model.Bytes // in force; zero for none
	err    error       // the first error; after it the work goes on with harmless values
}

func (b *builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *builder) checkSize(size model.Bytes) {
	if size < 0 || size > model.MaxSize {
		b.failTooLarge()
	}
}

func (b *builder) failTooLarge() { b.fail(fmt.Errorf("%s is %w", b.Class.Name, ErrTooLarge)) }

func (b *builder) isUnion() bool { return b.Decl.Kind == model.Union }

// shapeOf returns the shape of a record type, or nil after an error.
func (b *builder) shapeOf(t *model.Type) *Shape {
	if t.Record == nil {
		b.fail(fmt.Errorf("%s is %w", t.Name, ErrIncomplete))
		return nil
	}
	shape, err := b.engine.ShapeIn(b.Trial, t.Record)
	if err != nil {
		b.fail(err)
	}
	return shape
}

// begin starts the shape and finds its bases.
func (b *builder) begin(e *Engine, t *Trial, s *Shape) {
	*b = builder{Trial: t, engine: e, target: e.target, shape: s, pack: t.Decl.Pack}
	s.reset(&b.Decl)
	s.Class, s.Packed = b.Class, b.Decl.Packed
	s.Align, s.NaturalAlign = 1, 1
	s.polymorphic = len(b.Decl.Virtuals) > 0
	s.dynamic = s.polymorphic
	s.Empty = b.Decl.Language == model.CPlusPlus
	for i, base := range b.Decl.Bases {
		shape := b.shapeOf(base.Type)
		if shape == nil {
			return
		}
		s.bases[i], s.Layout.Bases[i] = shape, model.Unknown
		s.polymorphic = s.polymorphic || shape.polymorphic
		s.dynamic = s.dynamic || shape.dynamic || base.Virtual
		s.Empty = s.Empty && shape.Empty

		// Itanium lists a virtual base before the virtual bases that it has itself,
		// and Microsoft after them. Adding one a second time changes nothing.
		if base.Virtual && !b.target.Microsoft() {
			b.addVirtualBase(base.Type, shape, false)
		}
		for j, inherited := range shape.Layout.VirtualBases {
			b.addVirtualBase(inherited.Type, shape.virtualBases[j], inherited.Vtordisp)
		}
		if base.Virtual {
			b.addVirtualBase(base.Type, shape, false)
		}
	}
	s.Empty = s.Empty && !s.dynamic
}

func (b *builder) finish() error {
	s := b.shape
	b.checkSize(s.Size)
	if b.err != nil {
		return b.err
	}
	s.Layout.Size, s.Layout.Align = s.Size, s.Align
	s.NaturalAlign = min(s.NaturalAlign, s.Align)
	return nil
}

func (b *builder) addVirtualBase(t *model.Type, shape *Shape, vtordisp bool) {
	s := b.shape
	if i := s.virtualBaseIndex(shape.Class); i >= 0 {
		s.Layout.VirtualBases[i].Vtordisp = s.Layout.VirtualBases[i].Vtordisp || vtordisp
		return
	}
	if len(s.virtualBases) == model.MaxVirtualBases {
		b.fail(fmt.Errorf("%s is %w: it has over %d virtual bases", b.Class.Name, ErrTooLarge, model.MaxVirtualBases))
		return
	}
	if standIn := b.standIn(shape.Class); standIn != nil {
		shape = standIn
	}
	s.virtualBases = append(s.virtualBases, shape)
	s.Layout.VirtualBases = append(s.Layout.VirtualBases, model.VirtualBase{Type: t, Offset: model.Unknown, Vtordisp: vtordisp})
}

func (s *Shape) virtualBaseIndex(class *model.Record) int {
	return slices.IndexFunc(s.virtualBases, func(base *Shape) bool { return base.Class == class })
}

// raise lifts the record's alignment to that of a part, and its natural
// alignment to what the part would have without attributes.
func (b *builder) raise(align, natural model.Bytes) {
	b.shape.Align = max(b.shape.Align, align)
	b.shape.NaturalAlign = max(b.shape.NaturalAlign, min(align, natural))
}

func (b *builder) placeMember(i int, offset, size model.Bits, align model.Bytes) {
	place := &b.shape.Layout.Members[i]
	place.Offset, place.Size, place.Align = offset, size, align
}

// capped limits an alignment by a pack value, of which zero means none.
func capped[T model.Bits | model.Bytes](align, pack T) T {
	if pack == 0 {
		return align
	}
	return min(align, pack)
}
