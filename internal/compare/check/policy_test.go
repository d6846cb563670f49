package check_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/report"
)

func summary(result *check.Result) string {
	var list []string
	for _, f := range result.Findings {
		list = append(list, fmt.Sprintf("%v %s %s", f.Severity, f.Rule, f.Type))
	}
	return strings.Join(list, "; ")
}

func messages(result *check.Result) (text string) {
	for _, f := range result.Findings {
		text += report.CheckMessage(f) + "\n"
	}
	return text
}

func mustParse(t *testing.T, text string) *check.Policy {
	t.Helper()
	policy, err := check.ParsePolicy("p.toml", text)
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func TestAFaultInAPolicyIsNamedWithItsLine(t *testing.T) {
	const rule = "[[type]]\nmatch = 'A'\n"
	const ignore = "[[ignore]]\nrule = 'pack-leak'\ntype = 'A'\nreason = 'known'\n"
	for _, c := range []struct{ text, want string }{
		{rule + "no-padding = true", `p.toml:3: unknown key "no-padding"; did you mean "no_padding"?`},
		{rule + "Size = 1", `p.toml:3: unknown key "Size"; did you mean "size"?`},
		{ignore + rule + "reason = 'x'", `p.toml:7: unknown key "reason"; here it must be bit_offsets, bit_widths,`},
		{rule + "size = 1 # not sise = 1\nsise = 1", `p.toml:4: unknown key "sise"`},
		{rule + "size = 1\n[type.offset]\na = 0", `p.toml:4: unknown key "offset"; did you mean "offsets"?`},
		{"\ufeff[[types]]\r\nmatch = 'A'\r\n", `p.toml:1: unknown key "types"; did you mean "type"?`},
		{"\xff\xfe\n\x00[\x00t\x00y\x00p\x00e\x00]\x00", "p.toml:2: type must be written as [[type]]"}, // UTF-16, as PowerShell saves it
		{"[type]\nmatch = 'A'", "p.toml:1: type must be written as [[type]]"},
		{rule + "size = '6'\n" + rule + "size = 6", "p.toml:3: size must be a whole number, without quotes"},
		{rule + "size = 6.0", "p.toml:3: size must be a whole number"},
		{rule + "size = -1", "p.toml:1: size, max_size or max_padding is negative"},
		{rule + "same_on = 'arm-none'", "p.toml:3: same_on must be a list"},
		{rule + "same_on = ['vax']", `p.toml:1: same_on: unknown ABI "vax"`},
		{rule + "size = 6\noffsets = [0, 2]", "p.toml:4: offsets must be a table"},
		{rule + "size = 6\noffsets = 3", "p.toml:4: offsets must be a table"},
		{rule + "offsets = { a = -1 }", "p.toml:3: offsets must be"},
		{rule + "offsets = { a = 0x2000000000000000 }", "p.toml:3: offsets must be"}, // zero, if made into bits
		{rule + "offsets = { a.b = 1, 'a.b' = 2 }", "p.toml:3: offsets must be"},
		{rule + "pack = 3", "p.toml:1: pack must be 1, 2, 4, 8 or 16"},
		{rule + "size = 1\n" + rule + "no_padding = false", "p.toml:4: the [[type]] requires nothing"},
		{"[[type]]\nsize = 1", "p.toml:1: a [[type]] needs match or declared_in"},
		{rule + "size = ", "p.toml:3: "},
		{strings.Replace(ignore, "pack-leak", "packleak", 1), `p.toml:1: unknown rule "packleak"; did you mean "pack-leak"?`},
		{strings.Replace(ignore, "known", " ", 1), "p.toml:1: an [[ignore]] needs a rule, a type and a reason"},
		{"# nothing yet\n", "p.toml: it has no [[type]] and no [[ignore]]"},
	} {
		if _, err := check.ParsePolicy("p.toml", c.text); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q: got %v; want %s", c.text, err, c.want)
		}
	}
}

