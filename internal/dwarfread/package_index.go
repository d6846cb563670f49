package dwarfread

import "errors"

// contribution is where a unit of a .dwp file finds its share of each table.
type contribution struct {
	abbrev, line, strOffsets uint64
}

// The columns of a package index that have the same number in GNU's version 2
// and in DWARF 5 (section 7.3.5.3).
const (
	columnInfo       = 1
	columnTypes      = 2
	columnAbbrev     = 3
	columnLine       = 4
	columnStrOffsets = 6
)

func (s *source) readPackageIndexes() error {
	s.contributions = map[unitKey]contribution{}
	for _, section := range []Section{s.CUIndex, s.TUIndex} {
		data, err := section.Bytes()
		if err != nil {
			return err
		}
		if len(data) > 0 && !s.readPackageIndex(cursor{data: data, bigEndian: s.BigEndian}) {
			return errors.New("the package's unit index is cut short")
		}
	}
	return nil
}

func (s *source) readPackageIndex(c cursor) (ok bool) {
	c.skip(4) // version
	columns, rows, slots := c.uint(4), c.uint(4), c.uint(4)
	c.skip(slots * 12) // the hash table: units are found by offset
	heading := c
	c.skip(columns * 4)
	for ; rows > 0 && columns > 0 && !c.bad; rows-- {
		var key unitKey
		var share contribution
		for kinds, left := heading, columns; left > 0 && !c.bad; left-- {
			switch offset := c.uint(4); kinds.uint(4) {
			case columnInfo:
				key = unitKey{infoSection, int64(offset)}
			case columnTypes:
				key = unitKey{typesSection, int64(offset)}
			case columnAbbrev:
				share.abbrev = offset
			case columnLine:
				share.line = offset
			case columnStrOffsets:
				share.strOffsets = offset
			}
		}
		s.contributions[key] = share
	}
	return !c.bad
}
