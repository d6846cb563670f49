package model

import "strconv"

// MaxOutlineRows bounds an outline: repeated inheritance, or expanding members,
// can double the rows at every level.
const MaxOutlineRows = 1 << 20

// RowKind tells what a row of an outline stands for.
type RowKind uint8

// The kinds of row.
const (
	RowField RowKind = iota
	RowHole
	RowTail    // padding after the last data
	RowUnknown // bytes of a type that is only declared
	RowOmitted // stands for the rows beyond MaxOutlineRows
)

// Row is one line of a complete object drawn as a tree. Its span counts from
// the start of the outermost object.
type Row struct {
	Field
	Row   RowKind
	Depth int
	Owner *Record // the class that has the field
	// Nested is set inside a member that has been expanded.
	Nested bool
	// Reuses is the base in whose tail padding the field lies, or nil.
	Reuses *Record
}

// Outline lists the fields of a complete object with those of its bases below
// them, and the holes in between. Members of record type are opened up to the
// given depth; of an array, its first element.
func (f *Flattener) Outline(r *Record, expand int) []Row {
	o := outliner{Flattener: f, rows: make([]Row, 0, 2*len(r.Decl.Members)+4)}
	o.object(r, 0, 0, expand, false)
	if len(o.rows) > MaxOutlineRows {
		return append(o.rows[:MaxOutlineRows], Row{Row: RowOmitted})
	}
	return o.rows
}

type outliner struct {
	*Flattener
	rows []Row
}

// frame is one complete object within the outline.
type frame struct {
	*Object // its holes and unknown spans shrink as they are listed
	at      Bits
	expand  int
	nested  bool
	vptrs   map[Bits]bool
}

func (o *outliner) object(r *Record, at Bits, depth, expand int, nested bool) {
	object := *o.Object(r)
	fr := &frame{Object: &object, at: at, expand: expand, nested: nested}
	if len(object.VPtrs) > 0 {
		fr.vptrs = map[Bits]bool{}
	}
	o.fields(fr, r, 0, depth, true)
	o.gapsBefore(fr, object.size, depth)
}

// gapsBefore lists the holes and unknown spans that start before an offset.
func (o *outliner) gapsBefore(fr *frame, offset Bits, depth int) {
	for {
		list, kind := &fr.Holes, RowHole
		if len(fr.Unknown) > 0 && (len(fr.Holes) == 0 || fr.Unknown[0].Offset < fr.Holes[0].Offset) {
			list, kind = &fr.Unknown, RowUnknown
		}
		if len(*list) == 0 || (*list)[0].Offset >= offset {
			return
		}
		gap := (*list)[0]
		if *list = (*list)[1:]; kind == RowHole && gap.End() == fr.size {
			kind = RowTail
		}
		gap.Offset += fr.at
		o.rows = append(o.rows, Row{Field: Field{Span: gap}, Row: kind, Depth: depth, Nested: fr.nested})
	}
}

func (o *outliner) fields(fr *frame, r *Record, at Bits, depth int, complete bool) {
	fields := r.Fields(complete)
	for i, field := range fields {
		if len(o.rows) > MaxOutlineRows {
			return
		}
		row := Row{Field: field, Depth: depth, Owner: r, Nested: fr.nested, Reuses: reusedBase(fields, i)}
		if field.Offset == Unknown {
			o.rows = append(o.rows, row)
			continue
		}
		offset := at + field.Offset
		if field.Kind == FieldVPtr {
			if fr.vptrs[offset] {
				continue // a class and its virtual primary base share it
			}
			fr.vptrs[offset] = true
		}
		o.gapsBefore(fr, offset, depth)
		row.Offset = fr.at + offset
		o.rows = append(o.rows, row)
		if field.Type == nil {
			continue
		}
		switch elem, count := field.Type.Element(); {
		case elem.Record == nil || count == 0:
		case field.Kind.IsBase():
			o.fields(fr, elem.Record, offset, depth+1, false)
		case field.Name == "": // its members belong to the record around it
			o.object(elem.Record, row.Offset, depth+1, fr.expand, true)
		case fr.expand > 0:
			o.object(elem.Record, row.Offset, depth+1, fr.expand-1, true)
		}
	}
}

// reusedBase returns the base in whose tail padding fields[i] starts, or nil.
func reusedBase(fields []Field, i int) *Record {
	const largestTail = 64 // fields; more than that never fit in one
	for j := i - 1; j >= max(i-largestTail, 0) && fields[i].Size != 0; j-- {
		if base := fields[j]; base.Kind.IsBase() && base.Size > 0 {
			class := base.Type.Record
			if len(class.Layout.VirtualBases) == 0 && fields[i].Offset >= base.End() && fields[i].Offset < base.Offset+class.Layout.Size.Bits() {
				return class
			}
			return nil
		}
	}
	return nil
}

// ReusedTail returns how much of its bases' tail padding the record fills.
func (r *Record) ReusedTail() (reused Bits) {
	if len(r.Decl.Bases) == 0 {
		return 0
	}
	fields := r.Fields(true)
	var end Bits // of the tail of the last base
	for i, field := range fields {
		if field.Size > 0 && reusedBase(fields, i) != nil {
			reused += min(field.End(), end) - field.Offset
		}
		if field.Kind.IsBase() && field.Size > 0 {
			end = field.Offset + field.Type.Record.Layout.Size.Bits()
		}
	}
	return reused
}

// Occupant is a field that holds some byte of an object.
type Occupant struct {
	Path string // "Base::items[3].count"
	Field
}

// maxOccupants bounds the answer for unions within unions.
const maxOccupants = 256

// OccupantsAt returns the innermost fields that overlap a byte of r.
func (r *Record) OccupantsAt(offset Bytes) []Occupant {
	var found []Occupant
	steps := MaxOutlineRows
	var visit func(r *Record, at Bits, path string, complete bool)
	visit = func(r *Record, at Bits, path string, complete bool) {
		for _, field := range r.Fields(complete) {
			unplaced := field.Offset == Unknown
			field.Offset += at
			if steps--; unplaced || steps < 0 || len(found) == maxOccupants || field.Offset >= (offset+1).Bits() || field.End() <= offset.Bits() {
				continue
			}
			if field.Kind.IsBase() {
				visit(field.Type.Record, field.Offset, path+field.Name+"::", false)
				continue
			}
			name := path + field.Name
			for field.Type != nil && field.Type.Underlying().Kind == KindArray {
				array := field.Type.Underlying()
				stride := max(field.Size/Bits(max(array.Count, 1)), 1)
				index := (offset.Bits() - field.Offset) / stride
				name += "[" + strconv.FormatInt(int64(index), 10) + "]"
				field.Type, field.Span = array.Elem, Span{field.Offset + index*stride, stride}
			}
			switch {
			case field.Type == nil || field.Type.Stored() == nil:
				found = append(found, Occupant{name, field})
			case field.Name == "":
				visit(field.Type.Stored(), field.Offset, path, true)
			default:
				visit(field.Type.Stored(), field.Offset, name+".", true)
			}
		}
	}
	visit(r, 0, "", true)
	return found
}
