package check

import (
	"cmp"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

// maxSpellingHints bounds the searches for a similar name, each of which reads all own names.
const maxSpellingHints = 10

// selector finds the types that the entries of a policy name.
type selector struct {
	defined, undefined map[*compare.Auditor]*compare.Index
	spellingHints      int
}

func newSelector(auditors []*compare.Auditor) *selector {
	s := &selector{defined: map[*compare.Auditor]*compare.Index{}, undefined: map[*compare.Auditor]*compare.Index{}}
	for _, a := range auditors {
		s.defined[a] = compare.NewIndex(a.Program.Records)
	}
	return s
}

// subjects returns the types of one program that a rule selects.
func (s *selector) subjects(a *compare.Auditor, rule *TypeRule) (types []*compare.Type) {
	var records []*model.Record
	if rule.Match != "" {
		records = s.defined[a].Named(rule.name)
	} else {
		records = s.defined[a].DeclaredIn(rule.path)
	}
	for _, r := range records {
		isThere := rule.Match == "" || rule.DeclaredIn == "" || rule.path.Matches(r)
		// An anonymous type is held to the rule as a part of its holder.
		if isThere && (!r.Anonymous || r.Name == rule.Match) {
			types = append(types, a.Type(r))
		}
	}
	return types
}

// unmatched looks for the reason that a rule matches nothing.
func (s *selector) unmatched(auditors []*compare.Auditor, rule *TypeRule) Unmatched {
	problem := Unmatched{Match: rule.Match, DeclaredIn: rule.DeclaredIn}
	if rule.Match == "" {
		return problem
	}
	for _, a := range auditors {
		if named := s.defined[a].Named(rule.name); len(named) > 0 && rule.DeclaredIn != "" {
			problem.Elsewhere, problem.Place = named[0].Name, named[0].Site().String()
			return problem
		}
		if declared := s.declaredOnly(a).Named(rule.name); len(declared) > 0 {
			problem.OnlyDeclared = declared[0].Name
			return problem
		}
	}
	s.spellingHints++
	for _, a := range auditors {
		if s.spellingHints <= maxSpellingHints && problem.Near == "" {
			problem.Near = cmp.Or(s.defined[a].Near(rule.name)...)
		}
	}
	return problem
}

func (s *selector) declaredOnly(a *compare.Auditor) *compare.Index {
	if s.undefined[a] == nil {
		var stubs []*model.Record
		for _, declared := range a.Program.Undefined {
			stubs = append(stubs, &model.Record{Name: declared.Name})
		}
		s.undefined[a] = compare.NewIndex(stubs)
	}
	return s.undefined[a]
}
