package model

// maxNestedSteps bounds the work of following one object's overlapping
// members down to their scalars.
const maxNestedSteps = 1 << 18

// recountOverlapping finds the nested padding of an object whose members
// overlap, as in a union: a bit is padding only if it is so in all of them.
func (f *Flattener) recountOverlapping(r *Record, object *Object) {
	walk := scalarWalk{Flattener: f, steps: maxNestedSteps}
	walk.record(r, 0, true)
	if walk.steps < 0 {
		object.Nested, object.NestedPartial = object.Padding(), true
		return
	}
	object.Nested = Total(gaps(union(append(walk.data, object.Unknown...)), object.size))
}

// scalarWalk collects the bits of an object that hold data at any depth.
type scalarWalk struct {
	*Flattener
	data  []Span
	steps int
}

func (w *scalarWalk) record(r *Record, at Bits, complete bool) {
	for _, field := range w.Fields(r, complete) {
		w.steps--
		if w.steps < 0 {
			return
		}
		switch {
		case field.Offset == Unknown || field.Size == Unknown:
		case field.Kind.IsBase():
			w.record(field.Type.Record, at+field.Offset, false)
		default:
			w.field(field, at+field.Offset)
		}
	}
}

func (w *scalarWalk) field(field Field, at Bits) {
	var elem *Type
	var count int64
	if field.Type != nil {
		elem, count = field.Type.Element()
	}
	if count == 0 || elem.Record == nil || w.Object(elem.Record).Nested == 0 {
		w.data = extend(w.data, Span{at, field.Size})
		return
	}
	stride := field.Size / Bits(count)
	for i := Bits(0); i < Bits(count) && w.steps >= 0; i++ {
		w.steps--
		w.record(elem.Record, at+i*stride, true)
		w.data = appendShifted(w.data, w.Object(elem.Record).Unknown, at+i*stride)
	}
}