// The values follow from fixtures/demo and the System V ABI for x86-64.
func TestEachRequirementHoldsOrFails(t *testing.T) {
	auditors := auditorsOf(t, oracle.Fixture("bin/demo"))
	for _, c := range []struct{ match, holds, fails, message string }{
		{"Header", "pack = 2", "pack = 1", "is packed, and fits pack 2"},
		{"Peer", "pack = 4", "pack = 2", "is natural, and fits pack 4, 8 or 16"},
		{"Peer", "size = 8", "size = 6", "is 8 bytes"},
		{"Peer", "max_size = 8", "max_size = 7", "is 8 bytes"},
		{"Peer", "max_padding = 2", "max_padding = 1", "has 2 bytes of padding"},
		// Four Sessions with 20 bytes each, 2 more in each Peer, and 4 at the end.
		{"Server", "max_padding = 4", "no_padding = true", "has 92 bytes of padding"},
		{"Port", "offsets = { mode = 8, queued = 24, id = 40 }", "no_vptr = true", "has a vptr at 0"},
		{"Session", "no_vptr = true", "offsets = { opne = 0 }", `has no member "opne"`},
		{"Session", "offsets = { peer.port = 20, 'peer.address' = 16 }", "offsets = { peer.port = 4 }", "has peer.port at 20"},
		{"Server", "offsets = { 'sessions[3].peer.port' = 188 }", "offsets = { 'sessions[4].open' = 224 }", "has no member"},
		{"Server", "offsets = { 'sessions[1]' = 56 }", "offsets = { 'sessions.open' = 0 }", "has no member"},
		{"Sample", "bit_offsets = { flags = 192, gain = 202 }", "offsets = { gain = 25 }", "has gain at bit 202"},
		{"Sample", "same_on = ['aarch64-linux']", "same_on = ['x86_64-linux', 'i386-linux']", "32 bytes on x86_64-linux and 20 bytes on i386-linux"},
		{"Sample", "same_on = ['powerpc64le-linux']", "same_on = ['powerpc64-linux']", "has bit-fields, whose order differs"},
		{"Status", "size = 4", "same_on = ['x86_64-linux', 'arm-none']", "is uncertain on arm-none"},
	} {
		run := func(requirement string) *check.Result {
			return check.Run(auditors, check.Options{Policy: mustParse(t, "[[type]]\nmatch = '"+c.match+"'\n"+requirement)})
		}
		if result := run(c.holds); len(result.Findings) > 0 || len(result.Held) == 0 {
			t.Errorf("%s, %s: %v", c.match, c.holds, result.Findings)
		}
		if result := run(c.fails); !result.Failed() || !strings.Contains(messages(result), c.message) {
			t.Errorf("%s, %s: got %q; want %q", c.match, c.fails, messages(result), c.message)
		}
	}
}

func TestPackingIsProvenOnlyIfNothingElseFits(t *testing.T) {
	policy := mustParse(t, "[[type]]\nmatch = 'Header'\npack = 2\n[[type]]\nmatch = 'Peer'\npack = 4")
	held := check.Run(auditorsOf(t, oracle.Fixture("bin/demo")), check.Options{Policy: policy}).Held
	if len(held) != 2 || held[0].Evidence != check.Proven || held[1].Evidence != check.Consistent {
		t.Error(held)
	}
}

func TestSameOnPrefersWhatABinaryShows(t *testing.T) {
	// Status cannot be predicted for certain, as it has an unnamed bit-field.
	policy := mustParse(t, "[[type]]\nmatch = 'S[ta][am]*'\nsame_on = ['x86_64-linux', 'x86_64-msvc']")
	result := check.Run(auditorsOf(t, oracle.Fixture("bin/demo"), oracle.Fixture("bin/demo-msvc.dll")), check.Options{Policy: policy})
	if summary(result) != "error policy-same-on net::Sample" || len(result.Held) != 1 || result.Held[0].Type != "Status" {
		t.Error(result.Findings, result.Held)
	}
}

func TestARuleThatMatchesNothingFailsAndSaysWhy(t *testing.T) {
	auditors := auditorsOf(t, oracle.Fixture("bin/demo"))
	for selector, want := range map[string]string{
		"match = 'Haeder'":                         "did you mean net::Header?",
		"match = 'Header'\ndeclared_in = 'wire.h'": `in "wire.h"; net::Header is declared at net.h:12`,
		"declared_in = 'wire.h'":                   "none is declared under that path",
	} {
		result := check.Run(auditors, check.Options{Policy: mustParse(t, "[[type]]\nsize = 6\n"+selector)})
		if !result.Failed() || !strings.Contains(messages(result), want) {
			t.Errorf("%s: %v", selector, result.Findings)
		}
	}
}

func TestIgnoresMayOverlapAndUnusedOnesAreReported(t *testing.T) {
	text := "[[type]]\nmatch = '*'\nno_vptr = true\n"
	for _, entry := range [][2]string{{"policy-vptr", "*er"}, {"policy-vptr", "Reader"}, {"policy-vptr", "Port"}, {"pack-leak", "Device"}, {"coverage-gap", "no-sources"}} {
		text += fmt.Sprintf("[[ignore]]\nrule = %q\ntype = %q\nreason = 'known'\n", entry[0], entry[1])
	}
	for _, strict := range []bool{false, true} {
		result := check.Run(auditorsOf(t, oracle.Fixture("bin/demo")), check.Options{Policy: mustParse(t, text), Strict: strict})
		if got := summary(result); got != "error policy-vptr Device; warning unused-ignore Device" {
			t.Errorf("strict %v: %s", strict, got)
		}
	}
}

func TestADraftHoldsForItsOwnBinaries(t *testing.T) {
	auditors := auditorsOf(t, oracle.Fixture("bin/textbook-x86_64-linux.o"), oracle.Fixture("bin/textbook-i386-mingw.o"))
	var text bytes.Buffer
	if err := check.NewDraft(auditors, check.Options{}).Write(&text); err != nil {
		t.Fatal(err)
	}
	if result := check.Run(auditors, check.Options{Policy: mustParse(t, text.String())}); result.Failed() || len(result.Held) == 0 {
		t.Error(result.Findings)
	}
}
