package report

// spool gathers the text of values, which come by the million, with no call for each piece.
type spool struct {
	page *page
	out  []byte
}

// spill keeps the text of a long record from piling up.
func (s *spool) spill() {
	if len(s.out) >= s.page.Size() {
		s.drain()
	}
}

func (s *spool) drain() {
	_, _ = s.page.Write(s.out) // an error stays with the page
	s.out = s.out[:0]
}

func (s *spool) write(text string) { s.out = append(s.out, text...) }

// Flush writes all that has been added.
func (s *spool) Flush() error {
	s.drain()
	return s.page.Flush()
}
