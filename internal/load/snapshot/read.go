package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// Part is what a snapshot holds for one ABI.
type Part struct {
	Target *model.Target
	Units  []*model.Unit
	model.Harvest
}

// Read reads a snapshot whole or not at all. Its units are credited to path.
func Read(path string, data []byte) ([]Part, error) {
	data = bytes.TrimPrefix(data, byteOrderMark)
	first, rest, _ := strings.Cut(string(data), "\n")
	number, isText := strings.CutPrefix(first, signature)
	switch version, err := strconv.Atoi(strings.TrimSpace(number)); {
	case !isText:
		return nil, errors.New("the snapshot was saved as UTF-16; write it with -o, not with a shell's >")
	case err != nil || version < 1:
		return nil, errors.New("line 1 is damaged: it gives no version; restore the file or take the snapshot again")
	case version > Version:
		return nil, fmt.Errorf("the snapshot has version %d, and this structlens reads up to %d; upgrade structlens", version, Version)
	}
	sections, stated, err := splitSections(rest)
	if err != nil {
		return nil, err
	}
	var parts []Part
	for _, lines := range sections {
		r := &reader{path: path, input: path, records: map[string]*model.Record{}, definitions: map[string]*definition{}}
		if r.read(lines); *lines[0].err != nil {
			return nil, *lines[0].err
		}
		parts = append(parts, r.Part)
	}
	if stated != "" {
		var sum checksum
		if _, _ = sum.Write(data[:bytes.LastIndex(data, []byte("end"))]); sum.String() != stated {
			return nil, errors.New("the snapshot is damaged: its lines do not give the checksum at its end; restore the file or take the snapshot again")
		}
	}
	return parts, nil
}

// splitSections cuts the lines into words, and groups them by ABI. It also returns
// the checksum of the end line, if that has one.
func splitSections(text string) (sections [][]line, sum string, err error) {
	number, ended, failure := 1, false, new(error)
	var store []token
	for raw := range strings.Lines(text) {
		number++
		if cap(store)-len(store) < 64 {
			store = make([]token, 0, 4096)
		}
		l, start := line{number: number, err: failure}, len(store)
		if store, err = tokenize(strings.TrimRight(raw, "\r\n"), store); err != nil {
			l.fail(err.Error())
			return nil, "", *failure
		}
		if l.words = slices.Clip(store[start:]); len(l.words) == 0 {
			continue
		}
		if colon := slices.IndexFunc(l.words, func(t token) bool { return t.is(":") }); colon > 0 {
			l.words, l.typed = l.words[:colon:colon], l.words[colon+1:]
		}
		switch {
		case l.words[0].is("<<<<<<<"):
			l.fail("a merge has left a conflict there")
			return nil, "", *failure
		case ended || len(sections) == 0 && !l.words[0].is("abi"):
			l.fail("it lies outside the sections")
			return nil, "", *failure
		case l.words[0].is("end") && len(l.words)+len(l.typed) == 1:
			ended = true
		case l.words[0].is("end") && len(l.words) == 2 && l.typed == nil && strings.HasPrefix(l.words[1].text, checksumKey):
			ended, sum = true, l.words[1].text
		case l.words[0].is("abi"):
			sections = append(sections, []line{l})
		default:
			sections[len(sections)-1] = append(sections[len(sections)-1], l)
		}
	}
	if !ended {
		return nil, "", errors.New("the snapshot is cut short: it has no end line; restore the file or take the snapshot again")
	}
	return sections, sum, nil
}

type reader struct {
	Part
	path, input string
	records     map[string]*model.Record // by label
	definitions map[string]*definition
	depth       int

	// What the indented lines belong to.
	record *model.Record
	free   model.Bits
	file   *model.Site
	unit   *model.Unit

	ranks     map[*model.Record][]int64 // of its sites
	producers map[string]*model.Producer
	position  int64
}

var recordKinds = map[string]model.RecordKind{"struct": model.Struct, "class": model.Class, "union": model.Union}

func (r *reader) read(lines []line) {
	r.ranks, r.producers = map[*model.Record][]int64{}, map[string]*model.Producer{}
	// Any line may name a record or a type that comes later.
	heads := map[*line]*model.Record{}
	for i := range lines {
		l := &lines[i]
		if kind, ok := recordKinds[l.words[0].text]; ok {
			heads[l] = r.declare(kind, l)
		} else if l.words[0].is("type") && len(l.words) > 1 {
			if r.definitions[l.words[1].text] != nil {
				l.fail("the type is defined twice")
			}
			r.definitions[l.words[1].text] = &definition{line: l}
		}
	}
	for i := 0; i < len(lines) && *lines[0].err == nil; i++ {
		l := &lines[i]
		if head := heads[l]; head != nil {
			r.record, r.free, r.file, r.unit = head, 0, nil, nil
		} else if len(l.words) > 0 && !l.words[0].is("type") {
			r.readLine(l.name(), l)
			l.finish()
		}
	}
	r.checkCycles(&lines[0])
}

