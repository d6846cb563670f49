package source

import "cmp"

// state is the pack value and the stack below it. Frames are never changed, so
// that each branch of a conditional can start from the same state.
type state struct {
	current *Setting // nil for the default
	stack   *frame
	// doubt is about the current value, and stackDoubt about what a pop brings back.
	doubt, stackDoubt Doubt
}

type frame struct {
	saved *Setting
	doubt Doubt
	label string
	below *frame
}

func (s state) packsAs(other state) bool { return s.current == other.current && s.stack == other.stack }

// hiddenValue stands for that of a macro whose definition was not seen.
const hiddenValue = -1

// apply carries out directives that lie on a line of the current file.
func (f *follower) apply(directives []directive, line int) {
	for _, d := range directives {
		if !f.expandValue(&d) {
			continue
		}
		before := f.current
		switch d.action {
		case Push:
			f.stack = &frame{saved: f.current, doubt: f.doubt, label: d.label, below: f.stack}
		case Pop:
			f.pop(d.label)
		case Set:
		}
		if d.hasValue {
			f.current, f.doubt = nil, Sure
		}
		if d.action != Push {
			f.noteUndoing(before, d.action)
		}
		if d.hasValue && d.value != 0 {
			f.current = &Setting{Value: max(d.value, 0), Action: d.action, header: d.header, trail: []Place{{f.file, line}}, owner: f.visit}
			f.owns = true
		}
	}
}

// expandValue resolves a macro in the place of the value. It returns false for a
// directive that the compiler ignores.
func (f *follower) expandValue(d *directive) bool {
	if f.GCC && !f.solo {
		popsToValue := d.action == Pop && d.hasValue
		setsToName := d.action == Set && d.label != ""
		return d.valueMacro == "" && !popsToValue && !setsToName && (f.Apple || !d.isOption)
	}
	name := d.valueMacro
	labelIsValue := d.action == Set || f.macros[d.label].macro != nil || d.action == Push && looksLikePacking(d.label)
	if name == "" && !d.hasValue && labelIsValue {
		name, d.label = d.label, ""
	}
	if name == "" {
		return true
	}
	d.hasValue, d.value = true, hiddenValue
	if v := f.valueOf(name); v.known && isPackValue(v.number) {
		d.value = int(v.number)
	}
	return true
}

// pop goes back to the last push, or to the last with a label. If there is none
// with that label, GCC pops one anyway, and the others none.
func (f *follower) pop(label string) {
	top := f.stack
	for label != "" && top != nil && top.label != label {
		top = top.below
		f.steps++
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
