package source

import (
	"math"

	"github.com/structlens/structlens/model"
)

// Unit is what it takes to follow one translation unit.
type Unit struct {
	Main   *File
	Forced []*File // by -include
	// IncludePath is searched in order. Folders are guesses, tried after it.
	IncludePath, Folders []string
	// GCC ignores pack(pop, n) and does not expand macros in the directive.
	GCC bool
	// Macros tells for some names whether the compiler defines them.
	Macros map[string]bool
}

// Setting is a pack value, and the directive that set it.
type Setting struct {
	Value int // zero if a macro hides it
	File  *File
	Line  int
	// Includer is the file that included File.
	Includer *File
	// LeftOpen is set if File is a header that ends with the value still set or pushed.
	LeftOpen bool
	// Paired is set if File declares nothing and another such header, included by
	// the same file, takes the value back: the idiom of pshpack1.h and poppack.h.
	Paired bool
	// Action is that of the directive. Header is set if the directive is the
	// #include of a header such as pshpack1.h.
	Action Action
	Header string
}

// Doubt is what a pack value depends on, where the follower cannot evaluate that.
type Doubt uint8

// The doubts.
const (
	Sure Doubt = iota
	OnCondition
	OnMacro
)

// Span is the lines of a file, after From and up to To, at which a value is in force.
type Span struct {
	File     *File
	From, To int
	*Setting
	Doubt Doubt
}

// Trace is the result of following a unit.
type Trace struct {
	Spans []Span
	// Stale is set if a file on the way is not the one that was compiled.
	Stale bool
	// Missing is the first header that was surely included, is not the
	// toolchain's, and was not found.
	Missing string
}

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

const (
	maxIncludeDepth = 200
	// maxEvents bounds one unit: headers without guards can include each other
	// exponentially often.
	maxEvents = 1 << 22
)

type follower struct {
	resolver
	Trace
	state
	solo bool // one file is followed by itself, under the rules of clang and MSVC

	guards   map[string]truth
	included map[*File]truth
	macros   map[string]*event
	// conditional is set inside a branch that may not be taken.
	conditional bool
	includers   []*File
	file        *File
	from        int // the line after which the state has held
	events      int
}

func (t *Tree) newFollower(u *Unit) *follower {
	f := &follower{
		resolver: resolver{Tree: t, Unit: u, folders: map[string]bool{}, found: map[string]*File{}},
		guards:   map[string]truth{}, included: map[*File]truth{}, macros: map[string]*event{},
	}
	for _, folder := range u.Folders {
		f.folders[folder] = true
	}
	return f
}

// Follow goes through a unit as its compiler would.
func (t *Tree) Follow(u *Unit) *Trace {
	f := t.newFollower(u)
	f.file = u.Main
	for _, forced := range u.Forced {
		f.enter(forced)
	}
	f.file = nil
	f.enter(u.Main)
	f.Stale = f.Stale || f.events > maxEvents
	return &f.Trace
}

// Asked returns what a file itself asks for at a line, or nil. Of the headers
// that it includes, only those count that declare nothing.
func (t *Tree) Asked(u *Unit, file *File, line int) *Span {
	if file.solo == nil && file.hasPacks {
		f := t.newFollower(u)
		f.solo = true
		f.enter(file)
		file.solo = append([]Span{}, f.Spans...)
	}
	for i := range file.solo {
		if s := &file.solo[i]; s.File == file && s.Setting.File == file && s.From <= line && line <= s.To {
			return s
		}
	}
	return nil
}

// reach notes that the state has held up to a line of the current file.
func (f *follower) reach(line int) {
	from := f.from
	f.from = line
	if f.current == nil || f.file == nil || len(f.file.Classes) == 0 {
		return
	}
	if n := len(f.Spans); n > 0 {
		last := &f.Spans[n-1]
		if last.To == from && last.File == f.file && last.Setting == f.current && last.Doubt == f.doubt {
			last.To = line
			return
		}
	}
	f.Spans = append(f.Spans, Span{File: f.file, From: from, To: line, Setting: f.current, Doubt: f.doubt})
}

// certainty tells whether the compiler is sure to reach the current line.
func (f *follower) certainty() truth {
	if f.conditional {
		return maybe
	}
	return yes
}

