package report

import "github.com/structlens/structlens/internal/report/emit"

// Declaration writes a reordered type as source.
func Declaration(d *Detail) string { return emit.Reordered(d.Record, d.Target, d.Reordered) }
