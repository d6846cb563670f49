package source

import (
	"math"

	"github.com/structlens/structlens/model"
)

const (
	maxIncludeDepth = 200
	// maxSteps bounds one unit: headers without guards can include each other
	// exponentially often.
	maxSteps = 1 << 24
)

// visit is one reading of a file.
type visit struct {
	result
	outer    *visit // nil for the main file
	line     int    // of the #include in outer; zero if the command line asked for it
	depth    int
	from     int  // the line since which the state has held
	repeated bool // the file has been read before
	owns     bool // it answers for some value
	// overridden is a value of its own that a file which it includes has replaced.
	overridden *Setting
}

type follower struct {
	*Unit
	*visit
	Trace
	state
	finder finder
	// solo is set if one file is followed by itself, under the rules of clang and MSVC.
	solo bool
	// exact is set if the text has been through the compiler's preprocessor.
	exact bool
	// declaring then holds the indices of the spans with a class in them.
	declaring map[int]bool

	macros   map[string]binding
	scope    *scope // nil outside doubtful branches
	rejected map[Choice]bool
	chosen   map[Choice]bool
	// read has the scope in which each file was first, or most surely, read.
	read     map[*File]*scope
	readings map[readingKey]*reading
	steps    int
}

func (t *Tree) newFollower(u *Unit) *follower {
	f := &follower{
		Unit: u, finder: newFinder(t, &u.Search), visit: &visit{result: result{file: u.Main, dir: u.MainDir}}, macros: map[string]binding{},
		chosen: map[Choice]bool{}, read: map[*File]*scope{}, readings: map[readingKey]*reading{},
	}
	f.Attributes, f.ByMacro, f.Undone = map[Place]Truth{}, map[*File]bool{}, map[Choice][]*Setting{}
	if u.Prelude != nil {
		f.run(u.Prelude.events)
		f.from = 0
	}
	return f
}

// Follow goes through a unit as its compiler would, if the rejected choices do not hold.
func (t *Tree) Follow(u *Unit, rejected map[Choice]bool) *Trace {
	f := t.newFollower(u)
	f.rejected = rejected
	f.noteFile(u.Main)
	for _, name := range u.Forced {
		f.include(&include{name: name, quoted: true}, 0)
	}
	return f.finish(u.Main.events)
}

// Alone tells what a file asks for by itself. Of the headers that it includes, only
// those count that have directives and no declarations.
func (t *Tree) Alone(u *Unit, file *File) *Trace {
	f := t.newFollower(u)
	f.solo, f.result = true, result{file: file}
	return f.finish(file.events)
}

// finish runs the events of the main file. The result is a copy, which lets go of the macros.
func (f *follower) finish(events []event) *Trace {
	f.run(events)
	f.leave()
	trace := f.Trace
	trace.Unfinished = trace.Unfinished || f.steps > maxSteps
	return &trace
}

func (f *follower) run(events []event) {
	for i := 0; i < len(events) && f.steps <= maxSteps; i++ {
		f.steps++
		line := events[i].line
		f.reach(line)
		switch e := events[i].what.(type) {
		case *macro:
			f.define(e)
		case *macroUse:
			f.useMacro(e)
		case *Class:
			f.declare(e)
		case *pragma:
			f.apply(e.directives, line)
			f.notePreprocessed(line)
		case *include:
			f.include(e, line)
		case *expansion:
			f.noteFile(e.file)
			f.enter(&visit{result: result{file: e.file}, line: line}, func() { f.run(e.events) })
		case *conditional:
			f.choose(e)
		}
	}
}

// reach notes that the state has held up to a line of the current file.
func (f *follower) reach(line int) {
	from := f.from
	f.from = max(from, line)
	if f.current == nil || line < from || f.file.firstStatement == 0 {
		return
	}
	span := Span{File: f.file, From: from, To: line, Setting: f.current, Doubt: f.doubt, Conditional: f.scope != nil, Repeated: f.repeated}
	if n := len(f.Spans); n > 0 && f.Spans[n-1].To == from {
		longer := f.Spans[n-1]
		longer.From, longer.To = from, line
		if longer == span {
			f.Spans[n-1].To = line
			return
		}
	}
	f.Spans = append(f.Spans, span)
}

