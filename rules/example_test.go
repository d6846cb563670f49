package rules_test

import (
	"fmt"
	"log"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

func scalar(name string, meaning model.Scalar) *model.Type {
	return &model.Type{Kind: model.KindScalar, Name: name, Scalar: meaning}
}

// One declaration, laid out for three targets.
func Example() {
	// struct Reading { char unit; double value; long count; }
	reading := &model.Record{Name: "Reading", Decl: model.Declaration{Members: []model.Member{
		{Name: "unit", Type: scalar("char", model.Char)},
		{Name: "value", Type: scalar("double", model.Double)},
		{Name: "count", Type: scalar("long", model.Long)},
	}}}
	for _, abi := range []string{"x86_64-linux", "i386-linux", "i686-pc-windows-msvc"} {
		shape, err := rules.New(model.FindTarget(abi)).LayOut(reading)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: value at %d, size %d\n", abi, shape.Layout.Members[1].Offset.Floor(), shape.Size)
	}
	// Output:
	// x86_64-linux: value at 8, size 24
	// i386-linux: value at 4, size 16
	// i686-pc-windows-msvc: value at 8, size 24
}

// A trial changes the declaration, and can ask for the reasons.
func ExampleEngine_Try() {
	mixed := &model.Record{Name: "Mixed", Decl: model.Declaration{Members: []model.Member{
		{Name: "a", Type: scalar("double", model.Double)},
		{Name: "b", Type: scalar("char", model.Char)},
		{Name: "c", Type: scalar("int", model.Int)},
	}}}
	engine := rules.New(model.FindTarget("x86_64-linux"))
	trial := engine.TrialOf(mixed)
	trial.Decl.Pack, trial.Explain = 2, true
	shape, err := engine.Try(trial)
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range shape.Steps {
		fmt.Printf("%s: %s\n", step.Subject, step.Text)
	}
	// Output:
	// a: alignment min(8, pack 2) = 2, so it starts at 0; it takes 8 bytes, to 8
	// b: alignment min(1, pack 2) = 1, so it starts at 8; it takes 1 byte, to 9
	// c: alignment min(4, pack 2) = 2, so 9 rounds up to 10; it takes 4 bytes, to 14
	// size: alignment 2, the largest among its parts; 14 needs no rounding
}
