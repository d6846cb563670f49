package explorer

// listing is a table of anything but fields, such as enumerators.
type listing struct {
	Title text `json:"title"`
	// Columns are its titles. The first Numbers of them hold figures.
	Columns []text `json:"columns"`
	Numbers int    `json:"numbers"`
	// Cells has a text for each column, row after row.
	Cells []text `json:"cells"`
	Marks []mark `json:"marks,omitempty"` // one for each row, if any
	// Notes say what may be missing.
	Notes []text `json:"notes,omitempty"`
}

func (b *builder) newListing(title string, numbers int, columns ...string) *listing {
	l := &listing{Title: b.texts.add(title), Numbers: numbers}
	for _, column := range columns {
		l.Columns = append(l.Columns, b.texts.add(column))
	}
	return l
}

func (b *builder) addRow(l *listing, cells ...string) {
	b.rowsLeft--
	for _, cell := range cells {
		l.Cells = append(l.Cells, b.texts.add(cell))
	}
}

func (l *listing) view(key string) view {
	return view{Key: key, Title: l.Title, Listings: []*listing{l}}
}
