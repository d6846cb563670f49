package dwarfread

import (
	"debug/dwarf"
	"slices"

	"github.com/structlens/structlens/model"
)

// worker scans one unit at a time. Nothing in it is shared, so nothing is locked.
type worker struct {
	id       int
	scanner  *Scanner
	unit     unit
	abbrevs  abbrevTable // of unit
	ownFiles fileTable   // of unit
	inflated []byte      // room for a batch
	met      []int32     // scratch: the finds of the units being gathered, the innermost last
	err      error       // the first of the current unit
	depth    int

	ledger
	files printTable[*sourceFile]

	declaredEnums []*model.Type
	statics       []*model.Static // of the current unit

	// Scratch for the records and names being built, the innermost last.
	spelling []byte
	members  []model.Member
	places   []model.Placement

	folders   printTable[string]
	producers map[string]*model.Producer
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
	w.statics = w.statics[:0]
	var found harvest
	w.gather(u, &found)
	if w.err == nil {
		w.credit(u.origin, &found)
		u.noteProvenance()
		s.addStatics(w.statics)
	}
}

// gather finds the records and entities that a unit defines.
func (w *worker) gather(u *unit, h *harvest) {
	first := len(w.met)
	for i := 0; i < len(u.nodes) && w.err == nil; i++ {
		var met sighting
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
		if met.isTracked {
			w.met = append(w.met, met.number)
		}
	}
	h.finds, w.met = slices.Clone(w.met[first:]), w.met[:first]
}

func (w *worker) useOf(r ref) sighting {
	key := r.fingerprint(byValue)
	if known := w.records.get(key); stands(known.from, r.origin) {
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
		return sighting{}
	}
	f, from := find{key: key}, r.origin
	if built := w.buildRecord(r, &e); built.Record != nil {
		f.isRecord, from = true, built.from
	} else if name, anonymous := r.qualifiedName(); !anonymous {
		f.declared = name
	}
	if w.err != nil {
		return sighting{}
	}
	// In C++ a declaration may stand for a class that the unit does use.
	return w.enter(&w.records, f, from, f.isRecord || r.origin.Language == model.CPlusPlus)
}

func (w *worker) importUnit(r ref) *unit {
	var e entry
	r.read(&e)
	if !e.holds(slotType) {
		return nil
	}
	imported, _ := r.locate(e.reference(slotType))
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
