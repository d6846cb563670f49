package fit_test

import (
	"fmt"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// The worked example from the package's description.
func Example() {
	header := cStruct("Header", 12, member(charType, "tag", 0), member(charType, "flags", 4), member(intType, "length", 8))
	solver := fit.NewSolver(&model.Program{Target: model.FindTarget("x86_64-linux")})
	f := solver.Solve(header)
	assumed := f.Best.Assumptions[0]
	fmt.Println(f.Verdict, assumed.Kind == fit.BitFieldBefore, assumed.Subject)
	// Output: adjusted true flags
}
