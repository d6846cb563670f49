package snapshot

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// Part is what a snapshot holds for one ABI.
type Part struct {
	Version int // of the format
	Target  *model.Target
	Units   []*model.Unit
	Exports []model.Symbol
	model.Harvest
}

// Read reads a snapshot whole or not at all. Its units are credited to path.
func Read(path string, data []byte) ([]Part, error) {
	first, rest, _ := strings.Cut(textOf(data), "\n")
	version, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(first, signature)))
	switch {
	case err != nil || version < 1:
		return nil, errors.New("line 1 is damaged: it gives no version; " + remedy)
	case version > newestVersion:
		return nil, fmt.Errorf("the snapshot has version %d, and this structlens reads up to %d; upgrade structlens", version, newestVersion)
	}
	s := splitter{version: version}
	if version == 1 {
		s.sum.add(first)
	}
	if err := s.split(rest); err != nil {
		return nil, err
	}
	var parts []Part
	for _, lines := range s.sections {
		r := &reader{
			Part: Part{Version: version}, path: path, input: path, records: map[string]*model.Record{}, blocks: map[string]*typeBlock{},
			units: map[string]*model.Unit{}, producers: map[string]*model.Producer{}, ranks: map[*model.Record][]int64{},
		}
		r.read(lines)
		if err := *lines[0].err; err != nil {
			return nil, err
		}
		parts = append(parts, r.Part)
	}
	if s.mismatch != nil {
		return nil, s.mismatch
	}
	return parts, nil
}

type reader struct {
	Part
	path, input string
	// These are by label.
	records map[string]*model.Record
	blocks  map[string]*typeBlock
	units   map[string]*model.Unit

	producers map[string]*model.Producer
	library   *model.Library // of the exports that follow
	position  int64          // of the last unit
	depth     int            // of the type being read
	block
	ranks map[*model.Record][]int64 // of its sites, in format 1
}

// block is what the indented lines belong to.
type block struct {
	record *model.Record
	free   model.Bits  // where its next member is expected
	named  *model.Type // a typedef or enum
	entity *model.Entity
	file   *model.Site
	unit   *model.Unit
}

// unplaced is the line of a site that no "down" has placed yet.
const unplaced = -1

var recordKinds = map[string]model.RecordKind{"struct": model.Struct, "class": model.Class, "union": model.Union}

func (r *reader) read(lines []line) {
	// Any line may name a record, a type or a unit that comes later.
	headings := map[*line]block{}
	for i := range lines {
		l := &lines[i]
		kind, isRecord := recordKinds[l.words[0].text]
		switch verb := l.words[0]; {
		case isRecord:
			headings[l] = block{record: r.declare(kind, l)}
		case verb.is("type"):
			r.declareType(lines[i:])
		case verb.is("input"):
			r.input = r.inputPath(l.words[min(1, len(l.words)-1)].text)
		case verb.is("unit"):
			headings[l] = block{unit: r.readUnit(l)}
		}
	}
	for i := 0; i < len(lines) && *lines[0].err == nil; i++ {
		l := &lines[i]
		if heading, ok := headings[l]; ok {
			r.block = heading
		} else if l.words[0].is("type") {
			r.block = block{named: r.defined(l, l.words[1].text)}
		} else {
			r.readLine(l.name(), l)
			l.finish()
		}
	}
	for _, record := range r.Records {
		if slices.ContainsFunc(record.Sites, func(s model.Site) bool { return s.Line == unplaced }) {
			lines[0].fail("in its section, no file gives the line of " + record.Name)
		}
	}
	if *lines[0].err == nil {
		r.checkHierarchies(&lines[0])
	}
}

