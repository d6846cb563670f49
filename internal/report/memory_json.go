package report

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

type tallyJSON struct {
	Size    model.Bytes `json:"size"`
	Padding model.Bits  `json:"padding_bits"`
	Saving  model.Bytes `json:"reorder_saving"`
}

type sectionJSON struct {
	Name string `json:"name"`
	tallyJSON
}

type memoryJSON struct {
	ABI       string        `json:"abi"`
	Variables int           `json:"variables"`
	Static    tallyJSON     `json:"static"`
	Sections  []sectionJSON `json:"sections"`
	Counted   tallyJSON     `json:"counted,omitzero"`
}

type variableJSON struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Section string `json:"section,omitempty"`
}

func memoryToJSON(m *compare.Memory) memoryJSON {
	sections := each(m.Sections, func(s *compare.Section) sectionJSON { return sectionJSON{s.Name, tallyJSON(s.Tally)} })
	return memoryJSON{m.Program.Target.Name, m.Variables, tallyJSON(m.Static), orEmpty(sections), tallyJSON(m.Counted)}
}

func variableToJSON(s *model.Static) variableJSON {
	return variableJSON{s.Name, s.Type.String(), s.Section}
}
