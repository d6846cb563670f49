package compare

import (
	"slices"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// Caveats is what a verdict rests on, beside the debug info.
type Caveats struct {
	// Assumptions supply what the debug info leaves out.
	Assumptions []fit.Claim
	// Choices pick one of several equally likely meanings of what it records.
	Choices []fit.Claim
	// Remarks tell what could not be found out.
	Remarks []fit.Remark
	// Suspects are parts whose packing would explain the layout as well as the type's own.
	Suspects []*model.Record
	// Undefined are the parts that make the type incomplete by being only declared.
	Undefined []Undefined
}

// Undefined is a part that is only declared.
type Undefined struct {
	Name string
	// Definitions counts the types of that name. If there are several, the debug
	// info does not say which is meant.
	Definitions int
}

// Caveats gathers those of the type. Few are ever asked for, so they are not kept.
func (t *Type) Caveats() (c Caveats) {
	predicted := t.program == nil
	if predicted || t.Verdict.IsExplained() {
		c.addReading(t.fit)
	}
	if predicted {
		return c // the rest is about the binary, and not about a prediction
	}
	c.Remarks = t.fit.Remarks
	if t.Verdict != fit.Incomplete {
		return c
	}
	for part := range t.Decl.PartTypes() {
		if declared := part.Declared(); declared != nil {
			c.Undefined = append(c.Undefined, Undefined{declared.Name, len(t.program.Named(declared.Name))})
		}
	}
	return c
}

func (c *Caveats) addReading(f *fit.Fit) {
	c.Suspects = f.Suspects
	for _, a := range f.Best.Assumptions {
		switch {
		case a.Kind == fit.Unremarkable || slices.Contains(c.Assumptions, a.Claim):
		case a.Weight == fit.Free:
			c.Choices = append(c.Choices, a.Claim)
		default:
			c.Assumptions = append(c.Assumptions, a.Claim)
		}
	}
}
