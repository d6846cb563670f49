package source

import "sync/atomic"

// File is what one source file has to say about packing.
type File struct {
	Path    string
	Classes []*Class // by line
	Match   Match

	events         []event
	calls          []*macroUse // those with arguments that are not inside another, by line
	directiveLines map[int]bool
	system         bool
	// once is set by #pragma once, and guarded by that or by a guard around the whole file.
	once, guarded bool
	hasPacks      bool // it has a directive, or a macro for one
	// firstStatement is the line on which the first ends, or zero if it declares nothing.
	firstStatement int
	// paired is set once a unit has shown another header to undo this one's directive.
	paired atomic.Bool
}

// Match tells whether a file is the one that was compiled.
type Match uint8

// The matches.
const (
	Matches Match = iota
	// Differs is a file that does not have the declarations where the debug info says.
	Differs
	// Changed is a file whose checksum is not the recorded one.
	Changed
)

// event is what the follower acts on at a line.
type event struct {
	line int
	what interface{ isEvent() }
}

func (*pragma) isEvent()      {}
func (*include) isEvent()     {}
func (*expansion) isEvent()   {}
func (*conditional) isEvent() {}
func (*macro) isEvent()       {}
func (*macroUse) isEvent()    {}
func (*Class) isEvent()       {}

type pragma struct{ directives []directive }

type include struct {
	name     string
	quoted   bool
	computed bool // the name is a macro
	next     bool // by #include_next
	once     bool // by #import
}

type conditional struct{ branches []branch }

type branch struct {
	line, lastLine int
	condition      []string // none for #else
	// choice is the same for branches with the same condition, which go together.
	choice Choice
	// guard is a name that the condition wants undefined, and the branch defines.
	guard  string
	events []event
}

// isPlainGuard reports whether the branch asks for nothing but that its guard is undefined.
func (b *branch) isPlainGuard() bool { return b.guard != "" && len(b.condition) == len(notDefined)+1 }