// again tells whether the body of a header with a guard or #pragma once is read now,
// given whether it was read before. If that is not known, one more doubtful visit
// adds nothing, and a sure one may or may not be the first.
func (f *follower) again(before truth) truth {
	if before == yes || before == maybe && f.conditional {
		return no
	}
	return before.not()
}

func (f *follower) enter(file *File) {
	first := yes
	if file.once {
		first = f.again(f.included[file])
	}
	if first == no || len(f.includers) == maxIncludeDepth {
		return
	}
	f.included[file] = max(f.included[file], f.certainty())
	f.Stale = f.Stale || file.Stale
	outer, from := f.file, f.from
	f.includers = append(f.includers, outer)
	f.file, f.from = file, 0
	if first == maybe {
		f.perhaps([]branch{{events: file.events}}, math.MaxInt)
	} else {
		f.run(file.events)
	}
	f.reach(math.MaxInt)
	if outer != nil {
		f.eachLive(func(s *Setting) { s.LeftOpen = s.LeftOpen || s.File == file })
	}
	f.includers = f.includers[:len(f.includers)-1]
	f.file, f.from = outer, from
}

func (f *follower) eachLive(visit func(*Setting)) {
	if f.current != nil {
		visit(f.current)
	}
	for frame := f.stack; frame != nil; frame = frame.below {
		f.events++
		if frame.saved != nil {
			visit(frame.saved)
		}
	}
}

func (f *follower) run(events []event) {
	for i := 0; i < len(events) && f.events <= maxEvents; i++ {
		e := &events[i]
		f.events++
		f.reach(e.line)
		switch e.kind {
		case eventPack:
			f.applyAll(e.packs, e.line, Sure)
		case eventMacroUse:
			if e.packs != nil {
				f.applyAll(e.packs, e.line, OnMacro)
			} else if macro := f.macros[e.name]; macro != nil {
				f.applyAll(macro.packs, e.line, OnMacro)
			}
		case eventDefine:
			f.macros[e.name] = e
		case eventInclude:
			f.include(e)
		case eventIf:
			f.choose(e)
		}
	}
}

func (f *follower) include(e *event) {
	switch file := f.resolve(f.file, e); {
	case file == nil:
		if f.Missing == "" && !f.conditional && !model.IsSystemPath(f.file.Path) && !f.isToolchainHeader(e) {
			f.Missing = e.name
		}
	case !f.solo || len(file.Classes) == 0 && file.hasPacks:
		f.enter(file)
	}
}

func (f *follower) isDefined(name string) truth {
	if defined, known := f.Macros[name]; known && defined {
		return yes
	} else if known {
		return no
	}
	return max(f.guards[name], maybe)
}

func (f *follower) choose(e *event) {
	var possible []branch
	sure := true
	for i, b := range e.branches {
		taken := yes
		if i == 0 && e.guardedBy != "" {
			taken = f.again(f.guards[e.guardedBy])
			f.guards[e.guardedBy] = max(f.guards[e.guardedBy], f.certainty())
		} else if b.condition != nil {
			taken = evaluate(b.condition, f.isDefined)
		}
		if taken != no {
			possible = append(possible, b)
			sure = sure && taken == yes
		}
		if taken == yes {
			break
		}
	}
	switch {
	case len(possible) == 0:
	case sure:
		f.from = possible[0].line
		f.run(possible[0].events)
		f.reach(e.endOf(possible[0]))
	default:
		f.perhaps(possible, e.lastLine)
	}
	f.from = e.lastLine
}

// endOf returns the last line of one of a conditional's branches.
func (e *event) endOf(b branch) int {
	for _, other := range e.branches {
		if other.line > b.line {
			return other.line
		}
	}
	return e.lastLine
}

// perhaps runs each branch from the same state, and goes on with the first that
// changes it.
func (f *follower) perhaps(branches []branch, lastLine int) {
	before, after, conditional := f.state, f.state, f.conditional
	f.conditional = true
	for i, b := range branches {
		f.state, f.from = before, b.line
		f.run(b.events)
		if i+1 < len(branches) {
			f.reach(branches[i+1].line)
		} else {
			f.reach(lastLine)
		}
		if after == before && (f.current != before.current || f.stack != before.stack) {
			after = f.state
			if f.stack != before.stack && f.stack != nil {
				after.stackDoubt = OnCondition
			}
			after.doubt = OnCondition
		}
	}
	f.state, f.conditional = after, conditional
}
