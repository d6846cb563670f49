package model

// PerRecord keeps a value for each record, as a map would. Those of one list,
// such as a program's records, are found by their Number, which is several times
// as fast; and their values may be set from different goroutines.
type PerRecord[T any] struct {
	listed []*Record
	values []T
	others map[*Record]T
}

// NewPerRecord returns an empty table. The list may be nil.
func NewPerRecord[T any](listed []*Record) PerRecord[T] {
	return PerRecord[T]{listed: listed, values: make([]T, len(listed)), others: map[*Record]T{}}
}

// IsListed reports whether r lies at its Number in a list.
func (r *Record) IsListed(list []*Record) bool {
	return r != nil && int(r.Number) < len(list) && list[r.Number] == r
}

// Get returns the value for r, or the zero value.
func (p *PerRecord[T]) Get(r *Record) T {
	if r.IsListed(p.listed) {
		return p.values[r.Number]
	}
	return p.others[r]
}

// Set stores the value for r.
func (p *PerRecord[T]) Set(r *Record, value T) {
	if r.IsListed(p.listed) {
		p.values[r.Number] = value
	} else {
		p.others[r] = value
	}
}

// NumberRecords gives each record its place in a list as its Number.
func NumberRecords(list []*Record) {
	for i, r := range list {
		r.Number = uint32(i)
	}
}
