package check

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// Meeting is how two definitions of a name come to be used as one type.
type Meeting struct {
	Kind MeetingKind
	// Symbol is the function or variable, for ThroughSymbol and CallsUnseen.
	Symbol string
}

// MeetingKind is the ground for a Meeting. A later one is the stronger.
type MeetingKind uint8

// The grounds.
const (
	Apart         MeetingKind = iota
	TwinBuilds                // one header, in two builds of the same code
	CopiedHeader              // two programs each have their copy of a header
	CallsUnseen               // one offers a copy of the other, whose calls are not recorded
	ByDefinition              // one header, or one C++ name in one program
	ThroughSymbol             // a function or variable that both use
)

// isSure reports whether the definitions are known to meet.
func (m Meeting) isSure() bool { return m.Kind >= ByDefinition }

// matcher decides which variants of a name can meet.
type matcher struct {
	*binaries
	instances
	symbols *symbolUses // nil until they have been read
}

// bySources returns what the places of two variants tell. Unless that is settled, symbols could tell more.
func (m *matcher) bySources(a, b *variant) (kind MeetingKind, settled bool) {
	if m.mayDiffer(a, b) {
		return Apart, true
	}
	home, together := sharedHome(a, b)
	// A library's header has another path, and may be older, where it is installed.
	isLibraryAndUser := func(x, y string) bool {
		hasLibrary := m.kinds[x] == library || m.kinds[y] == library
		return hasLibrary && (m.kinds[x] != m.kinds[y] || sharesOneDefinition(a, b))
	}
	switch {
	case shareHeader(a, b), !together && copyHeader(a, b) && anyHomes(a, b, isLibraryAndUser):
		if m.areTwinBuilds(a, b) {
			return TwinBuilds, true
		}
		return ByDefinition, true
	case together && sharesOneDefinition(a, b):
		return ByDefinition, home != loose && !mayBeLocal(a) && !mayBeLocal(b)
	case !together && copyHeader(a, b):
		return CopiedHeader, false
	default:
		// Between binaries only a copy is looked for, as they have many names in common.
		return Apart, !together && !areAlike(a, b)
	}
}

// mayBeLocal reports whether a class may lie in a function that returns it through "auto".
// Clang then describes it as a global one.
func mayBeLocal(v *variant) bool {
	return v.record != nil && v.record.Decl.Producer.Compiler == model.Clang && model.Scope(v.name) == ""
}

// meeting is bySources, with what the symbols tell.
func (m *matcher) meeting(a, b *variant) Meeting {
	kind, settled := m.bySources(a, b)
	switch {
	case settled:
		return Meeting{Kind: kind}
	case kind == ByDefinition && (m.symbols.areOtherPrograms(a, b) || m.symbols.isLocal(a) || m.symbols.isLocal(b)):
		return Meeting{}
	case kind == ByDefinition:
		return Meeting{Kind: kind}
	}
	if symbol := m.symbols.shared(a, b); symbol != "" {
		return Meeting{ThroughSymbol, symbol}
	}
	if _, together := sharedHome(a, b); together && areAlike(a, b) && !m.symbols.areOtherPrograms(a, b) {
		if symbol := m.symbols.mayShare(a, b); symbol != "" {
			return Meeting{CallsUnseen, symbol}
		}
	}
	return Meeting{Kind: kind}
}

// isOneTextTwice reports whether one program has compiled one declaration twice.
func isOneTextTwice(a, b *variant) bool {
	_, together := sharedHome(a, b)
	sameLine := func(x, y model.Site) bool { return x.Line == y.Line && x.Path() == y.Path() }
	return together && slices.Equal(a.parts, b.parts) && anySites(a, b, sameLine)
}
