package report

import (
	"github.com/structlens/structlens/model"
)

// Uncompiled is an ABI for which a source could not be compiled, so that the rules
// predict its layouts.
type Uncompiled struct {
	ABI *model.Target
	Why string
}

// Compilations words the command that compiled each source among the inputs.
func Compilations(programs ...*model.Program) (lines []string) {
	for _, program := range programs {
		for _, source := range program.Sources {
			lines = append(lines, "Compiled for "+program.Target.Name+": "+source.Command)
		}
	}
	return lines
}

func (p *page) compilations(programs ...*model.Program) {
	for _, line := range Compilations(programs...) {
		p.line(line)
	}
}

// Introduce says how a source was compiled, and for which ABIs it was not.
func (s *Show) Introduce(programs []*model.Program, uncompiled []Uncompiled) {
	s.page.compilations(programs...)
	for _, u := range uncompiled {
		s.page.paragraph("", "Not compiled for "+u.ABI.Name+", so the rules lay it out, and #ifdef and sizeof are those of "+programs[0].Target.Name+": "+u.Why)
	}
	s.begun = len(Compilations(programs...)) > 0
}

type uncompiledJSON struct {
	ABI    string `json:"abi"`
	Reason string `json:"reason"`
}

// NoteUncompiled has the document list the ABIs for which a source was not compiled.
func (j *JSON) NoteUncompiled(uncompiled []Uncompiled) {
	for _, u := range uncompiled {
		j.uncompiled = append(j.uncompiled, uncompiledJSON{u.ABI.Name, u.Why})
	}
}
