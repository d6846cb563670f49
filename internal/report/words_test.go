package report

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q; want %q", got, want)
	}
}

// A switch over types cannot be checked by the compiler, so this reads the source.
func TestEveryKindOfDataHasItsWords(t *testing.T) {
	read := func(globs ...string) (text string) {
		for _, glob := range globs {
			files, _ := filepath.Glob(glob)
			for _, file := range files {
				contents, err := os.ReadFile(file)
				if err != nil {
					t.Fatal(err)
				}
				text += string(contents)
			}
		}
		return text
	}
	marker := regexp.MustCompile(`func \((?:\w+ )?(\w+)\) (?:isReason|isDetail|isBreach|Rule)\(\)`)
	words := read("words_*.go")
	for name, folder := range map[string]string{"compare": "../compare", "diff": "../compare/diff", "compat": "../compare/compat", "check": "../compare/check"} {
		kinds := marker.FindAllStringSubmatch(read(folder+"/*.go"), -1)
		if len(kinds) == 0 {
			t.Errorf("%s has no kinds of data", name)
		}
		for _, kind := range kinds {
			isData := kind[1] != "Requirement" // it has a Rule only for the problem that embeds it
			if isData && !regexp.MustCompile(name+`\.`+kind[1]+`[:)]`).MatchString(words) {
				t.Errorf("%s.%s has no words", name, kind[1])
			}
		}
	}
}

func TestEveryAssumptionAndRuleHasItsWords(t *testing.T) {
	for _, kind := range fit.Kinds() {
		words := claimText(fit.Claim{Kind: kind, Subject: "x", Number: 4})
		if (words == "") != (kind == fit.Unremarkable) || strings.Contains(words, "%") {
			t.Errorf("assumption %d reads %q", kind, words)
		}
	}
	if !slices.Equal(slices.Sorted(maps.Keys(ruleDescriptions)), slices.Sorted(slices.Values(check.Rules))) {
		t.Error("the rules that SARIF describes are not those of check")
	}
}

func TestOffsetsInsideAByteAreWrittenWithTheirBit(t *testing.T) {
	expectText(t, detailText(diff.MembersMoved{First: "gain", Last: "gain", Count: 1, Old: 202, New: 208}), "gain moves from 25:2 to 26")
	expectText(t, detailText(diff.MembersMoved{First: "a", Last: "c", Count: 3, Old: 64, New: 53}), "a to c (3 members) move down by 1 byte 3 bits")
}

func TestManyMovedSlotsAreCounted(t *testing.T) {
	moves := make(diff.SlotsMoved, 6)
	lines := Details([]diff.Detail{moves})
	expectText(t, lines[len(lines)-1], "3 more virtual functions change their slot")
	if len(lines) != 4 || len(Details([]diff.Detail{moves[:4]})) != 4 {
		t.Errorf("got %q", lines)
	}
}

func TestAReasonThatTwoAnonymousMembersShareIsSaidOnce(t *testing.T) {
	repacked := func() diff.Reason {
		return diff.Repacked{Old: &diff.Packing{}, New: &diff.Packing{Values: []model.Bytes{1, 2}}}
	}
	expectText(t, strings.Join(Reasons([]diff.Reason{repacked(), repacked()}), "|"), "pack(1) or pack(2) is now in force, in place of the packed attribute")
}

func TestAMemberNamedLikeTheWordingKeepsItsName(t *testing.T) {
	d := compare.Difference{Quantity: compare.Offset, Of: compare.Part{Name: "the size"}}
	expectText(t, differenceLabel(d), "the size")
	expectText(t, differenceLabel(compare.Difference{Quantity: compare.Size}), "size")
}

func TestOnlyACheckPutsTheTypeInAnAuditsMessage(t *testing.T) {
	f := compare.NewFinding(compare.Warning, compare.Misaligned{Kind: compare.MisalignedVPtr, Size: 9, Needs: 8}, &model.Record{Name: "Port"})
	expectText(t, AuditMessage(f), "packing misaligns a vptr in an array: size 9 is no multiple of 8")
	expectText(t, CheckMessage(f), "Port: "+AuditMessage(f))
}

func TestAGapCountsWhatItDoesNotName(t *testing.T) {
	gap := check.Gap{Kind: check.ObjectsWithoutDebugInfo, Count: 5, Examples: []string{"a.o", "b.o"}}
	expectText(t, GapText(gap), "5 objects without debug info (a.o, b.o and 3 more); build with -g")
}

func TestAMemberPathFromAPolicyCannotActOnTheTerminal(t *testing.T) {
	v := check.Violation{Requirement: check.Requirement{Key: check.KeyOffsets, Member: "a\x1b[2J"}, Breach: check.NoSuchMember}
	if words := violationText("s", v); strings.Contains(words, "\x1b") || !strings.Contains(words, `a\x1b[2J`) {
		t.Errorf("got %q", words)
	}
}
