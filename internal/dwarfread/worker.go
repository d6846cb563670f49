package dwarfread

import (
	"debug/dwarf"

	"github.com/structlens/structlens/model"
)

// worker scans one unit at a time. Nothing in it is shared, so nothing is locked.
type worker struct {
	id       int
	scanner  *Scanner
	unit     unit
	abbrevs  abbrevTable
	ownFiles fileTable // of unit
	inflated []byte    // room for a batch
	current  harvest
	err      error // the first of the current unit
	depth    int

	// All of these are keyed by fingerprint.
	files    printTable[*sourceFile]
	uses     printTable[*use]
	entities printTable[*use]

	declaredEnums []*model.Type
	statics       []*model.Static // of the current unit

	// Scratch for the records and names being built, the innermost last.
	spelling []byte
	members  []model.Member
	places   []model.Placement

	folders   printTable[string]
	producers map[string]*model.Producer
}

// use is a record or an entity, with the units in which this worker met it.
type use struct {
	builtRecord
	entity *model.Entity
	// tracked is set for a definition, and for a declaration in C++: there it may
	// stand for a class that the unit does use.
	tracked bool
	last    *model.Unit
	units   []*model.Unit
}

// harvest is what a unit defines.
type harvest struct {
	uses     []*use
	imports  []*unit
	credited *model.Unit // the last unit that was credited with it
}

func (w *worker) abort(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *worker) producer(text []byte, hidesAtomic bool) *model.Producer {
	p := w.producers[string(text)]
	if p == nil || p.HidesAtomic != hidesAtomic {
		p = model.ParseProducer(printable(text))
		p.HidesAtomic = hidesAtomic
		w.producers[string(text)] = p
	}
	return p
}

// scan reads a run of whole units, and reports each that it loses.
func (w *worker) scan(s *source, b batch, losses *lossLog) error {
	return eachHeader(b.data, b.start, s.BigEndian, func(h header) {
		w.err, w.depth = nil, 0
		w.scanUnit(s, h)
		if w.err != nil {
			losses.add(b.start, w.err, 1)
			// Fingerprints taken after the error are worthless.
			for file := s; file != nil; file = file.supplement {
				clear(file.foreign[w.id].units)
				clear(file.foreign[w.id].files)
			}
		}
	})
}

func (w *worker) scanUnit(s *source, h header) {
	u := &w.unit
	var root entry
	// A partial unit is read through those that import it.
	if !u.open(w, s, h, w.abbrevs.reuse, &root) || u.tag == dwarf.TagPartialUnit {
		return
	}
	if u.tag != dwarf.TagTypeUnit && w.scanner.Skip != nil && w.scanner.Skip(u.describe(&root)) {
		return
	}
	if u.tag != dwarf.TagTypeUnit {
		w.ownFiles = fileTable{names: w.ownFiles.names[:0], dirs: w.ownFiles.dirs[:0]}
		u.files = &w.ownFiles
	}
	if !u.prepare(&root, nil) {
		return
	}
	if s.RangeSection != nil && u.tag != dwarf.TagTypeUnit {
		u.noteCode(&root)
	}
	u.nameAnonymousTypes()
	w.current = harvest{uses: w.current.uses[:0]}
	w.statics = w.statics[:0]
	w.gather(u, &w.current)
	if w.err == nil {
		w.current.credit(u.origin)
		u.noteProvenance()
		s.addStatics(w.statics)
	}
}

// gather finds the records and entities that a unit defines.
func (w *worker) gather(u *unit, h *harvest) {
	for i := 0; i < len(u.nodes) && w.err == nil; i++ {
		var met *use
		switch r := (ref{u, int32(i)}); u.nodes[i].role {
		case roleRecord:
			met = w.useOf(r)
		case roleTypedef:
			met = w.useOfTypedef(r)
		case roleNamed:
			met = w.useOfEnum(r)
		case roleScope:
			met = w.useOfSymbol(r)
		case roleVariable:
			met = w.useOfSymbol(r)
			w.noteStatic(r)
		case roleImport:
			if imported := w.importUnit(r); imported != nil {
				h.imports = append(h.imports, imported)
			}
		default:
		}
		if met != nil && met.tracked {
			h.uses = append(h.uses, met)
		}
	}
}

func (w *worker) useOf(r ref) *use {
	key := r.fingerprint(byValue)
	known := w.uses.get(key)
	if known != nil && known.stands(r.origin) {
		return known
	}
	var e entry
	r.read(&e)
	if e.isSignature() {
		r = r.follow(&e, slotOrigin)
		if !r.isVoid() {
			r.read(&e)
		}
	}
	if w.err != nil || e.role != roleRecord {
		return nil
	}
	if known == nil {
		known = new(use)
	}
	known.builtRecord = w.recordType(r, &e)
	if w.err == nil {
		known.tracked = known.Record != nil || r.origin.Language == model.CPlusPlus
		w.uses.set(key, known)
	}
	return known
}

func (w *worker) importUnit(r ref) *unit {
	var e entry
	r.read(&e)
	if !e.holds(slotType) {
		return nil
	}
	imported, _ := r.locate(&e, slotType)
	if imported == nil || imported.tag != dwarf.TagPartialUnit {
		return nil
	}
	if imported.harvested == nil && w.descend(r) {
		imported.harvested = new(harvest)
		w.gather(imported, imported.harvested)
		w.depth--
	}
	return imported
}

// credit adds a translation unit to the users of all that h defines or imports.
func (h *harvest) credit(origin *model.Unit) {
	if h.credited == origin {
		return
	}
	h.credited = origin
	for _, use := range h.uses {
		if use.last != origin {
			use.last, use.units = origin, append(use.units, origin)
		}
	}
	for _, imported := range h.imports {
		imported.harvested.credit(origin)
	}
}

// eachCompileUnit opens the compile units of a file in turn, without indexing.
func (w *worker) eachCompileUnit(s *source, table *abbrevTable, visit func(u *unit, root *entry)) {
	dir, err := s.directory()
	if err != nil {
		w.abort(err)
		return
	}
	var u unit
	var root entry
	for _, h := range dir.info {
		if !h.isTypeUnit && u.open(w, s, *h, table.reuse, &root) && u.tag == dwarf.TagCompileUnit {
			visit(&u, &root)
		}
	}
}
