package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/prose"
)

// AddSummary ends the predictions of many types with how many differ.
func (s *Show) AddSummary(t *compare.Summary) {
	p := s.page
	s.separate()
	differing := strconv.Itoa(t.Differing + t.DifferingInDoubt)
	if t.DifferingInDoubt > 0 {
		differing += fmt.Sprintf(", %d of them uncertain", t.DifferingInDoubt)
	}
	facts := []Fact{{"differ", differing}, {"the same", strconv.Itoa(t.Same)}}
	if len(t.SameInDoubt) > 0 {
		facts = append(facts, Fact{"uncertain", fmt.Sprintf("%d, the same as far as the binary tells: %s", len(t.SameInDoubt), s.someNames(t.SameInDoubt))})
	}
	if len(t.Unpredicted) > 0 {
		facts = append(facts, Fact{"unpredicted", fmt.Sprintf("%d: %s", len(t.Unpredicted), s.someNames(t.Unpredicted))})
	}
	if t.ByteOrdersDiffer {
		facts = append(facts, Fact{"byte order", "differs in every type, and so does the order of bit-fields"})
	}
	p.line(p.paint(prose.Count(t.Total(), "type"), text.Bold), "; only those that differ are drawn, and --all draws each")
	p.facts(facts)
}

func (s *Show) someNames(names []string) string {
	const shown = 5
	list := each(names[:min(len(names), shown)], func(name string) string { return fitName(name, s.page.Width/3) })
	if len(names) > shown {
		list = append(list, "…")
	}
	return strings.Join(list, ", ")
}

type summaryJSON struct {
	Types              int `json:"types"`
	Differing          int `json:"differing"`
	DifferingUncertain int `json:"differing_uncertain"`
	Same               int `json:"same"`
	SameUncertain      int `json:"same_uncertain"`
	Unpredicted        int `json:"unpredicted"`
}

// AddSummary gives the document a summary.
func (j *JSON) AddSummary(t *compare.Summary) {
	j.summary = &summaryJSON{t.Total(), t.Differing, t.DifferingInDoubt, t.Same, len(t.SameInDoubt), len(t.Unpredicted)}
}
