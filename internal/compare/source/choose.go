package source

import "cmp"

// scope is a branch that the compiler may not have taken. What is defined in it is
// sure for as long as the follower is inside.
type scope struct {
	choice Choice
	closed bool
	// byGuards is set if nothing but include guards puts it in doubt.
	byGuards bool
	// inherited is set if what it defines has passed to heir.
	inherited bool
	heir      *scope
}

func (s *scope) isClosed() bool {
	for s != nil && s.inherited {
		s = s.heir
	}
	return s != nil && s.closed
}

// doubtOfReaching tells whether the compiler is sure to come to the current line.
func (f *follower) doubtOfReaching() Doubt {
	if f.scope != nil {
		return OnCondition
	}
	return Sure
}

// choose runs the branches of a conditional that the compiler may have taken.
func (f *follower) choose(c *conditional) {
	var possible []branch
	sure := true
	for _, b := range c.branches {
		taken := f.isTaken(&b)
		if f.rejected[b.choice] && (taken == Maybe || !sure) {
			taken = No
		}
		if taken != No {
			possible = append(possible, b)
			sure = sure && taken == Yes
		}
		if taken == Yes {
			break
		}
	}
	switch {
	case len(possible) == 0:
	case sure:
		f.runBranch(&possible[0])
	case possible[0].isPlainGuard():
		// If a plain guard keeps the compiler out now, it has been here before.
		f.perhaps(possible, f.scope)
	default:
		f.perhaps(possible, &scope{closed: true})
	}
	f.from = c.branches[len(c.branches)-1].lastLine
}

// isTaken takes a guard that has not been seen to be undefined.
func (f *follower) isTaken(b *branch) Truth {
	if b.condition == nil {
		return Yes
	}
	return evaluate(b.condition, f.valueOf, func(name string) Truth {
		if name == b.guard && f.macros[name].macro == nil {
			return No
		}
		return f.isDefined(name)
	})
}

func (f *follower) runBranch(b *branch) {
	f.from = b.line
	f.run(b.events)
	f.reach(b.lastLine)
}

// perhaps runs each branch from the same state, and goes on with the first that changes
// it. If heir is not closed, the first branch's macros hold in that scope afterwards.
func (f *follower) perhaps(branches []branch, heir *scope) {
	before, after, outer := f.state, f.state, f.scope
	for i := range branches {
		b := &branches[i]
		inner := &scope{choice: b.choice, byGuards: (b.guard != "" || !heir.isClosed()) && (outer == nil || outer.byGuards)}
		f.state, f.scope = before, inner
		f.runBranch(b)
		if i > 0 || heir.isClosed() {
			inner.closed = true
		} else {
			inner.heir, inner.inherited = heir, true
		}
		if after.packsAs(before) && !f.packsAs(before) {
			f.dependOn(b.choice, OnCondition, before)
			after = f.state
		}
	}
	f.state, f.scope = after, outer
}

// dependOn marks the change since an earlier state as resting on a choice.
func (f *follower) dependOn(choice Choice, doubt Doubt, before state) {
	if f.packsAs(before) {
		return
	}
	if !f.chosen[choice] && !f.file.system {
		f.chosen[choice] = true
		f.Choices = append(f.Choices, choice)
	}
	f.doubt = doubt
	if f.stack != before.stack && f.stack != nil {
		f.stackDoubt = doubt
	}
	isRestored := before.stack != nil && before.stack.saved == f.current
	switch {
	case f.current == before.current:
	case f.current != nil && !isRestored:
		f.current.Choice = cmp.Or(f.current.Choice, choice)
	case before.current != nil:
		f.Undone[choice] = append(f.Undone[choice], before.current)
	}
}
