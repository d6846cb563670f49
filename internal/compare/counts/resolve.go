package counts

import (
	"fmt"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

// Resolve finds the type of each row in each program, and adds up the rows of one type.
// A name that is unknown or ambiguous is an error, as the ranking would be wrong without it.
func Resolve(rows []Row, auditors []*compare.Auditor) (map[*compare.Auditor]compare.Counts, error) {
	counts := map[*compare.Auditor]compare.Counts{}
	for _, a := range auditors {
		counts[a] = compare.Counts{}
	}
	found := map[string][]*model.Record{}
	for _, row := range rows {
		if found[row.Type] == nil {
			records, err := findInEach(row.Type, auditors)
			if err != nil {
				return nil, &LineError{row.Line, err}
			}
			found[row.Type] = records
		}
		for i, r := range found[row.Type] {
			if r != nil {
				counts[auditors[i]].Add(r, row.Count)
			}
		}
	}
	return counts, nil
}

// findInEach returns, for each auditor, the record with a name or nil.
func findInEach(name string, auditors []*compare.Auditor) ([]*model.Record, error) {
	pattern := compare.ParsePattern(name)
	records := make([]*model.Record, len(auditors))
	isKnown := false
	for i, a := range auditors {
		matches := a.Program.Named(name)
		if len(matches) == 0 {
			matches = a.Find(pattern)
		}
		if len(matches) > 1 {
			return nil, fmt.Errorf("%q names %d types; give one, such as %q or %q", name, len(matches), a.VariantName(matches[0]), a.VariantName(matches[1]))
		}
		if len(matches) == 1 {
			records[i], isKnown = matches[0], true
		}
	}
	if isKnown {
		return records, nil
	}
	advice := "remove the row"
	if near := pattern.Near(auditors[0].Program.Records); near != nil {
		advice = "did you mean " + strings.Join(near, ", ") + "?"
	}
	return nil, fmt.Errorf("no struct, class or union is named %q; %s", name, advice)
}
