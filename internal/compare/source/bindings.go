package source

import (
	"cmp"
	"slices"
	"strings"
)

// binding is what a name stands for at some point of a unit.
type binding struct {
	*macro
	scope *scope
	// rival is an earlier definition, which holds if the scope was not taken.
	rival *binding
}

// maxRivals bounds the definitions of one name that are kept.
const maxRivals = 4

func (f *follower) define(m *macro) {
	b := binding{macro: m, scope: f.scope}
	if f.scope != nil {
		earlier := f.macros[m.name]
		switch {
		case earlier.macro == m && !earlier.scope.isClosed():
			return
		case earlier.macro == m:
			b.rival = earlier.rival
		case earlier.macro != nil:
			rival := earlier
			b.rival = &rival
		}
	}
	f.macros[m.name] = b
}

func (f *follower) isDefined(name string) Truth {
	switch b := f.macros[name]; {
	case b.macro == nil || b.scope.isClosed():
		return Maybe
	case b.undefined:
		return No
	default:
		return Yes
	}
}

// valueOf returns what a name is worth in a condition.
func (f *follower) valueOf(name string) value {
	for range maxMacroDepth {
		switch f.isDefined(name) {
		case No:
			return value{known: true}
		case Maybe:
			return value{}
		case Yes:
		}
		name = f.macros[name].value
		if n, ok := number(name); ok {
			return value{n, true}
		}
	}
	return value{}
}

// definitions returns those that a name may have, the latest first.
func (f *follower) definitions(name string) (possible []binding) {
	b := f.macros[name]
	for b.macro != nil {
		possible = append(possible, b)
		if b.rival == nil || !b.scope.isClosed() || len(possible) == maxRivals {
			break
		}
		b = *b.rival
	}
	return possible
}

// effect is the directives that a macro stands for, with the macros in it expanded.
type effect struct {
	before, after []directive
	wrapper       *macro
	choice        Choice // if the definition is doubtful
}

func (f *follower) effectOf(name string, depth int) (e effect) {
	if depth == maxMacroDepth {
		return e
	}
	for _, b := range f.definitions(name) {
		f.steps++
		e = effect{before: slices.Clip(b.before), after: slices.Clip(b.after)}
		if b.wraps {
			e.wrapper = b.macro
		}
		for _, inner := range b.names {
			part := f.effectOf(inner, depth+1)
			e.before = append(e.before, part.before...)
			e.after = append(e.after, part.after...)
			e.wrapper, e.choice = cmp.Or(e.wrapper, part.wrapper), cmp.Or(e.choice, part.choice)
		}
		if b.scope.isClosed() {
			e.choice = b.scope.choice
		}
		if e.before != nil || e.after != nil {
			return e
		}
	}
	return effect{}
}

func (f *follower) useMacro(use *macroUse) {
	line := use.line
	var e effect
	switch {
	case use.directives != nil && !f.isPragma(use.name, use.directives[0], 0):
	case use.directives != nil:
		e = effect{before: use.directives, choice: Choice("macro " + use.name)}
	case f.macros[use.name].macro == nil && looksLikePacking(use.name) && endName.MatchString(strings.ToLower(use.name)+"."):
		f.noteUnread()
	default:
		e = f.effectOf(use.name, 0)
	}
	// A macro that declares a whole class leaves no class to be found on the line.
	if use.isCall && f.packingOf(use.name, 0) != No {
		f.noteAttribute(line, Maybe)
	}
	if e.before == nil && e.after == nil || f.rejected[e.choice] {
		return
	}
	before := f.state
	f.ByMacro[f.file] = true
	f.apply(withArgument(e.before, use.argument), line)
	if e.wrapper != nil && f.current != nil && f.current != before.current {
		f.current.wrapper, f.current.firstUser = e.wrapper, f.file
		f.reach(use.lastLine)
	}
	f.apply(withArgument(e.after, use.argument), use.lastLine)
	if e.choice != "" {
		f.dependOn(e.choice, OnMacro, before)
	}
}

// isPragma reports whether NAME(pack(...)) is a directive, and not a call of a function named pack.
func (f *follower) isPragma(name string, d directive, depth int) bool {
	possible := f.definitions(name)
	if len(possible) == 0 {
		return depth == 0 && (d.action != Set || strings.Contains(strings.ToLower(name), "pragma"))
	}
	isInner := func(inner string) bool { return depth < maxMacroDepth && f.isPragma(inner, d, depth+1) }
	return slices.ContainsFunc(possible, func(b binding) bool { return b.pragma || slices.ContainsFunc(b.names, isInner) })
}

// notePreprocessed finds the macro behind a directive in preprocessed text, if there is one.
func (f *follower) notePreprocessed(line int) {
	if !f.exact {
		return
	}
	if !f.file.directiveLines[line] {
		f.ByMacro[f.file] = true
	}
	s := f.current
	if s == nil || s.trail[0] != (Place{f.file, line}) {
		return
	}
	uses := f.file.calls
	i, _ := slices.BinarySearchFunc(uses, line, func(use *macroUse, line int) int { return use.lastLine - line })
	if i < len(uses) && uses[i].line <= line {
		s.wrapper = f.effectOf(uses[i].name, 0).wrapper
	}
}

// packingOf tells whether a name stands for the packed attribute.
func (f *follower) packingOf(name string, depth int) Truth {
	possible := f.definitions(name)
	// A keyword of the compiler's needs no definition.
	mayBeUnseen := !f.Commanded || f.solo || len(f.Missing) > 0 || strings.HasPrefix(name, "__")
	if len(possible) == 0 && looksLikePacking(name) && mayBeUnseen {
		return Maybe
	}
	if len(possible) == 0 || depth == maxMacroDepth {
		return No
	}
	least, most := Yes, No
	for _, b := range possible {
		f.steps++
		packs := truthOf(b.packed)
		for _, inner := range b.names {
			packs = max(packs, f.packingOf(inner, depth+1))
		}
		least, most = min(least, packs), max(most, packs)
	}
	// What a branch defines as nothing, the build may have defined otherwise.
	isOverridable := possible[len(possible)-1].scope.isClosed() && looksLikePacking(name)
	if least != most || most == No && isOverridable && !f.Commanded {
		return Maybe
	}
	return most
}

// attributeOf tells whether an attribute packs a class. One on a member only may.
func (f *follower) attributeOf(c *Class) Truth {
	packed := c.packed
	if f.exact {
		return packed
	}
	for _, word := range c.words {
		packed = max(packed, f.packingOf(word, 0))
	}
	for _, word := range c.nearWords {
		packed = max(packed, min(f.packingOf(word, 0), Maybe))
	}
	return packed
}
