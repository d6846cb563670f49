package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/prose"
)

var csvHeader = []string{
	"name", "kind", "declared_at", "abi", "size", "padding_bits", "tail_padding_bits", "nested_padding_bits",
	"aligned_padding_bits", "reorder_saving", "holes", "verdict", "pack", "vptrs", "system", "variant",
}

// CSV writes one row for each type of the audit.
func (a *Audit) CSV(w io.Writer) error {
	out, header := csv.NewWriter(w), csvHeader
	if a.ShowsTotals() {
		header = append(slices.Clip(header), "instances", "total_saving")
	}
	_ = out.Write(header) // an error surfaces after Flush
	for _, t := range a.Types {
		variant, total := "", ""
		if t.Variants > 1 {
			variant = inertCell(t.VariantName)
		}
		if t.Usage != nil {
			total = digits(t.Usage.Saving)
		}
		row := []string{
			inertCell(t.Name), t.Decl.Kind.String(), inertCell(t.Site().String()), t.Target.Name, digits(t.Layout.Size),
			digits(t.Object.Padding()), digits(t.Object.Tail()), digits(t.Object.Nested), digits(t.AlignedPadding),
			digits(t.Saving), strconv.Itoa(len(t.Object.Holes)), t.Verdict.String(),
			strings.Join(prose.Digits(t.Pack), " "), strings.Join(prose.Digits(t.VPtrOffsets()), " "), strconv.FormatBool(t.System),
			variant, instancesText(t), total,
		}
		_ = out.Write(row[:len(header)])
	}
	out.Flush()
	return out.Error()
}

// inertCell keeps a spreadsheet from running text from a binary as a formula.
func inertCell(s string) string {
	if trimmed := strings.TrimLeft(s, " "); trimmed != "" && strings.IndexByte("=+-@", trimmed[0]) >= 0 {
		return "'" + s
	}
	return s
}
