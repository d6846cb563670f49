package compare

import (
	"strings"

	"github.com/structlens/structlens/model"
)

// FindStatics returns the variables that a pattern names in full, or by its last parts.
func (a *Auditor) FindStatics(p *Pattern) (found []*model.Static) {
	for _, s := range a.Program.Statics {
		isNamed := s.Name == p.name || !p.global && strings.HasSuffix(s.Name, "::"+p.name)
		if isNamed && s.Type.FinalRecord().Record != nil {
			found = append(found, s)
		}
	}
	return found
}

// ElementAt finds an offset in the first of some variables that is an array of records and
// reaches so far. Otherwise it leaves the offset as it is, in element zero.
func ElementAt(variables []*model.Static, offset model.Bytes) (element int64, within model.Bytes) {
	for _, s := range variables {
		if r := s.Type.Stored(); r != nil && offset < s.Type.RecordedSize() {
			return int64(offset / r.Layout.Size), offset % r.Layout.Size
		}
	}
	return 0, offset
}
