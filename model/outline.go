package model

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
		*list = (*list)[1:]
		if kind == RowHole && gap.End() == fr.size {
			kind = RowTail
		}
		gap.Offset += fr.at
		o.rows = append(o.rows, Row{Field: Field{Span: gap}, Row: kind, Depth: depth, Nested: fr.nested})
	}
}

func (o *outliner) fields(fr *frame, r *Record, at Bits, depth int, complete bool) {
	fields := o.Fields(r, complete)
	for i, field := range fields {
		if len(o.rows) > MaxOutlineRows {
			return
		}
		row := Row{Field: field, Depth: depth, Owner: r, Nested: fr.nested, Reuses: o.reusedBase(fields, i)}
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
func (layoutOf Layouts) reusedBase(fields []Field, i int) *Record {
	const largestTail = 64 // fields; more than that never fit in one
	for j := i - 1; j >= max(i-largestTail, 0) && fields[i].Size != 0; j-- {
		if base := fields[j]; base.Kind.IsBase() && base.Size > 0 {
			class := base.Type.Record
			if len(layoutOf(class).VirtualBases) == 0 && fields[i].Offset >= base.End() && fields[i].Offset < base.Offset+class.Layout.Size.Bits() {
				return class
			}
			return nil
		}
	}
	return nil
}

// ReusedTail returns how much of its bases' tail padding the record fills.
func (layoutOf Layouts) ReusedTail(r *Record) (reused Bits) {
	if len(r.Decl.Bases) == 0 {
		return 0
	}
	fields := layoutOf.Fields(r, true)
	var end Bits // of the tail of the last base
	for i, field := range fields {
		if field.Size > 0 && layoutOf.reusedBase(fields, i) != nil {
			reused += min(field.End(), end) - field.Offset
		}
		if field.Kind.IsBase() && field.Size > 0 {
			end = field.Offset + field.Type.Record.Layout.Size.Bits()
		}
	}
	return reused
}
