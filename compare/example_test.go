package compare_test

import (
	"fmt"
	"log"

	"github.com/structlens/structlens/compare"
	"github.com/structlens/structlens/load"
	"github.com/structlens/structlens/model"
)

func ExampleAuditor() {
	result, err := load.Paths([]string{"../fixtures/bin/demo"}, load.Options{})
	if err != nil {
		log.Fatal(err)
	}
	auditor := compare.NewAuditor(result.Programs[0])
	header := auditor.Type(auditor.Program.Named("net::Header")[0])
	fmt.Println(header.Verdict, header.Pack, header.Object.Padding().Amount())

	unpacked := auditor.NewPredictor(model.FindTarget("arm-none"), compare.NoPacking).Predict(header.Record)
	fmt.Println(unpacked.Layout.Size)
	// Output:
	// packed [2] 1 byte
	// 8
}
