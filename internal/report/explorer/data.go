package explorer

import (
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// data is all that the page shows. assets/data.js reads it.
type data struct {
	Command string `json:"command"`
	Subject string `json:"subject"`
	// Headline is the result in a sentence. Tone is "good", "bad" or empty.
	Headline string     `json:"headline"`
	Tone     string     `json:"tone"`
	Facts    []fact     `json:"facts"`
	Findings []finding  `json:"findings"`
	Listings []*listing `json:"listings,omitempty"`
	// Groups are the headings of the findings, in order. The first is shown even if there are none.
	Groups []string `json:"groups"`
	// Tags are the verdicts or kinds of change that types may have, in order. The list
	// does not show the usual one.
	Tags     []string `json:"tags"`
	UsualTag string   `json:"usualTag"`
	// Badges are what types may have beside a tag, the gravest first.
	Badges []string `json:"badges"`
	// Columns are the titles of each type's Amounts.
	Columns   []string    `json:"columns"`
	System    bool        `json:"system"` // list system types from the start
	CacheLine model.Bytes `json:"cacheLine"`
	Types     []*entry    `json:"types"`
	Kinds     []string    `json:"kinds"`
	Marks     []string    `json:"marks"`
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
	Group    string   `json:"group"`
	Tag      string   `json:"tag"` // a severity, or a kind of change
	Rule     string   `json:"rule"`
	Subject  link     `json:"subject"`
	View     string   `json:"view,omitempty"` // the key of the view that shows it, in the entries that have one
	Location string   `json:"location"`
	Lines    []string `json:"lines"`
	Victims  []victim `json:"victims,omitempty"`
	// Path leads from an export to the subject.
	Path []link `json:"path,omitempty"`
}

// victim is a type that a leak packs. Its phrase goes on from its name.
type victim struct {
	Subject  link   `json:"subject"`
	Phrase   string `json:"phrase"`
	Location string `json:"location"`
}

// link is a name, which may lead to an entry.
type link struct {
	Label text    `json:"label"`
	To    entryID `json:"to"`
}

// entry is one type.
type entry struct {
	Name text `json:"name"`
	// Label tells it from others of its name, as "[list.c]".
	Label   text         `json:"label,omitempty"`
	Keyword text         `json:"keyword"`
	Tag     text         `json:"tag"`
	Badges  []string     `json:"badges,omitempty"`
	Amounts []model.Bits `json:"amounts"`
	// A search looks in the File and the Aliases, which have a line each, too.
	File    text `json:"file"`
	Aliases text `json:"aliases"`
	System  bool `json:"system,omitempty"`
	// Unlisted is set for a type that is only there to be linked to.
	Unlisted bool   `json:"unlisted,omitempty"`
	Facts    []fact `json:"facts"`
	// Findings are indexes into data.Findings.
	Findings []int `json:"findings,omitempty"`
	// Related are the types whose change causes this one's, or follows from it.
	Related []entryID `json:"related,omitempty"`
	// Views are what a switch chooses between, the default first.
	Views []view `json:"views,omitempty"`
}

func (e *entry) addBadge(badge string) {
	e.Badges = lists.AppendOnce(e.Badges, badge)
}

// view is one layout or listing, or two side by side.
type view struct {
	Key         string     `json:"key,omitempty"` // its name in a URL
	Title       text       `json:"title"`
	Drawings    []drawing  `json:"drawings,omitempty"`
	Listings    []*listing `json:"listings,omitempty"`
	Declaration string     `json:"declaration,omitempty"`
}

type drawing struct {
	Title text        `json:"title"`
	Size  model.Bytes `json:"size"`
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
	rowMark // an index into data.Marks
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
		t.indexes[s] = index
		t.list = append(t.list, s)
	}
	return index
}