func (r *reader) declare(kind model.RecordKind, l *line) *model.Record {
	l.name()
	label := l.name()
	record := &model.Record{
		Name: unlabel(label), Anonymous: l.flag("anonymous"), NamedByTypedef: l.flag("typedef-named"), Local: l.flag("local"),
		SometimesDeclared: l.flag("sometimes-declared"), Decl: model.Declaration{Kind: kind, Language: l.language(), Producer: &model.Producer{}},
		Layout: model.Layout{Size: l.required("size"), Packed: l.flag("packed"), NoVirtualBases: l.flag("no-virtual-bases")},
	}
	if record.Decl.Align, record.Layout.Align = l.alignment(); r.records[label] != nil {
		l.fail("the record is defined twice")
	}
	l.finish()
	r.records[label], r.Records = record, append(r.Records, record)
	return record
}

func (r *reader) recordNamed(l *line, label string) *model.Record {
	if r.records[label] == nil {
		l.fail("there is no record " + strconv.Quote(label))
		return &model.Record{}
	}
	return r.records[label]
}

func (r *reader) readLine(verb string, l *line) {
	switch {
	case verb == "abi":
		r.readTarget(l)
	case verb == "undefined":
		r.Declared = append(r.Declared, model.Declared{Name: l.name()})
	case verb == "input":
		r.input = fmt.Sprintf("%s(%s)", r.path, l.name())
	case verb == "file":
		r.record, r.file, r.unit = nil, &model.Site{File: l.name()}, nil
	case verb == "unit":
		r.readUnit(l)
	case verb == "down" && r.file != nil:
		record := r.recordNamed(l, l.name())
		r.file.Line += int(l.required("lines"))
		rank, _ := l.count("rank")
		at, _ := slices.BinarySearch(r.ranks[record], rank)
		record.Sites, r.ranks[record] = slices.Insert(record.Sites, at, *r.file), slices.Insert(r.ranks[record], at, rank)
	case verb == "defines" && r.unit != nil:
		r.recordNamed(l, l.name()).Units.Add(r.unit)
	case r.record == nil || !r.readPart(verb, l):
		l.fail(strconv.Quote(verb) + " does not belong here")
	}
}

func (r *reader) readTarget(l *line) {
	name, pointer := l.name(), l.bytes("pointer")
	if r.Target = model.FindTarget(name); pointer != 0 || r.Target == nil {
		arch, system, _ := strings.Cut(name, "-")
		if r.Target = model.UnknownTarget(arch, system, pointer, l.flag("big-endian")); pointer == 0 {
			l.fail("the ABI " + strconv.Quote(name) + " is unknown")
		}
	}
}

func (r *reader) readUnit(l *line) {
	name, producer := l.name(), l.name()
	if r.producers[producer] == nil {
		r.producers[producer] = model.ParseProducer(producer)
	}
	r.position++
	r.record, r.file, r.unit = nil, nil, &model.Unit{
		Name: name, Input: r.input, Position: r.position, Producer: r.producers[producer],
		Language: l.language(), HasTypes: !l.flag("no-types"), Merged: l.flag("merged"),
	}
	if !l.flag("unlisted") {
		r.Units = append(r.Units, r.unit)
	}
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
		d.Bases, layout.Bases = append(d.Bases, base), append(layout.Bases, offset)
	case "virtual-base":
		layout.VirtualBases = append(layout.VirtualBases, model.VirtualBase{Offset: l.required("at"), Type: r.class(l), FromTable: true})
	case "virtual":
		v := model.Virtual{Name: l.name(), Pure: l.flag("pure"), Slot: model.Unknown}
		if slot, ok := l.count("slot"); ok {
			v.Slot = int(slot)
		}
		if len(l.typed) > 0 {
			v.Type = r.parseType(l, false)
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
		value, err := strconv.ParseInt(digits, 10, 64)
		if r.record.Enumerators = append(r.record.Enumerators, model.Enumerator{Name: name, Value: value}); err != nil {
			l.fail("the value is no number")
		}
	case "alias":
		r.record.Aliases = append(r.record.Aliases, l.name())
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
	if place.Offset, absolute = l.distance("at"); !absolute {
		gap, _ := l.distance("gap")
		if place.Offset = r.free + gap; r.free == model.Unknown || place.Offset > model.MaxSize.Bits() {
			l.fail("the member's offset cannot be told")
		}
	}
	r.free = nextFree(r.record.Decl.Kind, &m, place.Offset)
	r.record.Decl.Members, r.record.Layout.Members = append(r.record.Decl.Members, m), append(r.record.Layout.Members, place)
}

// checkCycles refuses a record that holds itself, which no compiler could write
// but an edit can.
func (r *reader) checkCycles(section *line) {
	const open, done = 1, 2
	states := make(map[*model.Record]int, len(r.Records))
	var visit func(record *model.Record, depth int)
	visit = func(record *model.Record, depth int) {
		if states[record] == open || depth > model.MaxNesting {
			section.fail("in its section, " + record.Name + " holds itself or nests too deeply")
		}
		if states[record] != 0 || *section.err != nil {
			return
		}
		states[record] = open
		for part := range record.Decl.Parts() {
			visit(part, depth+1)
		}
		for _, base := range record.Layout.VirtualBases {
			if !slices.ContainsFunc(record.Decl.VirtualBaseTypes(), func(t *model.Type) bool { return model.SameClass(t, base.Type) }) {
				section.fail("in its section, " + base.Type.Name + " is no virtual base of " + record.Name)
			}
		}
		states[record] = done
	}
	for _, record := range r.Records {
		visit(record, 0)
	}
}
