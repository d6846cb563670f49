package structlens_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/structlens/structlens"
	"github.com/structlens/structlens/model"
)

func Example() {
	build, err := structlens.Open(context.Background(), structlens.Options{}, "fixtures/bin/demo")
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range build.Find("Header") {
		fmt.Println(t.Name, t.Size, t.Verdict, t.Pack)
		for _, field := range t.Fields {
			fmt.Println(field.Offset.Floor(), field.Type.Declare(field.Name))
		}
	}
	// Output:
	// net::Header 6 packed [2]
	// 0 char tag
	// 2 int len
}

// Variables and functions lead into the same graph as members do.
func ExampleRead() {
	file, err := os.Open("fixtures/bin/demo")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	build, err := structlens.Read(context.Background(), structlens.Options{Symbols: true}, "demo", file)
	if err != nil {
		log.Fatal(err)
	}
	server := build.Programs[0].Lookup(model.Variable, "server")[0]
	t := build.Finished(server.Type.Stored())
	fmt.Println(server.Name, "is a", t.Name, "of", t.Size, "bytes")
	// Output: server is a Server of 232 bytes
}
