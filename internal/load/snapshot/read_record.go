package snapshot

import (
	"slices"
	"strconv"

	"github.com/structlens/structlens/model"
)

func (r *reader) declare(kind model.RecordKind, l *line) *model.Record {
	l.name() // the keyword
	label := l.name()
	record := &model.Record{
		Name: unlabel(label), Anonymous: l.flag("anonymous"), NamedByTypedef: l.flag("typedef-named"), Local: l.flag("local"),
		SometimesDeclared: l.flag("sometimes-declared"), Decl: model.Declaration{Kind: kind, Language: l.language(), Producer: &model.Producer{}},
		Layout: model.Layout{Size: l.required("size"), Packed: l.flag("packed"), NoVirtualBases: l.flag("no-virtual-bases")},
	}
	record.Decl.Align, record.Layout.Align = l.alignment()
	if l.flag("by-value") {
		record.Decl.Passing = model.ByValue
	} else if l.flag("by-address") {
		record.Decl.Passing = model.ByAddress
	}
	if r.records[label] != nil {
		l.fail("the record is defined twice")
	}
	l.finish()
	r.records[label] = record
	r.Records = append(r.Records, record)
	return record
}

func (r *reader) recordNamed(l *line, label string) *model.Record {
	if r.records[label] == nil {
		l.fail("there is no record " + strconv.Quote(label))
		return &model.Record{}
	}
	return r.records[label]
}

// readPart reads a line below a record's heading, if verb starts one.
func (r *reader) readPart(verb string, l *line) bool {
	d, layout := &r.record.Decl, &r.record.Layout
	switch verb {
	case "member":
		r.readMember(l)
	case "vptr":
		layout.Pointers = append(layout.Pointers, model.Pointer{Kind: model.FieldVPtr, Offset: l.required("at"), Size: r.Target.Pointer})
	case "vbptr":
		layout.Pointers = append(layout.Pointers, model.Pointer{Kind: model.FieldVBPtr, Offset: l.required("at"), Size: r.Target.Pointer})
	case "base":
		base, offset := model.Base{Virtual: l.flag("virtual"), Access: l.access(), Type: r.class(l)}, model.Bytes(model.Unknown)
		if !base.Virtual {
			offset = l.required("at")
		}
		d.Bases = append(d.Bases, base)
		layout.Bases = append(layout.Bases, offset)
	case "virtual-base":
		layout.VirtualBases = append(layout.VirtualBases, model.VirtualBase{Offset: l.required("at"), Type: r.class(l), FromTable: true})
	case "virtual":
		v := model.Virtual{Name: l.name(), Pure: l.flag("pure"), Slot: model.Unknown}
		if slot, ok := l.count("slot"); ok {
			v.Slot = int(slot)
		}
		if len(l.typed) > 0 {
			v.Type = r.parseType(l, false)
			r.forgetResult(v.Type)
		}
		d.Virtuals = append(d.Virtuals, v)
	case "declares":
		for bit, name := range specialWords {
			if l.flag(name) {
				d.Special |= 1 << bit
			}
		}
	case "enumerator":
		name := l.name()
		digits, _ := l.value("value")
		r.record.Enumerators = append(r.record.Enumerators, model.Enumerator{Name: name, Value: l.signed(digits)})
	case "in":
		r.record.Sites = append(r.record.Sites, model.Site{File: l.name(), Line: unplaced})
	case "from":
		r.record.Units.Add(r.unitNamed(l))
	default:
		return false
	}
	return true
}

func (r *reader) class(l *line) *model.Type {
	t := r.parseType(l, true)
	if t.Kind != model.KindRecord {
		l.fail("a base is no class")
	}
	return t
}

func (r *reader) readMember(l *line) {
	m := model.Member{Name: l.name(), Access: l.access(), Type: r.parseType(l, true)}
	place := model.Placement{Span: model.Span{Size: model.Unknown}}
	if width, ok := l.count("bits"); ok {
		m.BitField, m.Width, place.Size = true, model.Bits(width), model.Bits(width)
	}
	m.Align, place.Align = l.alignment()
	var absolute bool
	place.Offset, absolute = l.distance("at")
	if !absolute {
		gap, _ := l.distance("gap")
		place.Offset = r.free + gap
		if r.free == model.Unknown || place.Offset > model.MaxSize.Bits() {
			l.fail("the member's offset cannot be told")
		}
	}
	r.free = nextFree(r.record.Decl.Kind, &m, place.Offset)
	r.record.Decl.Members = append(r.record.Decl.Members, m)
	r.record.Layout.Members = append(r.record.Layout.Members, place)
}

// checkHierarchies refuses what no compiler could write but an edit can, such as a
// record that holds itself.
func (r *reader) checkHierarchies(section *line) {
	depths := make(map[*model.Record]int, len(r.Records))
	for record := range model.PostOrder((*model.Record).Needs, r.Records...) {
		depth := 1
		for part := range record.Needs() {
			if depths[part] == 0 || depths[part] > model.MaxNesting {
				section.fail("in its section, " + part.Name + " holds itself or nests too deeply")
				return
			}
			depth = max(depth, depths[part]+1)
		}
		depths[record] = depth
		for _, base := range record.Layout.VirtualBases {
			if !slices.ContainsFunc(record.Decl.VirtualBaseTypes(), func(t *model.Type) bool { return model.SameClass(t, base.Type) }) {
				section.fail("in its section, " + base.Type.Name + " is no virtual base of " + record.Name)
			}
		}
	}
}
