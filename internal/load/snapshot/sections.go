package snapshot

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// splitter cuts the lines after the first into words, groups them by ABI, and checks
// their sums.
type splitter struct {
	version  int
	sections [][]line
	ended    bool
	sum      checksum
	// mismatch is the first block whose sum is wrong. A line that cannot be read is the
	// better thing to report, so it waits.
	mismatch error
}

func (s *splitter) split(text string) error {
	number, failure := 1, new(error)
	var store []token // the words of many lines share one allocation
	for raw := range strings.Lines(text) {
		number++
		if cap(store)-len(store) < 64 {
			store = make([]token, 0, 4096)
		}
		l, start := line{number: number, err: failure}, len(store)
		var err error
		if store, err = tokenize(strings.TrimRight(raw, "\r\n"), store); err != nil {
			l.fail(err.Error())
		} else if len(store) > start {
			l.words = slices.Clip(store[start:])
			s.add(l, raw)
		}
		if *failure != nil {
			return *failure
		}
	}
	if !s.ended {
		return errors.New("the snapshot is cut short: it has no end line; " + remedy)
	}
	return nil
}

func (s *splitter) add(l line, raw string) {
	first, last := l.words[0], l.words[len(l.words)-1]
	stated := ""
	if !last.quoted && strings.HasPrefix(last.text, checksumKey) {
		stated = last.text
		l.words = l.words[:len(l.words)-1]
		raw = raw[:max(strings.LastIndex(raw, checksumKey), 0)]
	}
	switch {
	case first.is("<<<<<<<"):
		l.fail("a merge has left a conflict there")
	case s.ended || len(s.sections) == 0 && !first.is("abi"):
		l.fail("it lies outside the sections")
	case first.is("end") && (len(l.words) == 1 || len(l.words) == 2 && l.words[1].is("unchecked")):
		s.end(l, stated)
		return
	case first.is("abi"):
		s.sections = append(s.sections, []line{l})
	case len(l.words) > 0:
		if colon := slices.IndexFunc(l.words, func(t token) bool { return t.is(":") }); colon > 0 {
			l.words, l.typed = l.words[:colon:colon], l.words[colon+1:]
		}
		s.sections[len(s.sections)-1] = append(s.sections[len(s.sections)-1], l)
	}
	s.sum.add(raw)
	if stated != "" {
		s.check(l, stated)
	}
}

func (s *splitter) check(l line, stated string) {
	if s.sum.seal() != stated && s.mismatch == nil {
		s.mismatch = fmt.Errorf("the snapshot is damaged: the lines up to %d do not give their checksum; %s", l.number, remedy)
	}
}

// end checks the one sum of format 1, which may have none. In format 2 no line may
// follow the last sum.
func (s *splitter) end(l line, stated string) {
	s.ended = true
	switch {
	case len(l.words) == 2:
		s.mismatch = nil
	case s.version > 1:
		s.check(l, new(checksum).seal())
	case stated != "":
		s.check(l, stated)
	}
}
