package snapshot

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// readFormat1 reads a line that only format 1 has, or reads otherwise, if verb starts one.
// That format lists records under their units and files, and typedefs under their records.
func (r *reader) readFormat1(verb string, l *line) bool {
	switch {
	case verb == "down" && r.file != nil:
		record := r.recordNamed(l, l.name())
		r.file.Line += int(l.required("lines"))
		rank, _ := l.count("rank")
		at, _ := slices.BinarySearch(r.ranks[record], rank)
		record.Sites = slices.Insert(record.Sites, at, *r.file)
		r.ranks[record] = slices.Insert(r.ranks[record], at, rank)
	case verb == "defines" && r.unit != nil:
		r.recordNamed(l, l.name()).Units.Add(r.unit)
	case verb == "alias" && r.record != nil:
		target := &model.Type{Kind: model.KindRecord, Name: r.record.Name, Record: r.record}
		typedef := &model.Type{Kind: model.KindTypedef, Name: l.name(), Elem: target}
		r.Entities = append(r.Entities, &model.Entity{Kind: model.Typedef, Name: typedef.Name, Type: typedef})
	default:
		return false
	}
	return true
}

// pointee1 serves a name behind a pointer, of which format 1 tells no more: it may be
// that of a scalar, a typedef, an enum or a class.
func (r *reader) pointee1(t *model.Type) *model.Type {
	switch {
	case t.Keyword == "enum":
		t.Kind = model.KindEnum
	case t.Keyword == "" && r.records[t.Name] == nil:
		t.Kind = model.KindOpaque
	}
	return t
}

// forgetResult serves a virtual function. Format 1 has void where it does not know.
func (r *reader) forgetResult(function *model.Type) {
	if r.Version == 1 && function.Elem == model.Void {
		function.Elem = unknownType
	}
}

// scalar1 completes the "type" line of a scalar, which has no sign, format or byte order.
func scalar1(t *model.Type, meaning model.Scalar) {
	t.Kind, t.Scalar = model.KindScalar, meaning
	if t.Size == 0 && meaning != model.LongDouble {
		t.Kind = model.KindOpaque
	}
}
