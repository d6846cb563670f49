package dwarfread

import (
	"debug/dwarf"
	"fmt"
	"sort"

	"github.com/structlens/structlens/model"
)

// ref is a node of some unit. The zero value is void.
type ref struct {
	*unit
	i int32
}

func (r ref) isVoid() bool { return r.unit == nil }
func (r ref) node() *node  { return &r.nodes[r.i] }

func (r ref) read(e *entry) { r.decode(int(r.node().offset), e) }

// underlying passes typedefs and qualifiers, and decodes what it comes to.
func (r ref) underlying(e *entry) ref {
	for hops := 0; !r.isVoid() && hops < model.MaxNesting; hops++ {
		r.read(e)
		if e.role != roleTypedef && e.tag != dwarf.TagConstType && e.tag != dwarf.TagVolatileType {
			return r
		}
		r = r.follow(e, slotType)
	}
	return ref{}
}

// parent returns the enclosing scope or type, or void.
func (r ref) parent() ref {
	if parent := r.node().parent; parent != noNode {
		return ref{r.unit, parent}
	}
	return ref{}
}

// enclosing returns the scope or type around the entry at an offset, or void.
func (u *unit) enclosing(offset int) ref {
	i := int32(sort.Search(len(u.nodes), func(i int) bool { return int(u.nodes[i].offset) >= offset })) - 1
	for i != noNode && int(u.nodes[i].end) <= offset {
		i = u.nodes[i].parent
	}
	if i == noNode {
		return ref{}
	}
	return ref{u, i}
}

// completed returns the node that this one completes or stands for, or void.
func (r ref) completed() ref {
	var e entry
	r.read(&e)
	return r.follow(&e, slotOrigin)
}

// reference is the value of an attribute that leads to another entry.
type reference struct {
	value uint64
	class class
	from  int // the offset of an entry to blame
}

func (e *entry) reference(s slot) reference { return reference{e.value(s), e.class(s), e.offset} }

// follow returns the node that an attribute refers to: void if the attribute
// is absent, and on an error.
func (u *unit) follow(e *entry, s slot) ref {
	if !e.holds(s) {
		return ref{}
	}
	return u.reach(e.reference(s), s == slotType)
}

// reach returns the node that a reference leads to, or void on an error.
func (u *unit) reach(to reference, isType bool) ref {
	target, offset := u, to.value
	if to.class != classUnitRef {
		if target, offset = u.locate(to); target == nil {
			return ref{}
		}
		u.borrowsTypes = u.borrowsTypes || target != u && target.tag == dwarf.TagCompileUnit && isType
	}
	i := target.find(offset)
	if i == noNode {
		u.fail(to.from, "a reference does not lead to a type")
		return ref{}
	}
	return ref{target, i}
}

// locate returns the unit that a reference leads into, and the offset there.
func (u *unit) locate(to reference) (*unit, uint64) {
	file, value, kind := u.source, to.value, to.class
	if kind == classUnitRef {
		return u, value
	}
	own := value - uint64(u.key.offset)
	if kind == classSectionRef && u.key.section == infoSection && own < uint64(len(u.data)) {
		return u, own
	}
	if kind == classSupRef {
		file = file.supplement
	}
	if file == nil || kind < classSectionRef {
		u.fail(to.from, "a reference leads out of the file")
		return nil, 0
	}
	dir, err := file.directory()
	if err != nil {
		u.worker.abort(err)
		return nil, 0
	}
	h, offset := dir.resolve(value, kind)
	if h == nil {
		u.fail(to.from, "a reference leads to no unit")
		return nil, 0
	}
	return u.worker.foreignUnit(file, h, u.origin), offset
}

// directory lists all units of a file, which it holds inflated.
type directory struct {
	sections    [2][]byte
	info        []*header // by offset
	bySignature map[uint64]*header
}

