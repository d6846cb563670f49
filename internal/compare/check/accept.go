package check

import (
	"cmp"
	"errors"
	"strings"

	"github.com/structlens/structlens/internal/compare/diff"
)

// readAcceptances reads the tables that only diff and compat use.
func (r *policyReader) readAcceptances(tables []table) ([]diff.Acceptance, error) {
	acceptances := make([]diff.Acceptance, len(tables))
	for i, site := range r.headings("accept", len(tables)) {
		a := &acceptances[i]
		err := r.readTable(tables[i], map[string]field{"name": into(&a.Name, aString), "reason": into(&a.Reason, aString)}, site)
		if err != nil || strings.TrimSpace(a.Name) == "" || strings.TrimSpace(a.Reason) == "" {
			return nil, cmp.Or(err, errorAt(site, errors.New("an [[accept]] needs a name and a reason")))
		}
	}
	return acceptances, nil
}
