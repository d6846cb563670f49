package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// expansion is an included file as the preprocessor has written it out.
type expansion struct {
	file   *File
	events []event
}

// marker is a line such as `# 12 "net.h" 2`, or MSVC's `#line 12 "net.h"`.
type marker struct {
	line int
	name string
	// GCC and clang say whether a file starts or goes on. MSVC has neither flag.
	starts, resumes, microsoft bool
}

var markerLine = regexp.MustCompile(`^#(line)? (\d{1,9}) ("(?:[^"\\]|\\.)*")(?: ([12]))?`)

func parseMarker(text string) (marker, bool) {
	if len(text) < 2 || text[1] != ' ' && text[1] != 'l' {
		return marker{}, false
	}
	match := markerLine.FindStringSubmatch(text)
	if match == nil {
		return marker{}, false
	}
	m := marker{starts: match[4] == "1", resumes: match[4] == "2", microsoft: match[1] != ""}
	m.line, _ = strconv.Atoi(match[2]) // nine digits always fit
	var err error
	m.name, err = strconv.Unquote(match[3])
	return m, err == nil
}

// level is a file that preprocessed text is in the middle of.
type level struct {
	expansion
	name string
	// inBuiltIn is set while its lines are the compiler's own, as those of "<command line>" are.
	inBuiltIn bool
}

// unfolder turns preprocessed text back into the tree of its files.
type unfolder struct {
	parser
	fileOf func(name string) *File
	levels []*level
}

// FollowPreprocessed is Follow for what the unit's own compiler has written with -E.
// pathOf turns a name in a line marker into a path. It returns nil if the text has no markers.
func (t *Tree) FollowPreprocessed(u *Unit, text []byte, pathOf func(name string) string) *Trace {
	r := &unfolder{parser: parser{lexer: newLexer(text), file: &File{}}}
	r.fileOf = func(name string) *File { return t.fileOrStub(pathOf(name)) }
	r.markers = true
	for r.ahead = r.next(); r.ahead.text != "" && len(r.levels) <= maxIncludeDepth; {
		r.step()
	}
	if len(r.levels) == 0 {
		return nil
	}
	unfinished := len(r.levels) > maxIncludeDepth
	for len(r.levels) > 1 {
		r.resume(0)
	}
	f := t.newFollower(&Unit{Main: r.levels[0].file, GCC: u.GCC, Apple: u.Apple})
	f.exact, f.declaring, f.Unfinished = true, map[int]bool{}, unfinished
	f.noteFile(f.file)
	trace := f.finish(r.levels[0].events)
	// The text does not show which lines were passed over, as all are when a guard holds.
	all := trace.Spans
	trace.Spans = nil
	for i, span := range all {
		if f.declaring[i] {
			trace.Spans = append(trace.Spans, span)
		}
	}
	return trace
}

func (r *unfolder) top() *level { return r.levels[len(r.levels)-1] }

func (r *unfolder) step() {
	t := r.take()
	if m, ok := parseMarker(t.text); ok {
		r.move(m)
		return
	}
	if len(r.levels) == 0 {
		return
	}
	top := r.top()
	if top.inBuiltIn {
		t.line = 0
	}
	if t.text != "#" || !t.first {
		top.events = r.code(t, top.events)
		return
	}
	words := r.restOfLine()
	if len(words) == 0 || strings.HasPrefix(words[0], "i") { // an #include here is only an echo
		return
	}
	count := len(top.events)
	top.events = r.directive(top.events, t.line, words)
	for _, e := range top.events[count:] {
		if m, ok := e.what.(*macro); ok {
			m.File = top.file
		}
	}
}

func (r *unfolder) move(m marker) {
	isBuiltIn := strings.HasPrefix(m.name, "<")
	if len(r.levels) == 0 {
		r.start(m.name)
		return
	}
	if m.microsoft && m.name != r.top().name {
		isOuter := func(l *level) bool { return l.name == m.name }
		m.resumes = isBuiltIn || isOuter(r.levels[0]) || m.line > 1 && slices.ContainsFunc(r.levels, isOuter)
		m.starts = !m.resumes
		for m.resumes && !isBuiltIn && len(r.levels) > 2 && !isOuter(r.levels[len(r.levels)-2]) {
			r.resume(0)
		}
	}
	switch {
	case m.starts && !isBuiltIn:
		r.start(m.name)
	case m.resumes && len(r.levels) > 1 && isBuiltIn:
		r.resume(0)
	case m.resumes && len(r.levels) > 1:
		r.resume(m.line - 1)
	}
	r.top().inBuiltIn = isBuiltIn
}

func (r *unfolder) start(name string) {
	r.levels = append(r.levels, &level{expansion: expansion{file: r.fileOf(name)}, name: name})
}

// resume ends the innermost file, which the one around it included at a line.
func (r *unfolder) resume(line int) {
	ended := r.top()
	r.levels = r.levels[:len(r.levels)-1]
	r.top().events = append(r.top().events, event{line, &ended.expansion})
}
