package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func newMan() *cobra.Command {
	return &cobra.Command{
		Use:     "man",
		Short:   "Print the help of every command as one man page",
		Example: "  structlens man > ~/.local/share/man/man1/structlens.1",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), manPage(cmd.Root()))
			return err
		},
	}
}

func manPage(root *cobra.Command) string {
	var page roff
	page.request(`.TH STRUCTLENS 1 "" "structlens ` + release + `" "User Commands"`)
	page.request(".nr HY 0\n.nh") // a hyphen at the end of a line would read as part of a flag
	page.request(".ad l")
	page.request(".SH NAME")
	page.text(root.Name() + " - " + root.Short)
	page.request(".SH SYNOPSIS")
	page.request(".nf")
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			page.text(cmd.UseLine())
		}
	}
	page.request(".fi")
	page.request(".SH DESCRIPTION")
	page.describe(root)
	page.request(".SH COMMANDS")
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			page.request(".SS")
			page.text(cmd.Use)
			page.text(cmd.Short + ".")
			page.describe(cmd)
		}
	}
	return page.String()
}

// roff is the source of a man page.
type roff struct{ strings.Builder }

// roffEscaper keeps the characters that roff would interpret, or set in a typographic form.
var roffEscaper = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`, "\n.", "\n\\&.")

func (r *roff) request(line string) { r.WriteString(line + "\n") }

func (r *roff) text(text string) { r.WriteString(roffEscaper.Replace("\n" + text + "\n")[1:]) }

// describe writes what --help says of a command.
func (r *roff) describe(cmd *cobra.Command) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(cmd.Long), "\n\n") {
		if paragraph != "" {
			r.request(".PP")
			r.text(paragraph)
		}
	}
	if cmd.HasExample() {
		r.request(".PP\n.EX")
		r.text(cmd.Example)
		r.request(".EE")
	}
	if cmd.HasParent() {
		for _, choice := range cmd.Commands() {
			r.item(choice.Name(), choice.Short)
		}
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		// Only pflag knows which defaults are worth telling.
		var alone pflag.FlagSet
		alone.AddFlag(flag)
		names, usage, isShown := strings.Cut(strings.TrimSpace(alone.FlagUsages()), "   ")
		if isShown && flag.Name != "help" {
			r.item(names, strings.TrimSpace(usage))
		}
	})
}

func (r *roff) item(term, meaning string) {
	r.request(".TP\n.B")
	r.text(term)
	r.text(meaning)
}
