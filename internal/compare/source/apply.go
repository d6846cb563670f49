package source

import "cmp"

func (f *follower) applyAll(directives []directive, line int, doubt Doubt) {
	if f.conditional {
		doubt = cmp.Or(doubt, OnCondition)
	}
	for _, d := range directives {
		before := f.current
		f.apply(d, line, doubt)
		if d.action != Push && f.closesPair(before) {
			before.Paired = true
		}
	}
}

// closesPair reports whether the current file has just taken back a value as poppack.h
// does for pshpack1.h: neither header declares anything, and one file includes both.
func (f *follower) closesPair(before *Setting) bool {
	if before == nil || before == f.current || before.File == f.file {
		return false
	}
	declareNothing := len(f.file.Classes)+len(before.File.Classes) == 0
	setsItsOwn := f.current != nil && f.current.File == f.file
	return declareNothing && !setsItsOwn && before.Includer == f.includer()
}

func (f *follower) includer() *File { return f.includers[len(f.includers)-1] }

// expand resolves a macro in the place of the value. It returns false for a
// directive that the compiler ignores.
func (f *follower) expand(d *directive, doubt *Doubt) bool {
	if f.GCC && !f.solo {
		popsToValue := d.action == Pop && d.hasValue
		setsToName := d.action == Set && d.label != ""
		return d.valueMacro == "" && !popsToValue && !setsToName
	}
	name := d.valueMacro
	labelIsValue := d.action == Set || f.macros[d.label] != nil || d.action == Push && looksLikePacking(d.label)
	if name == "" && !d.hasValue && labelIsValue {
		name, d.label = d.label, ""
	}
	if name == "" {
		return true
	}
	*doubt = OnMacro
	d.hasValue, d.value = true, hiddenValue
	if macro := f.macros[name]; macro != nil && macro.hasValue {
		d.value = macro.value
	}
	return true
}

// hiddenValue stands for that of a macro whose definition was not seen.
const hiddenValue = -1

func (f *follower) apply(d directive, line int, doubt Doubt) {
	if !f.expand(&d, &doubt) {
		return
	}
	switch d.action {
	case Push:
		f.stack = &frame{saved: f.current, doubt: f.doubt, label: d.label, below: f.stack}
	case Pop:
		f.pop(d.label)
	case Set:
	}
	if !d.hasValue {
		return
	}
	f.current, f.doubt = nil, doubt
	if d.value != 0 {
		f.current = &Setting{Value: max(d.value, 0), File: f.file, Line: line, Includer: f.includer(), Action: d.action, Header: d.header}
	}
}

// pop goes back to the last push, or to the last with a label. If there is none
// with that label, GCC pops one anyway, and the others none.
func (f *follower) pop(label string) {
	top := f.stack
	for label != "" && top != nil && top.label != label {
		top = top.below
		f.events++
	}
	if top == nil && f.GCC && !f.solo {
		top = f.stack
	}
	if top == nil {
		return
	}
	f.current, f.stack = top.saved, top.below
	f.doubt = cmp.Or(top.doubt, f.stackDoubt)
	if f.stack == nil {
		f.stackDoubt = Sure
	}
}
