package check

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

// VictimsOf returns the types that a finding lists under it.
func VictimsOf(problem compare.Problem) []Victim {
	switch p := problem.(type) {
	case Leak:
		return p.Victims
	case PackedByFlag:
		return p.Victims
	default:
		return nil
	}
}

// leakCause is the one thing to mend: a line, or a flag.
type leakCause struct {
	path, flag string
	line       int
}

// foldLeaks makes one finding of all that have one cause. It takes in the conflicts
// and misalignments of the victims, which go away with the leak.
func (c *checker) foldLeaks() {
	groups := map[leakCause][]compare.Finding{}
	var causes []leakCause
	var others []compare.Finding
	for _, f := range c.Findings {
		if VictimsOf(f.Problem) == nil {
			others = append(others, f)
			continue
		}
		cause := leakCause{path: f.Site.Path(), line: f.Site.Line}
		if p, ok := f.Problem.(PackedByFlag); ok {
			cause = leakCause{flag: p.Flag}
		}
		if groups[cause] == nil {
			causes = append(causes, cause)
		}
		groups[cause] = append(groups[cause], f)
	}
	c.Findings = nil
	convicted := map[*model.Record]*Victim{}
	for _, cause := range causes {
		c.Findings = append(c.Findings, joinVictims(groups[cause], convicted))
	}
	for _, f := range others {
		if !followsFromLeak(&f, convicted) {
			c.Findings = append(c.Findings, f)
		}
	}
}

// joinVictims puts the surest victims first, and the project's own before the system's.
// If the result is an error, it enters them as convicted.
func joinVictims(group []compare.Finding, convicted map[*model.Record]*Victim) compare.Finding {
	rank := func(f compare.Finding) (rank int) {
		victim := VictimsOf(f.Problem)[0]
		if victim.System {
			rank += 2
		}
		if victim.Unit != "" {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(group, func(a, b compare.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(rank(a), rank(b)))
	})
	joined := group[0]
	joined.Records = nil
	victims := make([]Victim, 0, len(group)) // never regrown, as convicted points into it
	index := map[[2]string]int{}
	for _, f := range group {
		victim := VictimsOf(f.Problem)[0]
		key := [2]string{victim.Type, victim.Place}
		if _, known := index[key]; !known {
			index[key] = len(victims)
			victims = append(victims, victim)
			joined.Related = append(joined.Related, victim.Site)
		}
		joined.Records = append(joined.Records, f.Records...)
		for _, r := range f.Records {
			if joined.Severity == compare.Error {
				convicted[r] = &victims[index[key]]
			}
		}
	}
	switch p := joined.Problem.(type) {
	case Leak:
		p.Victims = victims
		joined.Problem = p
	case PackedByFlag:
		p.Victims = victims
		joined.Problem = p
	}
	return joined
}

// followsFromLeak reports whether a finding is about the packing of a convicted leak's
// victim. It leaves a conflict with that victim.
func followsFromLeak(f *compare.Finding, convicted map[*model.Record]*Victim) bool {
	i := slices.IndexFunc(f.Records, func(r *model.Record) bool { return convicted[r] != nil })
	if i < 0 {
		return false
	}
	switch p := f.Problem.(type) {
	case Conflict:
		if f.Rule == PackMismatch {
			victim := convicted[f.Records[i]]
			victim.Conflict, victim.Rivals = &p, f.Records
		}
		return f.Rule == PackMismatch
	case compare.Misaligned:
		return true
	default:
		return false
	}
}
