package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/load"
)

// Session is derived by hand from fixtures/demo and the System V ABI for x86-64: it
// has 20 bytes of padding in 56.
func TestJSONAndCSVGiveTheSameFiguresForAType(t *testing.T) {
	result, err := load.Paths(t.Context(), []string{oracle.Fixture("bin/demo")}, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	filter := &compare.Filter{Names: []*compare.Pattern{compare.ParsePattern("Session")}}
	audit := Audit{Inputs: Inputs{Programs: result.Programs}, Types: compare.NewAuditor(result.Programs[0]).Types(filter)}
	var asJSON, asCSV bytes.Buffer
	if err := errors.Join(audit.JSON(&asJSON), audit.CSV(&asCSV)); err != nil {
		t.Fatal(err)
	}
	var document struct{ Types []typeJSON }
	if err := json.Unmarshal(asJSON.Bytes(), &document); err != nil {
		t.Fatal(err)
	}
	if len(document.Types) != 1 || document.Types[0].Size != 56 || document.Types[0].Padding != 160 {
		t.Errorf("got %s", &asJSON)
	}
	if !strings.Contains(asCSV.String(), ",x86_64-linux,56,160,") {
		t.Errorf("got %s", &asCSV)
	}
}

func TestALongNameLosesItsInnermostArgumentsFirst(t *testing.T) {
	const name = "map<string, vector<pair<int, int>>>"
	expectText(t, fitName(name, 0), name)
	expectText(t, fitName(name, 30), "map<string, vector<pair<…>>>")
	expectText(t, fitName(name, 10), "map<…>")
}

func TestANameIsInertInASpreadsheetAShellAndMarkdown(t *testing.T) {
	expectText(t, inertCell(" =SUM(A1)"), "' =SUM(A1)")
	expectText(t, ShellQuote("it's<int>"), `'it'\''s<int>'`)
	expectText(t, markdownEscaper.Replace("[a](b)|<i>"), `\[a\](b)\|&lt;i&gt;`)
}
