package dwarfread

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// ErrOtherBuild is the error for a .dwo or .dwp file with a unit that matches
// none of its Skeletons. Nothing is read from such a file.
var ErrOtherBuild = errors.New("it belongs to another build")

// Scanner reads any number of files on all cores, and keeps one copy of each
// type that they repeat. Scan may be called from several goroutines.
type Scanner struct {
	Options
	ctx     context.Context
	workers []*worker
	idle    chan *worker

	// What is built is shared by fingerprint, so that it is built about once.
	names   sharedTable[qualified]
	types   sharedTable[*model.Type]
	records sharedTable[builtRecord]
	copies  []recordCopy // of those records, in the order in which they were built
}

// Options say what a Scanner reads.
type Options struct {
	Target *model.Target
	// Symbols asks for functions and variables too.
	Symbols bool
	// Statics asks for those of each file, in its Summary.
	Statics bool
	// Skip, if not nil, names the compile units whose entries are not wanted.
	Skip func(*model.Unit) bool
	// Progress, if not nil, is told of each run of bytes that has been scanned.
	Progress func(bytes int64)
}

// NewScanner returns a Scanner that passes over all that is left once ctx is done.
func NewScanner(ctx context.Context, options Options) *Scanner {
	count := runtime.GOMAXPROCS(0)
	s := &Scanner{Options: options, ctx: ctx, idle: make(chan *worker, count)}
	for id := range count {
		s.workers = append(s.workers, &worker{id: id, scanner: s, producers: map[string]*model.Producer{}})
		s.idle <- s.workers[id]
	}
	return s
}

// Summary tells what one file held.
type Summary struct {
	Units     []*model.Unit // in no order
	Skeletons []*Skeleton   // in order; their entries are still to be read
	Completed []*Skeleton   // those of the file's own Skeletons for which it held a unit
	Code      []CodeRange   // in no order
	Versions  []int         // of DWARF
	LostUnits int           // that could not be read
	// Statics are in no order, and include copies and those that the linker discarded.
	Statics []*model.Static
}

// Scan reads the units of a file, whose sections it does not keep, except
// through a Skeleton. If some are damaged it reads the others, and returns the
// first error beside the summary.
func (s *Scanner) Scan(file *File) (Summary, error) {
	source := newSource(file, len(s.workers))
	batches := &batcher{source: source}
	defer batches.close()
	_ = mapped.Guard(batches.start) // an error comes again with the first batch
	if err := source.loadTables(); err != nil {
		return Summary{}, err
	}
	if len(file.Skeletons) > 0 {
		if err := s.withWorker(func(w *worker) error { return w.checkSkeletons(source) }); err != nil {
			return Summary{}, err
		}
	}
	var losses lossLog
	s.scanBatches(batches, &losses)

	summary := Summary{Code: source.code, Skeletons: source.skeletons, Completed: source.completed, LostUnits: losses.units, Statics: source.statics}
	slices.SortFunc(summary.Skeletons, func(a, b *Skeleton) int { return model.CompareUnits(a.Unit, b.Unit) })
	for _, skeleton := range summary.Skeletons {
		delete(source.units, unitKey{infoSection, skeleton.Unit.Position})
	}
	summary.Units = slices.Collect(maps.Values(source.units))
	for version := range 8 {
		if source.versions&(1<<version) != 0 {
			summary.Versions = append(summary.Versions, version)
		}
	}
	return summary, losses.first
}

func (s *Scanner) withWorker(job func(*worker) error) error {
	w := <-s.idle
	defer func() { s.idle <- w }()
	return mapped.Guard(func() error { return job(w) })
}

func (w *worker) checkSkeletons(s *source) error {
	w.err = nil
	// The scan of a .dwo file then finds its table compiled.
	w.eachCompileUnit(s, &w.abbrevs, func(u *unit, _ *entry) {
		if s.Skeletons[u.id] == nil {
			w.abort(ErrOtherBuild)
		}
	})
	return w.err
}

// scanBatches takes a worker before each batch, so that a worker meets the units of
// one file in order.
func (s *Scanner) scanBatches(batches *batcher, losses *lossLog) {
	source := batches.source
	if !batches.more() {
		return
	}
	parallel.Drain(func() (job func(), more bool) {
		w := <-s.idle
		var b batch
		err := mapped.Guard(func() (err error) {
			b, err = batches.next(&w.inflated)
			return err
		})
		losses.add(batches.at, err, 0)
		return func() {
			defer func() { s.idle <- w }()
			losses.add(b.start, mapped.Guard(func() error { return w.scan(source, b, losses) }), 0)
			if !source.linked.Load() && len(b.data) >= batchSize {
				mapped.Done(b.data)
			}
			if s.Progress != nil {
				s.Progress(int64(len(b.data)))
			}
		}, err == nil && s.ctx.Err() == nil && batches.more()
	})
}

// lossLog keeps the error that comes first in the file, whichever worker
// meets it.
type lossLog struct {
	mutex sync.Mutex
	first error
	at    unitKey
	units int
}

func (l *lossLog) add(at unitKey, err error, units int) {
	if err == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.units += units
	if l.first == nil || cmp.Or(cmp.Compare(at.section, l.at.section), cmp.Compare(at.offset, l.at.offset)) < 0 {
		l.first, l.at = err, at
	}
}

// publish shares a record, unless another worker has meanwhile shared one that stands.
func (s *Scanner) publish(built recordCopy, from *model.Unit) builtRecord {
	s.records.Lock()
	defer s.records.Unlock()
	known := s.records.table.get(built.key)
	if stands(known.from, from) {
		return known
	}
	shared := builtRecord{Record: cmp.Or(known.Record, built.Record), best: built.Record, from: from}
	s.records.table.set(built.key, shared)
	s.copies = append(s.copies, built)
	return shared
}
