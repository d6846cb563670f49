package diff

import (
	"github.com/structlens/structlens/model"
)

// comparePassing finds a class that is no longer, or is now, trivial for calls. If that
// comes from a part, the part tells it.
func (c *comparison) comparePassing() {
	older, newer := &c.Old.Decl, &c.New.Decl
	if !c.alike || c.layoutsOnly && (older.Special^newer.Special)&model.ProvidedDestructor == 0 || c.own != nil || c.CausedBy != nil || c.unseen != nil {
		return
	}
	if before, after := c.byAddress(c.Old.Record), c.byAddress(c.New.Record); before != after && !c.hasUnknownBytes() {
		c.blame(CausePassing, PassingChanged{ByAddress: after})
	}
}

func isPassedByAddress(r *model.Record) bool {
	return r.Decl.Special&(model.ProvidedDestructor|model.ProvidedCopyOrMove) != 0 || len(r.Layout.Pointers) > 0
}
