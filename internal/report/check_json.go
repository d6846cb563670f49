package report

import (
	"io"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/model"
)

type gapJSON struct {
	Kind     check.GapKind `json:"kind"`
	Count    int           `json:"count"`
	Text     string        `json:"message"`
	Examples []string      `json:"examples"`
	Remedy   string        `json:"remedy"`
}

type coverageJSON struct {
	Types            int         `json:"types"`
	Units            int         `json:"units"`
	UnitsWithSources int         `json:"units_with_sources"`
	SourceFiles      int         `json:"source_files"`
	Preprocessed     int         `json:"units_preprocessed"`
	CodeBytes        model.Bytes `json:"code_bytes"`
	DescribedBytes   model.Bytes `json:"code_bytes_with_debug_info"`
	Gaps             []gapJSON   `json:"gaps"`
}

type heldJSON struct {
	Rule     compare.Rule   `json:"rule"`
	Type     string         `json:"type"`
	Evidence check.Evidence `json:"evidence,omitempty"`
	Text     string         `json:"required"`
}

func (c *Check) coverageJSON() coverageJSON {
	out := coverageJSON{
		Types: c.Coverage.Types, Units: c.Coverage.Units, UnitsWithSources: c.Coverage.UnitsWithSources, SourceFiles: c.Coverage.SourceFiles,
		Preprocessed: c.Coverage.PreprocessedUnits, CodeBytes: c.Coverage.CodeBytes, DescribedBytes: c.Coverage.DescribedBytes, Gaps: []gapJSON{},
	}
	for _, gap := range c.Coverage.Gaps {
		what, remedy := gapWords(gap)
		out.Gaps = append(out.Gaps, gapJSON{gap.Kind, gap.Count, what, gap.Examples, remedy})
	}
	return out
}

// JSON writes the findings, the coverage, and what the policy got.
func (c *Check) JSON(w io.Writer) error {
	doc := newDocument(w)
	addList(doc, "files", filesJSON(c.Programs))
	addList(doc, "findings", findingsJSON(c.Findings, CheckMessage))
	addValue(doc, "coverage", c.coverageJSON())
	addValue(doc, "partial", c.Partial)
	addValue(doc, "ignored", c.Ignored)
	doc.open("policy")
	for _, held := range c.Held {
		addElement(doc, heldJSON{held.Rule(), held.Type, held.Evidence, requirementText(held.Requirement)})
	}
	doc.shut()
	return doc.close()
}

type victimJSON struct {
	Type     string `json:"type"`
	Location string `json:"location"`
	Message  string `json:"message"`
}

func victimsJSON(f compare.Finding) []victimJSON {
	return each(check.VictimsOf(f.Problem), func(v check.Victim) victimJSON { return victimJSON{v.Type, v.Site.String(), VictimText(v)} })
}
