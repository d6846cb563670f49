package explorer

import "github.com/structlens/structlens/model"

// data is all that the page shows. assets/data.js reads it.
type data struct {
	Command string `json:"command"`
	Subject string `json:"subject"`
	// Headline is the result in a sentence. Tone is "good", "bad" or empty.
	Headline string    `json:"headline"`
	Tone     string    `json:"tone"`
	Facts    []fact    `json:"facts"`
	Findings []finding `json:"findings"`
	// Tags are the verdicts or kinds of change that types may have, in order.
	Tags []string `json:"tags"`
	// Columns are the titles of each type's Amounts.
	Columns   []string    `json:"columns"`
	System    bool        `json:"system"` // list system types from the start
	CacheLine model.Bytes `json:"cacheLine"`
	Types     []*entry    `json:"types"`
	Kinds     []string    `json:"kinds"`
	Texts     []string    `json:"texts"`
}

// text is an index into data.Texts. The same names recur in thousands of rows.
type text int64

// entryID is an index into data.Types, or noEntry.
type entryID int64

const noEntry entryID = -1

// fact is a label and a phrase.
type fact [2]text

type finding struct {
	Tag      string   `json:"tag"` // a severity, or a kind of change
	Rule     string   `json:"rule"`
	Type     text     `json:"type"`
	Link     entryID  `json:"link"`
	Location string   `json:"location"`
	Lines    []string `json:"lines"`
}

// entry is one type.
type entry struct {
	Name    text         `json:"name"`
	Keyword text         `json:"keyword"`
	Tag     text         `json:"tag"`
	Amounts []model.Bits `json:"amounts"`
	// Keywords are what a search looks in, beside the name.
	Keywords text `json:"keywords"`
	System   bool `json:"system,omitempty"`
	// Unlisted is set for a type that is only there to be linked to.
	Unlisted bool   `json:"unlisted,omitempty"`
	Facts    []fact `json:"facts"`
	// Findings are indexes into data.Findings.
	Findings []int `json:"findings,omitempty"`
	// Related are the types whose change causes this one's, or follows from it.
	Related []entryID `json:"related,omitempty"`
	// Drawings has the layout, and any other that belongs beside it.
	Drawings    []drawing `json:"drawings,omitempty"`
	Declaration string    `json:"declaration,omitempty"`
}

type drawing struct {
	Title text        `json:"title"`
	Size  model.Bytes `json:"size"`
	Mark  text        `json:"mark,omitempty"` // what it means for a row to be marked
	Rows  []row       `json:"rows"`
}

// row is a model.Row, as a tuple to keep the file small.
type row [rowLength]int64

// The places in a row.
const (
	rowKind  = iota // an index into data.Kinds
	rowDepth        // in the tree of bases and anonymous members
	rowOffset
	rowSize
	rowName
	rowType
	rowNotes
	rowLink
	rowMarked
	rowLength
)

// textTable gives each distinct string one index. Zero is the empty string.
type textTable struct {
	list    []string
	indexes map[string]text
}

func newTextTable() *textTable {
	return &textTable{list: []string{""}, indexes: map[string]text{}}
}

func (t *textTable) add(s string) text {
	if s == "" {
		return 0
	}
	index, known := t.indexes[s]
	if !known {
		index = text(len(t.list))
		t.list, t.indexes[s] = append(t.list, s), index
	}
	return index
}