func (s *source) readDirectory() (*directory, error) {
	s.linked.Store(true)
	dir := &directory{bySignature: map[uint64]*header{}}
	for _, id := range []sectionID{infoSection, typesSection} {
		data, err := s.section(id).Bytes()
		if err != nil {
			return nil, fmt.Errorf("%v: %w", id, err)
		}
		dir.sections[id] = data
		// Whoever hands out the units reports a damaged header.
		_ = eachHeader(data, unitKey{section: id}, s.BigEndian, func(h header) {
			if id == infoSection {
				dir.info = append(dir.info, &h)
			}
			if h.isTypeUnit && dir.bySignature[h.id] == nil {
				dir.bySignature[h.id] = &h
			}
		})
	}
	return dir, nil
}

func (d *directory) resolve(value uint64, kind class) (*header, uint64) {
	if kind == classSignature {
		if h := d.bySignature[value]; h != nil {
			return h, h.typeOffset
		}
		return nil, 0
	}
	i := sort.Search(len(d.info), func(i int) bool { return uint64(d.info[i].key.offset) > value })
	if i == 0 {
		return nil, 0
	}
	return d.info[i-1], value - uint64(d.info[i-1].key.offset)
}

// foreignUnits are the units of a file that one worker has indexed because
// others refer to them. Sharing them would need a lock around every node.
type foreignUnits struct {
	units   map[foreignKey]*unit
	abbrevs map[abbrevKey]*abbrevTable
	files   map[fileTableKey]*fileTable
	owners  map[lineSource]*model.Unit // compile units by their line table
	first   *model.Unit
}

// foreignKey includes what a partial unit takes over from its importer.
type foreignKey struct {
	unitKey
	language model.Language
	compiler model.Compiler
}

func (f *foreignUnits) abbrevTable(key abbrevKey) *abbrevTable {
	if f.abbrevs[key] == nil {
		f.abbrevs[key] = new(abbrevTable)
	}
	return f.abbrevs[key]
}

func (w *worker) foreignUnits(s *source) *foreignUnits {
	f := &s.foreign[w.id]
	if f.units == nil {
		f.units, f.abbrevs, f.files = map[foreignKey]*unit{}, map[abbrevKey]*abbrevTable{}, map[fileTableKey]*fileTable{}
	}
	return f
}

func (w *worker) foreignUnit(s *source, h *header, importer *model.Unit) *unit {
	f := w.foreignUnits(s)
	key := foreignKey{h.key, importer.Language, importer.Producer.Compiler}
	if u := f.units[key]; u != nil {
		return u
	}
	u := new(unit)
	var root entry
	if !u.open(w, s, *h, f.abbrevTable, &root) || !u.prepare(&root, importer) {
		u.fail(u.root, "a reference leads into an empty unit") // unless there is a better reason
		return nil
	}
	f.units[key] = u
	u.nameAnonymousTypes()
	return u
}

// prepare finds whom an opened unit belongs to, and indexes it.
func (u *unit) prepare(root *entry, importer *model.Unit) bool {
	switch u.tag {
	case dwarf.TagPartialUnit:
		u.origin = importer
	case dwarf.TagTypeUnit:
		u.origin = u.worker.ownerOf(u)
	default:
		u.origin = u.describe(root)
	}
	if u.origin == nil {
		u.fail(u.root, "a type unit has no compile unit")
		return false
	}
	u.habits = u.hashHabits()
	u.index()
	return u.worker.err == nil
}

// ownerOf returns the compile unit that a type unit came from, which alone
// names the compiler: the one with the same line table, or else the first.
func (w *worker) ownerOf(typeUnit *unit) *model.Unit {
	s := typeUnit.source
	f := w.foreignUnits(s)
	if f.owners == nil {
		f.owners = map[lineSource]*model.Unit{}
		w.eachCompileUnit(s, new(abbrevTable), func(u *unit, root *entry) {
			owner := u.describe(root)
			f.owners[u.lines] = owner
			if f.first == nil {
				f.first = owner
			}
		})
	}
	if owner := f.owners[typeUnit.lines]; owner != nil {
		return owner
	}
	return f.first
}
