package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/decode"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

type decodeCommand struct {
	input   inputFlags
	output  outputFlags
	offset  model.Bytes
	count   int64
	order   decode.Order
	hexDump bool
}

func newDecode() *cobra.Command {
	var c decodeCommand
	cmd := &cobra.Command{
		Use:   "decode PATH TYPE [FILE]",
		Short: "Read bytes as records of a type",
		Long: `Read FILE, or standard input, as records of one TYPE from PATH, and show each value
beside its offset: bit-fields, enumerators, strings, arrays, bases, and every branch
of a union. Padding that is not zero is pointed out, as it may leak memory.

If the data ends within a record, the whole ones are shown and the status is 2.`,
		Example: `  structlens decode wire.h message capture.bin
  structlens decode /usr/include/elf.h Elf64_Ehdr /bin/ls --count 1 --hex
  structlens decode firmware.elf config flash.bin --offset 0x8000 --count 1
  echo '45 00 00 54 ...' | structlens decode vmlinux iphdr --hex-dump --byte-order network`,
		Args: cobra.MatchAll(needs(2, "a PATH that has the type, a TYPE, and a FILE of data"), cobra.MaximumNArgs(3)),
		RunE: c.run,
	}
	addFlag(cmd, "offset", "start this far into the data", bytesFlag(&c.offset, 0, ""))
	addFlag(cmd, "count", "read this many records (default: all that the data holds)", &parsedFlag{kind: "number", parse: func(text string) (err error) {
		c.count, err = strconv.ParseInt(text, 10, 64)
		if err != nil || c.count < 1 {
			return errors.New("give a number from 1")
		}
		return nil
	}})
	addChoice(cmd, &c.order, "byte-order", "byte order of the data", decode.Orders...)
	cmd.Flags().BoolVar(&c.hexDump, "hex-dump", false, "the data is text: bare hex digits, or a dump by xxd, hexdump -C, od -t x1, tcpdump or GDB")
	cmd.Flags().BoolVar(&c.output.view.Hex, "hex", false, "print offsets and integers in hexadecimal")
	c.input.add(cmd, "abi")
	c.output.add(cmd, formatText, formatJSON)
	return cmd
}

func (c *decodeCommand) run(cmd *cobra.Command, arguments []string) error {
	data, name := cmd.InOrStdin(), "standard input"
	if len(arguments) > 2 && arguments[2] != "-" {
		name = arguments[2]
		file, err := os.Open(name)
		if err != nil {
			return &load.InputError{Path: name, Err: mapped.WithoutPath(err)}
		}
		defer file.Close()
		data = file
		c.output.spare(name)
	} else {
		c.output.spare("/dev/stdin")
	}
	in, err := c.input.load(cmd, arguments[0])
	if err != nil {
		return err
	}
	c.output.spare(in.Opened...)
	t, err := in.chooseOne(arguments[0], arguments[1])
	if err != nil {
		return in.finish(err)
	}
	plan, err := decode.NewPlan(t.Flattener, t.Record, t.Target, c.order)
	if err != nil {
		return in.finish(fmt.Errorf("%s: %w", t.Name, err))
	}
	if c.hexDump {
		data = decode.HexDump(data)
	}
	return in.finish(c.stream(cmd, report.Decoding{Programs: in.Programs, Type: t, Plan: plan}, data, name))
}

// stream keeps the records that came before a fault in the data, also in a file.
func (c *decodeCommand) stream(cmd *cobra.Command, d report.Decoding, data io.Reader, name string) error {
	collectAsUsual()
	var ending error
	err := c.output.write(cmd, func(w io.Writer, style report.Style) error {
		var out report.RecordWriter
		if c.output.format == formatJSON {
			out = d.JSON(w)
		} else {
			out = d.Text(w, style, c.output.view.Hex)
		}
		if err := d.Plan.Stream(data, decode.Range{Offset: int64(c.offset), Count: c.count}, out); err != nil {
			ending = &load.InputError{Path: name, Err: mapped.WithoutPath(err)}
		}
		return out.Close(ending)
	})
	return cmp.Or(err, ending)
}
