package dwarfread

import (
	"cmp"
	"debug/dwarf"

	"github.com/structlens/structlens/model"
)

// useOfEntity returns the entity with a fingerprint. It is built if it is new to this
// worker, or if its site is now known from an earlier unit.
func (w *worker) useOfEntity(r ref, key uint64, build func() *model.Entity) sighting {
	if known := w.entities.get(key); stands(known.from, r.origin) {
		return known
	}
	entity := build()
	if w.err != nil {
		return sighting{}
	}
	if entity != nil {
		entity.Units.Add(r.origin)
	}
	// Every unit has hundreds of typedefs and declarations, and nobody asks which has which.
	isTracked := entity != nil && (entity.Defined || entity.Kind == model.Enumeration)
	return w.enter(&w.entities, find{key: key, entity: entity}, r.origin, isTracked)
}

// useOfTypedef passes over those in a class: they are many, and nobody looks a type up
// by them.
func (w *worker) useOfTypedef(r ref) sighting {
	if parent := r.node().parent; parent != noNode && r.nodes[parent].role != roleScope {
		return sighting{}
	}
	return w.useOfEntity(r, r.fingerprint(byValue), func() *model.Entity { return r.typeEntity(model.Typedef) })
}

func (w *worker) useOfEnum(r ref) sighting {
	return w.useOfEntity(r, r.fingerprint(byValue), func() *model.Entity {
		if w.typeOf(r, byValue).Enum == nil {
			return nil
		}
		return r.typeEntity(model.Enumeration)
	})
}

func (r ref) typeEntity(kind model.EntityKind) *model.Entity {
	t := r.worker.typeOf(r, byValue)
	return &model.Entity{Kind: kind, Name: t.Name, Type: t, Site: r.site().model()}
}

// useOfSymbol serves a function with code, a variable with static storage, and the
// declaration of one that another unit may define.
func (w *worker) useOfSymbol(r ref) sighting {
	if !r.withSymbols {
		return sighting{}
	}
	var e entry
	r.read(&e)
	found := model.Entity{Kind: model.Function, Defined: e.holds(slotCode) || r.hasCodeElsewhere(&e)}
	if e.role == roleVariable {
		home, isStatic := r.homeOf(&e)
		found.Kind, found.Defined, found.ThreadLocal = model.Variable, isStatic, home.threadLocal
	}
	parent := r.parent()
	isDeclaration := e.flag(slotDeclaration) && e.flag(slotExternal) && (parent.isVoid() || parent.node().role != roleRecord)
	// GCC gives no code to a function that it has folded into an equal one.
	wanted := r.source.Wanted
	mayBeFolded := wanted != nil && e.tag == dwarf.TagSubprogram && !e.flag(slotDeclaration)
	if e.tag == dwarf.TagNamespace || !found.Defined && !isDeclaration && !mayBeFolded && !r.mayHoldItsResult(&e) {
		return sighting{}
	}
	if wanted != nil && !wanted[string(r.linkerName(e))] {
		return sighting{}
	}
	s := r.symbol(e)
	if s.name.unit == nil {
		return sighting{}
	}
	found.External, found.Access, found.Align = s.external, s.access(), s.align
	key := mix(mix(s.name.hash(), s.scope.fingerprint(nameOnly)), s.linkage.hash())
	key = mix(key+uint64(s.site.line), s.site.file.print+s.typed.fingerprint(s.view()))
	key = mix(s.prototypeUnit.hashParameters(key, &s.prototype), uint64(s.prototype.number(slotManner)))
	key = mix(key, uint64(found.Align)<<16|uint64(found.Kind)<<8|uint64(found.Access))
	key = mixFlags(key, found.Defined, found.ThreadLocal, found.External)
	return w.useOfEntity(r, key|1, func() *model.Entity { return s.complete(found) })
}

// hasCodeElsewhere serves a C function under GCC's link-time optimisation, which describes
// its code in another unit than its types.
func (r ref) hasCodeElsewhere(e *entry) bool {
	isDefinition := e.tag == dwarf.TagSubprogram && e.flag(slotExternal) && !e.flag(slotDeclaration)
	return isDefinition && r.origin.Language == model.C && r.origin.Producer.IsLinkTime()
}

