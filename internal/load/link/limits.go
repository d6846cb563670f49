package link

import (
	"fmt"

	"github.com/structlens/structlens/model"
)

// Repeated inheritance can double the parts of an object at every level, so a
// small input can describe more than any machine could list.
const (
	maxFlatParts       = 1 << 20 // of one class
	maxInheritedFields = 1 << 25 // of all classes together
)

// extent is how much a record holds.
type extent struct {
	depth      int // of the records in it
	subobjects int
	fields     int // in it and its bases
}

func (l *linker) checkLimits(c *candidate) {
	for part := range c.Decl.Parts() {
		inner := l.byRecord.Get(part)
		c.depth, inner.held = max(c.depth, inner.depth+1), true
	}
	// A virtual base is there once, however many paths lead to it.
	for _, base := range c.Decl.Bases {
		if inner := l.byRecord.Get(base.Type.Record); inner != nil && !base.Virtual {
			c.subobjects, c.fields = c.subobjects+1+inner.subobjects, c.fields+inner.fields
		}
	}
	inherited := c.fields
	c.fields += len(c.Decl.Members) + len(c.Layout.Pointers)
	l.inherited += inherited
	switch {
	case l.err != nil:
	case max(l.nesting, c.depth) > model.MaxNesting:
		l.err = fmt.Errorf("the types in %s nest deeper than the limit of %d", c.Name, model.MaxNesting)
	case c.subobjects+inherited > maxFlatParts:
		l.err = fmt.Errorf("%s inherits more bases and members than the limit of %d", c.Name, maxFlatParts)
	case l.inherited > maxInheritedFields:
		l.err = fmt.Errorf("its classes inherit more members than the limit of %d in all", maxInheritedFields)
	}
}
