package model

// Static is an object that lives as long as the program: a global, a static member, or
// a static in a file or function. Where an [Entity] says what the source declares, a
// Static takes memory. Only those that lead to a record are read; see [Type.FinalRecord].
type Static struct {
	Name string // qualified
	Type *Type
	Unit *Unit // that defines it
	// Section is where the linker put it, if that is known.
	Section string
	// Address tells the statics of one input apart. Unless Linked is set it is only a
	// number that the reader chose. Those that are ThreadLocal have addresses of their own.
	Address     uint64
	Linked      bool
	External    bool
	ThreadLocal bool
}

// FinalRecord returns the record type that t holds or points to, through any arrays and
// pointers, or nil.
func (t *Type) FinalRecord() *Type {
	for {
		t, _ = t.Element()
		switch t.Kind {
		case KindRecord:
			return t
		case KindPointer, KindReference, KindRValueReference:
			t = t.Elem
		default:
			return nil
		}
	}
}
