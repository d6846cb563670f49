package source

import (
	"path"
	"regexp"
	"strings"
)

// Blame tells which line answers for a pack value.
type Blame struct {
	// Place has the directive, or includes a header whose job is to give it.
	Place
	// Header is the name of such a header, and Origin the directive in it, where that was read.
	Header string
	Origin Place
	// LeftOpen is set if the file of Place ends without undoing the directive.
	LeftOpen bool
	// Macro is set if Place defines a macro that should undo its own directive.
	Macro string
	// IdleEnd is set if a header that should undo the directive does not.
	IdleEnd *File
}

// Blame is best asked for after all units are followed, as any of them may show
// that two headers are a pair.
func (s *Setting) Blame() Blame {
	if s.leftOpen && s.strandedBy != nil {
		if blame := s.strandedBy.ownBlame(); blame.LeftOpen {
			return blame
		}
	}
	return s.ownBlame()
}

func (s *Setting) ownBlame() Blame {
	if s.wrapper != nil && s.leftOpen {
		return Blame{Place: s.wrapper.Place, LeftOpen: true, Macro: s.wrapper.name}
	}
	i := s.answerable()
	blame := Blame{Place: s.trail[i], Header: s.header, LeftOpen: s.leftOpen || i+1 < len(s.trail)}
	if i > 0 {
		blame.Header, blame.Origin = path.Base(s.trail[i-1].File.Path), s.trail[0]
	}
	if i > 0 && blame.LeftOpen {
		blame.IdleEnd = s.idleEnd
	}
	return blame
}

// IsOwn reports whether a file asks for the value itself.
func (s *Setting) IsOwn(file *File) bool { return s.trail[s.answerable()].File == file }

// answerable returns the first place of the trail that is not in a begin header.
func (s *Setting) answerable() (i int) {
	for ; i+1 < len(s.trail); i++ {
		header, includer := s.trail[i].File, s.trail[i+1].File
		// A header with a guard works only once in a unit, which is of no use to a pair.
		// A main file that never undoes the value gives no sign that it wants it.
		isUnwanted := s.leftOpen && s.owner.outer == nil && includer == s.owner.file
		isUsedAsOne := !header.guarded && s.firstUser == includer && !isUnwanted
		if !isUsedAsOne && !header.isBeginHeader() {
			break
		}
	}
	return i
}

// IsMeant reports whether a file that leaves the value open does so by design: it
// does nothing else, or it is a main file that is packed from top to bottom.
func (s *Setting) IsMeant() bool {
	at := s.trail[s.answerable()]
	if at.File.firstStatement == 0 && s.firstUser == nil {
		return !at.File.guarded || at.File.isBeginHeader()
	}
	isMain := s.owner.outer == nil && at.File == s.owner.file
	return isMain && len(s.trail) == 1 && s.Action == Set && at.Line <= at.File.firstStatement
}

// These match the names of headers such as SDL_begin_code.h, bpstruct.h and pack_off.h.
var (
	beginName = regexp.MustCompile(`(^|[^a-z]|pack|packed)(begin|start|push|on|enable|prefix|pre)([^a-z]|pack|struct)|^pshpa?ck|^bpstruct`)
	endName   = regexp.MustCompile(`(^|[^a-z]|pack|packed)(end|stop|pop|off|disable|suffix|post|close|restore)([^a-z]|pack|struct)|^epstruct`)
)

func (f *File) isNamed(name *regexp.Regexp) bool {
	return name.MatchString(strings.ToLower(path.Base(f.Path)))
}

// isBeginHeader reports whether a file without declarations is meant to leave a value set.
func (f *File) isBeginHeader() bool { return f.paired.Load() || f.isNamed(beginName) }

// settleOwned passes on or marks the values that a file leaves behind as it ends.
func (f *follower) settleOwned(v *visit) {
	if s := v.overridden; s != nil && s != f.current {
		s.leftOpen = true
		f.Openings = append(f.Openings, Opening{s, f.doubtOfReaching()})
	}
	f.settle(v, f.current)
	for frame := f.stack; frame != nil; frame = frame.below {
		f.steps++
		f.settle(v, frame.saved)
	}
	if s := f.current; s != nil && s.owner == v {
		f.Openings = append(f.Openings, Opening{s, max(f.doubt, f.doubtOfReaching())})
	}
}

func (f *follower) settle(v *visit, s *Setting) {
	switch {
	case s == nil || s.owner != v:
	case v.file.firstStatement == 0 && s.firstUser == nil && v.line > 0:
		s.trail = append(s.trail, Place{v.outer.file, v.line})
		s.owner, v.outer.owns = v.outer, true
	default:
		s.leftOpen = true
	}
}

// noteIdleEnd notices an end header that leaves the value of its begin header in force.
func (f *follower) noteIdleEnd(header *File) {
	s := f.current
	if s == nil || s.owner != f.visit || len(s.trail) < 2 || header.firstStatement != 0 {
		return
	}
	if path.Dir(header.Path) == path.Dir(s.trail[len(s.trail)-2].File.Path) && header.isNamed(endName) {
		s.idleEnd = header
	}
}

// actor returns the visit on whose behalf a directive in the current file acts.
func (f *follower) actor() *visit {
	v := f.visit
	for v.file.firstStatement == 0 && v.line > 0 && !v.owns {
		v = v.outer
	}
	return v
}

// noteUndoing draws the conclusions from a directive that has ended a value.
func (f *follower) noteUndoing(ended *Setting, action Action) {
	actor := f.actor()
	actor.overridden = nil
	switch {
	case ended == nil || ended == f.current:
	case ended.owner == actor:
		if actor != f.visit {
			for _, at := range ended.trail[:len(ended.trail)-1] {
				at.File.paired.Store(true)
			}
		}
	case action == Set && !ended.leftOpen:
		ended.owner.overridden = ended
	case action == Pop && ended.leftOpen && ended.Action == Push && f.current != nil && f.current.owner == actor:
		f.current.strandedBy = ended
	}
}
