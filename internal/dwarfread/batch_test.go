package dwarfread

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"github.com/structlens/structlens/model"
)

// largeInfo returns a section that is inflated ahead, with its only record at the end.
func largeInfo() []byte {
	empty := make([]byte, batchSize)
	copy(empty, goodUnit[:11]) // the header
	binary.LittleEndian.PutUint32(empty, batchSize-4)
	return append(bytes.Repeat(empty, minAheadSection/batchSize), goodUnit...)
}

// watchedStream notes that it has been closed.
type watchedStream struct {
	io.Reader
	isClosed bool
}

func (s *watchedStream) Close() error {
	s.isClosed = true
	return nil
}

// scanStream also fails the test if the stream stays open, or a goroutine is left waiting.
func scanStream(t *testing.T, contents io.Reader, size int, isCancelled bool) (records []*model.Record, err error) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if isCancelled {
			cancel()
		}
		stream := &watchedStream{Reader: contents}
		info := Section{Size: int64(size), Inflate: func() (io.ReadCloser, error) { return stream, nil }}
		s := NewScanner(ctx, Options{Target: model.FindTarget("x86_64-linux")})
		_, err = s.Scan(&File{Info: info, Abbrev: Section{Data: handMadeAbbrevs}})
		records = s.Finish().Records
		if !stream.isClosed {
			t.Error("the stream is still open")
		}
	})
	return records, err
}

func TestALargeSectionIsInflatedToItsEnd(t *testing.T) {
	info := largeInfo()
	records, err := scanStream(t, bytes.NewReader(info), len(info), false)
	if err != nil || len(records) != 1 {
		t.Error(records, err)
	}
}

func TestCancellingEndsTheInflating(t *testing.T) {
	info := largeInfo()
	contents := bytes.NewReader(info)
	records, err := scanStream(t, contents, len(info), true)
	if err != nil || len(records) != 0 || contents.Len() < len(info)/2 {
		t.Errorf("%d records, %d bytes left, error %v", len(records), contents.Len(), err)
	}
}

func TestDamageToALargeSectionIsReported(t *testing.T) {
	info := largeInfo()
	failAfter := func(size int) io.Reader {
		return io.MultiReader(bytes.NewReader(info[:size]), iotest.ErrReader(errors.New("a wrong checksum")))
	}
	for name, c := range map[string]struct {
		contents io.Reader
		want     string
	}{
		"it ends between units": {bytes.NewReader(info[:3*batchSize]), "shorter than its header says"},
		"it ends in a unit":     {bytes.NewReader(info[:len(info)-1]), "shorter than its header says"},
		"it goes on":            {bytes.NewReader(slices.Concat(info, goodUnit)), "longer than its header says"},
		"it fails at once":      {failAfter(0), "a wrong checksum"},
		"it fails midway":       {failAfter(batchSize + 1), "a wrong checksum"},
		"it fails at the end":   {failAfter(len(info)), "a wrong checksum"},
	} {
		_, err := scanStream(t, c.contents, len(info), false)
		if err == nil || !strings.Contains(err.Error(), ".debug_info: "+c.want) {
			t.Errorf("%s: got %v; want %q", name, err, c.want)
		}
	}
}
