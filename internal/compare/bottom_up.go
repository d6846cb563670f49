package compare

import (
	"sync"

	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// BottomUp calls visit, on all cores, once for each of some of the program's
// records and of those that they hold. It is done with a record's parts first.
func (a *Auditor) BottomUp(records []*model.Record, visit func(*model.Record)) {
	// A core that needs a part which another core is visiting waits in Do. No record
	// holds itself, so two cores never wait for each other.
	visited := make([]sync.Once, len(a.Program.Records))
	var descend func(*model.Record)
	descend = func(r *model.Record) {
		visited[r.Number].Do(func() {
			for part := range r.Needs() {
				descend(part)
			}
			visit(r)
		})
	}
	parallel.For(len(records), parallel.Neighbours, func(i int) { descend(records[i]) })
}