func (r *reader) readLine(verb string, l *line) {
	switch {
	case verb == "abi":
		r.readTarget(l)
	case verb == "input":
		l.name() // the first pass has taken it
	case verb == "undefined":
		r.block = block{}
		r.Declared = append(r.Declared, model.Declared{Name: l.name()})
	case verb == "file":
		r.block = block{file: &model.Site{File: l.name()}}
	case verb == "function" || verb == "variable":
		r.readSymbol(verb, l)
	case verb == "library":
		r.readLibrary(l)
	case verb == "export":
		r.readExport(l)
	case r.Version == 1 && r.readFormat1(verb, l):
	case verb == "down" && r.file != nil:
		r.placeSite(l)
	case r.record != nil && r.readPart(verb, l):
	case (r.named != nil || r.entity != nil) && r.readEntityPart(verb, l):
	default:
		l.fail(strconv.Quote(verb) + " does not belong here")
	}
}

func (r *reader) readTarget(l *line) {
	name, pointer := l.name(), l.bytes("pointer")
	r.Target = model.FindTarget(name)
	if pointer != 0 || r.Target == nil {
		arch, system, _ := strings.Cut(name, "-")
		r.Target = model.UnknownTarget(arch, system, pointer, l.flag("big-endian"))
		if pointer == 0 {
			l.fail("the ABI " + strconv.Quote(name) + " is unknown")
		}
	}
}

func (r *reader) readUnit(l *line) *model.Unit {
	l.name() // the verb
	label, producer := l.name(), l.name()
	if r.producers[producer] == nil {
		r.producers[producer] = model.ParseProducer(producer)
	}
	r.position++
	unit := &model.Unit{
		Name: label, Input: r.input, Position: r.position, Producer: r.producers[producer],
		Language: l.language(), HasTypes: !l.flag("no-types"), Merged: l.flag("merged"),
	}
	if r.Version > 1 {
		unit.Name = unlabel(label)
		r.units[label] = unit
	}
	if !l.flag("unlisted") {
		r.Units = append(r.Units, unit)
	}
	l.finish()
	return unit
}

func (r *reader) unitNamed(l *line) *model.Unit {
	label := l.name()
	if r.units[label] == nil {
		l.fail("there is no unit " + strconv.Quote(label))
		return &model.Unit{}
	}
	return r.units[label]
}

func (r *reader) placeSite(l *line) {
	record := r.recordNamed(l, l.name())
	r.file.Line += int(l.required("lines"))
	rank, _ := l.count("rank")
	if rank >= int64(len(record.Sites)) || record.Sites[rank] != (model.Site{File: r.file.File, Line: unplaced}) {
		l.fail("the record is not in this file")
		return
	}
	record.Sites[rank] = *r.file
}

func (r *reader) readSymbol(verb string, l *line) {
	e := &model.Entity{
		Kind: model.Variable, Name: l.name(), Defined: !l.flag("elsewhere"), External: !l.flag("static"), Method: l.flag("method"),
		ThreadLocal: l.flag("thread-local"), Access: l.access(), Align: l.bytes("alignas"), Type: r.parseType(l, false),
	}
	if verb == "function" {
		e.Kind = model.Function
	}
	if (e.Kind == model.Function) != (e.Type.Underlying().Kind == model.KindFunction) {
		l.fail("its type is not that of a " + verb)
	}
	r.block = block{entity: e}
	r.Entities = append(r.Entities, e)
}

// readEntityPart reads a line below a type, a function or a variable, if verb starts one.
func (r *reader) readEntityPart(verb string, l *line) bool {
	switch {
	case verb == "value" && r.named != nil && r.named.Enum != nil:
		l.words = nil // declareType has taken it
	case verb == "in" && r.entity == nil && r.named.Kind != model.KindOpaque && (r.named.Elem != nil || r.named.Enum != nil):
		r.entity = &model.Entity{Kind: model.Typedef, Name: r.named.Name, Type: r.named, Site: model.Site{File: l.name()}}
		if r.named.Kind == model.KindEnum {
			r.entity.Kind = model.Enumeration
		}
		r.Entities = append(r.Entities, r.entity)
	case r.entity == nil:
		return false
	case verb == "in":
		r.entity.Site.File = l.name()
	case verb == "from":
		r.entity.Units.Add(r.unitNamed(l))
	case verb == "symbol":
		r.entity.Symbol = l.name()
	default:
		return false
	}
	return true
}
