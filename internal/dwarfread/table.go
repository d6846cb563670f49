package dwarfread

import "sync"

// printTable maps fingerprints, which are never zero and already well mixed, to
// values. It is looked up once for every record of every unit, where the second
// hash and the extra cache miss of a Go map take a tenth of the scan.
type printTable[V any] struct {
	slots []printSlot[V]
	count int
}

type printSlot[V any] struct {
	key   uint64
	value V
}

func (t *printTable[V]) slot(key uint64) *printSlot[V] {
	mask := uint64(len(t.slots) - 1)
	i := key >> 8 & mask
	for t.slots[i].key != key && t.slots[i].key != 0 {
		i = (i + 1) & mask
	}
	return &t.slots[i]
}

// get returns the zero value for a key that is absent.
func (t *printTable[V]) get(key uint64) (value V) {
	if t.count > 0 {
		value = t.slot(key).value
	}
	return value
}

func (t *printTable[V]) set(key uint64, value V) {
	if 4*t.count >= 3*len(t.slots) {
		old := t.slots
		t.slots = make([]printSlot[V], max(2*len(old), 64))
		for _, s := range old {
			if s.key != 0 {
				*t.slot(s.key) = s
			}
		}
	}
	s := t.slot(key)
	if s.key == 0 {
		t.count++
	}
	s.key, s.value = key, value
}

// sharedTable is a printTable for all workers.
type sharedTable[V comparable] struct {
	sync.Mutex
	table printTable[V]
}

func (t *sharedTable[V]) get(key uint64) V {
	t.Lock()
	defer t.Unlock()
	return t.table.get(key)
}

// share stores a value unless another worker has been first, and returns the one to use.
func (t *sharedTable[V]) share(key uint64, value V) V {
	t.Lock()
	defer t.Unlock()
	var none V
	if known := t.table.get(key); known != none {
		return known
	}
	t.table.set(key, value)
	return value
}