// declare notes what packs a class, beside the value in force.
func (f *follower) declare(c *Class) {
	if f.current != nil && f.current.firstUser == nil {
		f.current.firstUser = f.file
	}
	if f.exact && f.current != nil {
		f.declaring[len(f.Spans)-1] = true
	}
	packed := f.attributeOf(c)
	if c.outer != nil && f.Attributes[Place{f.file, c.outer.Line}] != No {
		packed = max(packed, Maybe)
	}
	for line := c.Line; packed != No && line <= min(c.Open, c.Line+longestHead); line++ {
		f.noteAttribute(line, packed)
	}
}

func (f *follower) noteAttribute(line int, packed Truth) {
	at := Place{f.file, line}
	f.Attributes[at] = max(f.Attributes[at], packed)
}

func (f *follower) noteFile(file *File) {
	earlier, known := f.read[file]
	if !known {
		f.Files = append(f.Files, file)
		f.HasPacks = f.HasPacks || file.hasPacks && !file.system
	}
	if !known || earlier.isClosed() {
		f.read[file] = f.scope
	}
}

// noteUnread notes that what was not seen in the current file may undo its value.
func (f *follower) noteUnread() {
	if f.current != nil && f.current.owner == f.visit {
		f.current.Unread = true
	}
}

func (f *follower) include(e *include, line int) {
	found := f.finder.find(e, f.visit, line == 0)
	switch file := found.file; {
	case file == nil:
		f.noteMissing(e, line)
	case f.solo && (file.firstStatement != 0 || !file.hasPacks):
	case f.depth == maxIncludeDepth:
		f.Unfinished = true
	default:
		f.readAgain(&visit{result: found, line: line}, e.once || file.once)
	}
}

func (f *follower) noteMissing(e *include, line int) {
	if f.file.system || f.finder.isToolchainHeader(e) || model.IsSystemPath(e.name) {
		return
	}
	f.Missing = append(f.Missing, Missing{Place{f.file, line}, e.name, f.scope != nil && !f.scope.byGuards})
	f.noteUnread()
}

// readingKey is a file, and the directive that is in force as it starts.
type readingKey struct {
	file  *File
	under Place
}

// reading is what came of a visit.
type reading struct {
	scope         *scope
	done, changed bool
}

// readAgain reads a header, unless an earlier visit has shown all that it would. That
// keeps the work in step with the number of headers, whatever their guards look like.
func (f *follower) readAgain(v *visit, once bool) {
	file, key := v.file, readingKey{file: v.file}
	if f.current != nil {
		key.under = f.current.trail[0]
	}
	first, wasRead := f.read[file]
	again := Choice("again " + file.Path)
	if once && wasRead && (!first.isClosed() || f.rejected[again]) || f.repeats(file, f.readings[key]) {
		f.noteIdleEnd(file)
		return
	}
	this, before := &reading{scope: f.scope}, f.state
	f.readings[key], v.repeated = this, wasRead
	f.noteFile(file)
	f.enter(v, func() {
		if once && wasRead {
			f.perhaps([]branch{{choice: again, events: file.events, lastLine: math.MaxInt}}, f.scope)
		} else {
			f.run(file.events)
		}
	})
	this.done, this.changed = true, !f.packsAs(before)
}

func (f *follower) repeats(file *File, earlier *reading) bool {
	switch {
	case earlier == nil:
		return false
	case !earlier.done:
		return true
	case f.scope == nil && earlier.scope.isClosed():
		return false // this time its macros are surely defined
	case earlier.changed:
		return file.guarded && f.scope != nil
	default:
		// Macros may switch a header with directives from one job to another.
		return !file.hasPacks || file.firstStatement != 0 && f.scope != nil
	}
}

func (f *follower) enter(v *visit, run func()) {
	v.outer, v.depth = f.visit, f.depth+1
	before := f.state
	f.visit = v
	run()
	f.leave()
	f.visit = v.outer
	if f.packsAs(before) {
		f.noteIdleEnd(v.file)
	}
}

func (f *follower) leave() {
	f.reach(math.MaxInt)
	if f.owns {
		f.settleOwned(f.visit)
	}
}
