package main

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/report"
)

// detailWriter writes types one by one, in some format.
type detailWriter interface {
	Add(*report.Detail)
	AddComparison([]*report.Detail)
	AddUnpredicted(*compare.Prediction)
	Close() error
}

// queuedWriter formats types on one core while the next are worked out on another.
type queuedWriter struct {
	out    detailWriter
	queue  chan func()
	closed chan error
}

func writeBehind(out detailWriter) detailWriter {
	const ahead = 64
	w := &queuedWriter{out, make(chan func(), ahead), make(chan error)}
	go func() {
		for write := range w.queue {
			write()
		}
		w.closed <- out.Close()
	}()
	return w
}

func (w *queuedWriter) Add(d *report.Detail) { w.queue <- func() { w.out.Add(d) } }

func (w *queuedWriter) AddComparison(columns []*report.Detail) {
	w.queue <- func() { w.out.AddComparison(columns) }
}

func (w *queuedWriter) AddUnpredicted(p *compare.Prediction) {
	w.queue <- func() { w.out.AddUnpredicted(p) }
}

func (w *queuedWriter) Close() error {
	close(w.queue)
	return <-w.closed
}
