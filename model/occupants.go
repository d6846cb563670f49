package model

import "strconv"

// Occupant is a field that holds some byte of an object.
type Occupant struct {
	Path string // "Base::items[3].count"
	Field
}

// maxOccupants bounds the answer for unions within unions.
const maxOccupants = 256

// OccupantsAt returns the innermost fields that overlap a byte of r.
func (layoutOf Layouts) OccupantsAt(r *Record, offset Bytes) []Occupant {
	search := occupantSearch{Layouts: layoutOf, wanted: Span{offset.Bits(), 8}, steps: MaxOutlineRows}
	search.record(r, 0, "", true)
	return search.found
}

type occupantSearch struct {
	Layouts
	wanted Span
	steps  int // that are left
	found  []Occupant
}

func (s *occupantSearch) record(r *Record, at Bits, path string, complete bool) {
	for _, field := range s.Fields(r, complete) {
		s.steps--
		if s.steps < 0 || len(s.found) == maxOccupants {
			return
		}
		if field.Offset == Unknown {
			continue
		}
		field.Offset += at
		if field.Offset < s.wanted.End() && s.wanted.Offset < field.End() {
			s.field(field, path)
		}
	}
}

func (s *occupantSearch) field(field Field, path string) {
	if field.Kind.IsBase() {
		s.record(field.Type.Record, field.Offset, path+field.Name+"::", false)
		return
	}
	name := path + field.Name
	for field.Type != nil && field.Type.Underlying().Kind == KindArray {
		array := field.Type.Underlying()
		stride := max(field.Size/Bits(max(array.Count, 1)), 1)
		index := (s.wanted.Offset - field.Offset) / stride
		name += "[" + strconv.FormatInt(int64(index), 10) + "]"
		field.Type, field.Span = array.Elem, Span{field.Offset + index*stride, stride}
	}
	switch {
	case field.Type == nil || field.Type.Stored() == nil:
		s.found = append(s.found, Occupant{name, field})
	case field.Name == "":
		s.record(field.Type.Stored(), field.Offset, path, true)
	default:
		s.record(field.Type.Stored(), field.Offset, name+".", true)
	}
}
