package decode

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Instance is one record. It lasts until the next is read.
type Instance struct {
	Offset int64 // in the input
	Data   []byte
	// DirtyPadding lists the padding that is not zero.
	DirtyPadding []Stretch
}

// Sink takes the records of a stream.
type Sink interface {
	Add(*Instance)
	// Flush is called before a read that may have to wait.
	Flush() error
}

// Range says which records to read.
type Range struct {
	Offset int64
	// Count is zero for as many as there are. A type that ends in a flexible array is then
	// one record, and the array takes all the rest.
	Count int64
}

// shortError says that the data ended too soon.
type shortError struct {
	offset     int64 // of the record that is not whole
	has, needs int
	// inArray is set if that is an element of a flexible array.
	inArray bool
}

func (e *shortError) Error() string {
	what := "a record"
	if e.inArray {
		what = "an element of the flexible array"
	}
	if e.has == 0 {
		return fmt.Sprintf("there is no data at offset %d, where %s of %s should start", e.offset, what, prose.Count(e.needs, "byte"))
	}
	return fmt.Sprintf("the data ends with %s at offset %d, and %s takes %d", prose.Count(e.has, "byte"), e.offset, what, e.needs)
}

// Stream hands each whole record to a sink, holding one at a time.
func (plan *Plan) Stream(input io.Reader, wanted Range, sink Sink) error {
	if err := skip(input, wanted.Offset); err != nil {
		return err
	}
	if plan.tail != nil && (wanted.Count == 0 || plan.Size == 0) {
		return plan.streamFlexible(input, wanted.Offset, sink)
	}
	return plan.streamFixed(input, wanted, sink)
}

// skip leaves it to the next read to notice that the data has ended.
func skip(input io.Reader, count int64) error {
	if seeker, ok := input.(io.Seeker); ok {
		if _, err := seeker.Seek(count, io.SeekCurrent); err == nil {
			return nil
		}
	}
	if _, err := io.CopyN(io.Discard, input, count); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (plan *Plan) streamFixed(input io.Reader, wanted Range, sink Sink) error {
	const readSize = 64 << 10
	buffered := bufio.NewReaderSize(input, max(plan.Size, readSize))
	record := Instance{Offset: wanted.Offset}
	var runs padding
	var scratch []byte
	for done := int64(0); done < wanted.Count || wanted.Count == 0; done++ {
		if buffered.Buffered() < plan.Size {
			if err := sink.Flush(); err != nil {
				return err
			}
		}
		data, err := buffered.Peek(plan.Size)
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return err
		case len(data) == 0 && wanted.Count == 0 && done > 0:
			return nil
		default:
			return &shortError{offset: record.Offset, has: len(data), needs: plan.Size}
		}
		if done == 0 { // not before, as a large record may have no data
			runs, scratch = paddingOf(plan), make([]byte, plan.Size)
		}
		record.Data = data
		record.DirtyPadding = runs.appendDirty(record.DirtyPadding[:0], data, scratch)
		sink.Add(&record)
		record.Offset += int64(plan.Size)
		_, _ = buffered.Discard(plan.Size) // they have just been peeked at
	}
	return nil
}

// streamFlexible gives the plan's last array the length that the data has room for.
func (plan *Plan) streamFlexible(input io.Reader, offset int64, sink Sink) error {
	data, err := io.ReadAll(io.LimitReader(input, MaxRecordSize+1))
	switch {
	case err != nil:
		return err
	case len(data) > MaxRecordSize:
		return fmt.Errorf("its flexible array would take more than %d bytes; give --count", MaxRecordSize)
	case len(data) < max(plan.Size, 1):
		return &shortError{offset: offset, has: len(data), needs: max(plan.Size, plan.tail.Stride)}
	}
	tail, start := plan.tail, int(plan.tail.Offset.Floor())
	tail.Count = (len(data) - start) / tail.Stride
	tail.Size = model.Bytes(tail.Count * tail.Stride).Bits()
	plan.Size = max(plan.Size, int(tail.End().Floor()))
	sink.Add(&Instance{offset, data[:plan.Size], paddingOf(plan).appendDirty(nil, data, make([]byte, plan.Size))})
	if left := len(data) - plan.Size; left > 0 {
		return &shortError{offset: offset + int64(plan.Size), has: left, needs: tail.Stride, inArray: true}
	}
	return nil
}
