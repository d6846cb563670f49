package counts_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/compare/counts"
)

func TestATableReadsTheSameHoweverItIsSaved(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split("type\tcount\r\npair<a, b>\t1200000\r\n", ""), "\x00") + "\x00"
	for name, text := range map[string]string{
		"plain":         "type,count\n\"pair<a, b>\",1200000",
		"Excel":         "\ufeffType,Count\r\n\"pair<a, b>\",\"1,200,000\"\r\n,\r\n",
		"German":        "sep=;\ntype;count\npair<a, b>;1.200.000,00\n",
		"French":        "type;count\npair<a, b>;1\u202f200\u202f000\n",
		"Unicode text":  utf16,
		"exponent":      "type;count\npair<a, b>;1,2E+06\n",
		"more about it": "Heap, at noon\n\nbytes, count , type,\n96, 1200000.0, \"pair<a, b>\",\n",
		"an old Mac's":  "type,count\r\"pair<a, b>\",1200000\r",
	} {
		rows, err := counts.Parse([]byte(text))
		if err != nil || len(rows) != 1 || rows[0].Type != "pair<a, b>" || rows[0].Count != 1200000 {
			t.Errorf("%s: got %v, %v", name, rows, err)
		}
	}
}

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "line 1: the header is missing",
		"name,n\na,1":                     "line 1: the header is missing",
		"type,count\n":                    "line 1: no counts follow",
		"type,count\na,1\n\nb,many":       `line 4: "many" is no count`,
		"title\r\ntype,count\r\na,-1\r\n": `line 3: "-1" is no count`,
		"type,count\na,1.5":               `line 2: "1.5" is no count`,
		"type,count\na,1.000":             `line 2: "1.000" may be a fraction or thousands`,
		"type;count\na;1,000":             `line 2: "1,000" may be a fraction or thousands`,
		"type,count\na,\"1,000.000,000\"": `line 2: "1,000.000,000" is no count`,
		"type,count\na,1,000":             "line 2: it has 3 cells, and the header 2",
		"type,count\na":                   `line 2: the count of "a" is missing`,
		"type,count\n,5":                  "line 2: the type is missing",
		"type,count\na,1e99":              "line 2: the count 1e99 is over the limit",
		"type,count\n\"a,1\nb,2":          "line 2: extraneous or missing",
	} {
		if _, err := counts.Parse([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("type,count\na,\"1,000\"\n")
	f.Add("\ufeffcount;type\r\n1e3;b\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		rows, _ := counts.Parse([]byte(text))
		if slices.ContainsFunc(rows, func(r counts.Row) bool { return r.Count < 0 || r.Type == "" || r.Line < 2 }) {
			t.Errorf("got %v", rows)
		}
	})
}
