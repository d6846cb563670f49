package pdbread

import (
	"bytes"

	"github.com/zeebo/xxh3"

	"github.com/structlens/structlens/model"
)

// definitions pairs forward references with the definitions of their key. The two
// lists are by type index, and hold zero for none.
type definitions struct {
	first []typeIndex // the first definition with the record's key
	next  []typeIndex // for a definition, the next one with its key
	// smallest holds, for a first definition whose namesakes differ from it in
	// size, the least of those sizes.
	smallest map[typeIndex]model.Bytes
}

// of returns the first definition of a tagged record, and whether it is the only one.
func (d *definitions) of(i typeIndex) (first typeIndex, only bool) {
	first = d.first[i-firstIndex]
	return first, first != 0 && d.next[first-firstIndex] == 0
}

// after returns the first definition that follows a forward reference, or zero.
func (d *definitions) after(forward typeIndex) typeIndex {
	i := d.first[forward-firstIndex]
	for i != 0 && i < forward {
		i = d.next[i-firstIndex]
	}
	return i
}

func (r *reader) headOf(i typeIndex) (head tagged, ok, damaged bool) {
	kind, c := r.types.record(i)
	head, ok = readTagged(kind, &c)
	return head, ok, c.bad
}

// pairDefinitions goes through the tagged records once, and lists those that
// define a struct, class, union or enum.
func (r *reader) pairDefinitions() {
	count, tagged := len(r.types.starts), 0
	for _, kind := range r.types.kinds {
		if taggedKind(kind) != 0 {
			tagged++
		}
	}
	d := definitions{make([]typeIndex, count), make([]typeIndex, count), map[typeIndex]model.Bytes{}}
	type namesakes struct {
		first, last typeIndex
		least       int64
	}
	// A key usually has a forward reference and a definition.
	groups, byKey := make([]namesakes, 0, tagged/2+1), make(map[uint64]int32, tagged/2)
	var forward []typeIndex
	for i := firstIndex; r.types.holds(i); i++ {
		if taggedKind(r.types.kinds[i-firstIndex]) == 0 {
			continue
		}
		head, _, damaged := r.headOf(i)
		if damaged {
			r.fail(i, "the record is cut short")
			continue
		}
		hash := xxh3.Hash(head.key)
		g, known := byKey[hash]
		if !known {
			g = int32(len(groups))
			groups = append(groups, namesakes{})
			byKey[hash] = g
		}
		d.first[i-firstIndex] = typeIndex(g + 1) // until the group is complete
		if head.isForward() {
			if head.kind != leafEnum {
				forward = append(forward, i)
			}
			continue
		}
		if group := &groups[g]; group.first == 0 {
			*group = namesakes{i, i, head.size}
		} else {
			d.next[group.last-firstIndex], group.last = i, i
			if head.size != group.least {
				group.least = min(group.least, head.size)
				d.smallest[group.first] = model.Bytes(group.least)
			}
		}
		r.defined = append(r.defined, i)
		r.Itanium = r.Itanium || bytes.HasPrefix(head.key, []byte("_ZTS"))
	}
	for i, g := range d.first {
		if g != 0 {
			d.first[i] = groups[g-1].first
		}
	}
	for _, i := range forward {
		if d.first[i-firstIndex] == 0 {
			head, _, _ := r.headOf(i)
			r.Declared = append(r.Declared, model.Declared{Name: head.fullName()})
		}
	}
	r.definitions = d
}
