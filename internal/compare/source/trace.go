package source

import "cmp"

// Unit is what it takes to follow one translation unit.
type Unit struct {
	Main *File
	// MainDir is the folder of the name that the compiler was given, if Main is a link.
	MainDir string
	// Prelude defines the macros of the compiler and of the command line. It may be nil.
	Prelude *File
	Forced  []string // the names given to -include
	Search
	// Commanded is set if the compiler's command line is known.
	Commanded bool
	// GCC ignores pack(pop, n), and does not expand macros in the directive.
	GCC bool
	// Apple's GCC knows #pragma options align, as clang does everywhere.
	Apple bool
}

// Place is a line of a file.
type Place struct {
	File *File
	Line int
}

// Choice names a condition or a macro that could not be evaluated. The follower takes
// it to hold wherever that changes the packing, unless it is told otherwise.
type Choice string

// Doubt is what a pack value depends on, where the follower cannot evaluate that.
type Doubt uint8

// The doubts.
const (
	Sure Doubt = iota
	OnCondition
	OnMacro
	// OnUnread stands for a header or a macro that was not seen, and may undo the value.
	OnUnread
)

// Setting is a pack value, and the directive that set it.
type Setting struct {
	Value  int // zero if a macro hides it
	Action Action
	// Choice is the innermost that the directive depends on, if any.
	Choice Choice
	// Unread is set if what was not seen comes after the directive in its own file.
	Unread bool

	header  string // if the directive is the #include of pshpackN.h
	wrapper *macro // if a macro that takes a whole declaration has the directive
	// trail starts at the directive. Each time that a header with no declarations ends
	// with the value set, the #include of that header is added.
	trail []Place
	owner *visit // that of the trail's last place
	// leftOpen is set if the owner ends without undoing the directive.
	leftOpen  bool
	firstUser *File // the first file to declare a class under it
	// strandedBy is another file's push, which took the pop that was meant for this one.
	strandedBy *Setting
	idleEnd    *File // a header that seems meant to undo it, and does not
}

// Span is the lines of a file, From and To included, at which a value is in force.
type Span struct {
	File     *File
	From, To int
	*Setting
	// Doubt is about the value, given that the compiler read the lines at this point.
	Doubt Doubt
	// Conditional is set if it may not have, and Repeated if it may have read them before.
	Conditional, Repeated bool
}

// Compare tells whether a line lies before the span, in it or after it.
func (s *Span) Compare(line int) int { return cmp.Compare(line, min(max(line, s.From), s.To)) }

// Opening is a directive that its file does not undo.
type Opening struct {
	*Setting
	Doubt Doubt
}

// Missing is an include that was not found.
type Missing struct {
	Place
	Name string
	// Conditional is set if the compiler may have passed over it.
	Conditional bool
}

// Trace is the result of following a unit.
type Trace struct {
	Spans    []Span
	Openings []Opening
	// Attributes has each line that starts a class which an attribute packs, or may pack.
	Attributes map[Place]Truth
	// ByMacro holds the files in which a macro stands for a directive.
	ByMacro map[*File]bool
	Files   []*File // each that was read, once
	Missing []Missing
	// Choices are those that changed the packing, each once.
	Choices []Choice
	// Undone lists the settings that each of them has ended.
	Undone map[Choice][]*Setting
	// HasPacks is set if a file that is not the system's has a directive, reached or not.
	HasPacks bool
	// Unfinished is set if the includes were too deep or too many to follow.
	Unfinished bool
}
