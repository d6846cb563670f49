package load_test

import (
	"fmt"
	"log"

	"github.com/structlens/structlens/load"
)

func ExamplePaths() {
	result, err := load.Paths([]string{"../fixtures/bin/demo"}, load.Options{})
	if err != nil {
		log.Fatal(err)
	}
	program := result.Programs[0]
	header := program.Named("net::Header")[0]
	fmt.Println(program.Target.Name, header.Layout.Size, header.Site())
	// Output: x86_64-linux 6 net.h:12
}
