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
	current  harvest
	err      error // the first of the current unit
	depth    int

	// All of these are keyed by fingerprint.
	types   map[uint64]*model.Type
	names   map[uint64]qualified
	files   printTable[*sourceFile]
	uses    printTable[*use]
	aliases printTable[*model.Alias]

	// Scratch for the records being built, the innermost last.
	members []model.Member
	places  []model.Placement

	folders   printTable[string]
	producers map[string]*model.Producer
}

// use is a record with the units in which this worker met it.
type use struct {
	builtRecord
	// tracked is set for a definition, and for a declaration in C++: there it may
	// stand for a class that the unit does use.
	tracked bool
	checked int64 // the last file, by number, in which it was found to stand
	last    *model.Unit
	units   []*model.Unit
}

// harvest is what a unit defines.
type harvest struct {
	uses     []*use
	imports  []*unit
	credited *model.Unit // the last unit that was credited with it
}

func newWorker(id int, s *Scanner) *worker {
	return &worker{
		id: id, scanner: s,
		types: map[uint64]*model.Type{}, names: map[uint64]qualified{},
		producers: map[string]*model.Producer{},
	}
}

func (w *worker) abort(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *worker) producer(text []byte) *model.Producer {
	p := w.producers[string(text)]
	if p == nil {
		p = model.ParseProducer(printable(text))
		w.producers[string(text)] = p
	}
	return p
}

// scan reads a run of whole units, and reports each that it loses.
func (w *worker) scan(s *source, b batch, lose func(error)) error {
	if err := s.loadTables(); err != nil {
		return err
	}
	return eachHeader(b.data, b.start, s.BigEndian, func(h header) {
		w.err, w.depth = nil, 0
		if w.scanUnit(s, h); w.err != nil {
			lose(w.err)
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
	if u.tag != dwarf.TagTypeUnit {
		w.ownFiles = fileTable{names: w.ownFiles.names[:0], dirs: w.ownFiles.dirs[:0]}
		u.files = &w.ownFiles
	}
	if !u.prepare(&root, nil) {
		return
	}
	u.nameAnonymousTypes()
	w.current = harvest{uses: w.current.uses[:0]}
	if w.gather(u, &w.current); w.err == nil {
		w.current.credit(u.origin)
		u.noteProvenance()
	}
}

// gather finds the records and typedef names that a unit defines.
func (w *worker) gather(u *unit, h *harvest) {
	for i := 0; i < len(u.nodes) && w.err == nil; i++ {
		switch r := (ref{u, int32(i)}); u.nodes[i].role {
		case roleRecord:
			if use := w.useOf(r); use.tracked {
				h.uses = append(h.uses, use)
			}
		case roleTypedef:
			w.noteAlias(r)
		case roleImport:
			if imported := w.importUnit(r); imported != nil {
				h.imports = append(h.imports, imported)
			}
		default:
		}
	}
}

func (w *worker) useOf(r ref) *use {
	key := r.fingerprint(byStorage)
	// A worker meets the units of one file in order.
	known := w.uses.get(key)
	if known != nil && (known.checked == r.source.number || known.stands(r.origin)) {
		known.checked = r.source.number
		return known
	}
	var e entry
	if r.read(&e); e.holds(slotOrigin) && e.classes[slotOrigin] == classSignature {
		if r = r.follow(&e, slotOrigin); !r.isVoid() {
			r.read(&e)
		}
	}
	if w.err != nil || e.role != roleRecord {
		return new(use)
	}
	if known == nil {
		known = new(use)
	}
	if known.builtRecord = w.recordType(r, &e); w.err == nil {
		known.tracked = known.Record != nil || r.origin.Language == model.CPlusPlus
		w.uses.set(key, known)
	}
	return known
}

func (w *worker) importUnit(r ref) *unit {
	var e entry
	if r.read(&e); !e.holds(slotType) {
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

// noteAlias keeps a typedef that names a record, unless it is in a function
// or a class: those are many, and nobody looks a type up by them.
func (w *worker) noteAlias(r ref) {
	if parent := r.node().parent; parent != noNode && r.nodes[parent].role != roleScope {
		return
	}
	var e entry
	target := r.underlying(&e)
	if target.isVoid() || e.role != roleRecord {
		return
	}
	key := mix(r.fingerprint(byName), target.fingerprint(byStorage)) | 1
	if w.aliases.get(key) == nil {
		alias := &model.Alias{Type: w.typeOf(target, byValue)}
		if alias.Name, _ = r.qualifiedName(); alias.Type.Name == "" {
			alias.Declares = r.siteIfNaming(target)
		}
		if w.err == nil {
			w.aliases.set(key, alias)
		}
	}
}

// siteIfNaming returns the site of a typedef if it refers straight to a target.
func (r ref) siteIfNaming(target ref) *model.Site {
	var e entry
	if r.read(&e); r.follow(&e, slotType) != target {
		return nil
	}
	declared := r.site(&e)
	site := declared.file.Site
	site.Line = declared.line
	return &site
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
