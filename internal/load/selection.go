package load

import "github.com/structlens/structlens/model"

// selection holds the positions of some units by input. Nil stands for all.
type selection map[string]map[int64]bool

func selectUnits(units []*model.Unit) selection {
	if units == nil {
		return nil
	}
	s := selection{}
	for _, u := range units {
		if s[u.Input] == nil {
			s[u.Input] = map[int64]bool{}
		}
		s[u.Input][u.Position] = true
	}
	return s
}

func (s selection) lacksInput(name string) bool { return s != nil && s[name] == nil }

func (s selection) lacksUnit(u *model.Unit) bool { return s != nil && !s[u.Input][u.Position] }
