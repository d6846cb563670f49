package model_test

import (
	"testing"

	"github.com/structlens/structlens/model"
)

func TestRustcGoesByItsOwnName(t *testing.T) {
	recorded := model.ParseProducer("clang LLVM (rustc version 1.95.0 (59807616e 2026-04-14))")
	for _, p := range []*model.Producer{recorded, model.ParseProducer(recorded.Brief())} {
		if got := p.String(); got != "rustc 1.95.0" {
			t.Errorf("%q is named %q", p.Text, got)
		}
	}
}
