package check_test

import (
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/prose"
)

const everyKey = `[[type]]
match = "net::*"
declared_in = "demo/*.h"
pack = 2
size = 6
max_size = 64
no_padding = true
max_padding = 1
no_vptr = true
same_on = ["x86_64-linux", "i686-pc-windows-msvc"]
offsets = { tag = 0, "peer.port" = 20 }
bit_offsets = { gain = 202 }
types = { tag = "char", peer.port = "uint16_t" }
widths = { len = 4 }
bit_widths = { gain = 3 }

[[ignore]]
rule = "policy-size"
type = "net::Sample"
reason = "it is not sent yet"
`

func auditorsOf(t testing.TB, paths ...string) (auditors []*compare.Auditor) {
	t.Helper()
	result, err := load.Paths(t.Context(), paths, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, program := range result.Programs {
		auditors = append(auditors, compare.NewAuditor(program))
	}
	return auditors
}

// FuzzParsePolicy requires that a text is refused in one line that names the
// file, or else can be applied.
func FuzzParsePolicy(f *testing.F) {
	f.Add(everyKey)
	f.Add("\ufeff" + strings.ReplaceAll(everyKey, "\n", "\r\n"))
	f.Add("[[type]]\nmatch = 'Port'\n[type.offsets]\nid = 40\n")
	f.Add(`type = [{match = "Se*", sise = 56}]`)
	auditors := auditorsOf(f, oracle.Fixture("bin/demo"), oracle.Fixture("bin/demo-msvc.pdb"))
	f.Fuzz(func(t *testing.T, text string) {
		policy, err := check.ParsePolicy("policy.toml", text)
		if err != nil {
			if message := err.Error(); !strings.HasPrefix(message, "policy.toml:") || prose.Printable(message) != message {
				t.Fatalf("unclear error %q", message)
			}
			return
		}
		result := check.Run(auditors, check.Options{Policy: policy})
		if len(policy.Types) > 0 && len(result.Findings)+len(result.Held)+result.Ignored == 0 {
			t.Fatal("a rule was neither met nor reported")
		}
	})
}