// mayHoldItsResult reports whether a function without code of its own returns a class that
// is declared after it. Only that shows the class to be local, as clang lists it apart.
func (r ref) mayHoldItsResult(function *entry) bool {
	if function.tag != dwarf.TagSubprogram || function.flag(slotDeclaration) || r.origin.Producer.Compiler != model.Clang {
		return false
	}
	var class entry
	result := r.follow(function, slotType)
	if result.isVoid() || result.node().role != roleRecord {
		return false
	}
	result.read(&class)
	return class.number(slotFile) == function.number(slotFile) && class.number(slotLine) >= function.number(slotLine)
}

// symbol is what the entries for one function or variable say between them. A definition
// refers to its declaration, and repeats only what it knows better.
type symbol struct {
	name, linkage lazyText
	scope, typed  ref
	site          declSite
	external      bool
	align         model.Bytes
	// declaration is the last of the entries.
	unit        *unit
	declaration entry
	// prototype is the last that has children. Beside type units, GCC declares a method
	// without its parameters.
	prototypeUnit *unit
	prototype     entry
}

func (r ref) symbol(e entry) (s symbol) {
	s.unit, s.site = r.unit, declSite{file: noFile}
	for range maxOrigins {
		u := s.unit
		s.name, s.linkage = cmp.Or(s.name, u.lazyText(&e, slotName)), cmp.Or(s.linkage, u.lazyText(&e, slotSymbol))
		s.typed, s.site.line = cmp.Or(s.typed, u.follow(&e, slotType)), cmp.Or(s.site.line, int(e.number(slotLine)))
		if s.site.file == noFile && e.holds(slotFile) {
			s.site.file = u.sourceFile(e.number(slotFile))
		}
		// Up to DWARF 4 a static member is declared as a member, which has no node.
		s.external = s.external || e.flag(slotExternal) || e.tag == dwarf.TagMember
		s.declaration, s.scope, s.align = e, u.enclosing(e.offset), cmp.Or(s.align, u.alignment(&e))
		if e.children || s.prototypeUnit == nil {
			s.prototypeUnit, s.prototype = u, e
		}
		next := u.decodeOrigin(&e)
		if next == nil {
			break
		}
		s.unit = next
	}
	return s
}

// decodeOrigin replaces an entry with the one that it completes, and returns the unit of
// that; or nil if there is none.
func (u *unit) decodeOrigin(e *entry) *unit {
	if !e.holds(slotOrigin) {
		return nil
	}
	next, offset := u.locate(e.reference(slotOrigin))
	if next == nil || offset >= uint64(len(next.data)) || !next.decode(int(offset), e) {
		return nil
	}
	return next
}

// linkerName returns the mangled name of a function or variable, or else its plain one.
func (u *unit) linkerName(e entry) []byte {
	var name lazyText
	for i := 0; i < maxOrigins && u != nil; i++ {
		if e.holds(slotSymbol) {
			return u.text(&e, slotSymbol)
		}
		name = cmp.Or(name, u.lazyText(&e, slotName))
		u = u.decodeOrigin(&e)
	}
	return name.bytes()
}

// access takes the default from the class only where the symbol is declared in one.
func (s *symbol) access() model.Access {
	if value := s.declaration.number(slotAccess); value >= 1 && value <= 3 {
		return model.Access(value - 1)
	}
	if s.scope.isVoid() || s.scope.node().role != roleRecord || s.unit.version == 2 {
		return model.Public
	}
	var class entry
	s.scope.read(&class)
	if class.tag == dwarf.TagClassType && !class.isSignature() {
		return model.Private
	}
	return model.Public
}

func (s *symbol) view() view {
	if s.declaration.tag == dwarf.TagSubprogram {
		return byReference
	}
	return byValue
}

func (s *symbol) qualifiedName() string {
	name := printable(s.name.bytes())
	if s.scope.isVoid() {
		return name
	}
	scope, _ := s.scope.qualifiedName()
	return scope + "::" + name
}

func (s *symbol) complete(found model.Entity) *model.Entity {
	found.Name, found.Site = s.qualifiedName(), s.site.model()
	found.Symbol = printable(s.linkage.bytes())
	if found.Symbol == "" && found.External {
		found.Symbol = printable(s.name.bytes()) // as in C
	}
	found.Type = s.unit.worker.typeOf(s.typed, s.view())
	if found.Kind == model.Function {
		result := found.Type
		found.Type = s.prototypeUnit.signature(&s.prototype)
		found.Type.Elem = result // the declaration may say only "auto"
		var first children
		first.start(s.prototypeUnit, &s.prototype)
		found.Method = first.advanceToParameter() && first.flag(slotArtificial)
	}
	return &found
}
