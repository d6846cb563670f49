package source

import "cmp"

func (f *follower) applyAll(directives []directive, line int, doubt string) {
	if f.conditional {
		doubt = cmp.Or(doubt, "a condition")
	}
	for _, d := range directives {
		before := f.current
		f.apply(d, line, doubt)
		if before != nil && before != f.current && d.action != actionPush && len(f.file.Classes)+len(before.File.Classes) == 0 &&
			before.File != f.file && before.Includer == f.includer() && (f.current == nil || f.current.File != f.file) {
			before.Paired = true
		}
	}
}

func (f *follower) includer() *File { return f.includers[len(f.includers)-1] }

// expand resolves a macro in the place of the value. It returns false for a
// directive that the compiler ignores.
func (f *follower) expand(d *directive, doubt *string) bool {
	gcc := f.GCC && !f.solo
	if gcc {
		return d.valueMacro == "" && (d.action != actionPop || !d.hasValue) && (d.action != actionSet || d.label == "")
	}
	name := d.valueMacro
	if name == "" && !d.hasValue && (d.action == actionSet || f.macros[d.label] != nil || d.action == actionPush && looksLikePacking(d.label)) {
		name, d.label = d.label, ""
	}
	if name != "" {
		if d.hasValue, d.value, *doubt = true, -1, "a macro"; f.macros[name] != nil && f.macros[name].quoted {
			d.value = f.macros[name].value
		}
	}
	return true
}

func (f *follower) apply(d directive, line int, doubt string) {
	if !f.expand(&d, &doubt) {
		return
	}
	switch d.action {
	case actionPush:
		f.stack = &frame{saved: f.current, doubt: f.doubt, label: d.label, below: f.stack}
	case actionPop:
		f.pop(d.label)
	case actionSet:
	}
	if !d.hasValue {
		return
	}
	if f.current, f.doubt = nil, doubt; d.value != 0 {
		f.current = &Setting{Value: max(d.value, 0), File: f.file, Line: line, Includer: f.includer(), IgnoredByGCC: d.action == actionPop, directive: d}
	}
}

// pop goes back to the last push, or to the last with a label. If there is none
// with that label, GCC pops one anyway, and the others none.
func (f *follower) pop(label string) {
	top := f.stack
	for label != "" && top != nil && top.label != label {
		top, f.events = top.below, f.events+1
	}
	if top == nil && f.GCC && !f.solo {
		top = f.stack
	}
	if top == nil {
		return
	}
	f.current, f.stack, f.doubt = top.saved, top.below, cmp.Or(top.doubt, f.stackDoubt)
	if f.stack == nil {
		f.stackDoubt = ""
	}
}
