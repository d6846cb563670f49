package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/ulikunitz/xz"

	"github.com/structlens/structlens/internal/load/object"
)

func wrapperFor(data []byte) func(io.Reader) (io.ReadCloser, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		return func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
	case bytes.HasPrefix(data, []byte("\x28\xb5\x2f\xfd")), bytes.HasPrefix(data, []byte("\x50\x2a\x4d\x18")): // pzstd starts with a frame to skip
		return object.InflateZstd
	case bytes.HasPrefix(data, []byte("\xfd7zXZ\x00")):
		return func(r io.Reader) (io.ReadCloser, error) {
			stream, err := xz.NewReader(r)
			return io.NopCloser(stream), err
		}
	default:
		return nil
	}
}

func (l *loader) readWrapped(in input, data []byte) error {
	contents, err := unwrap(data)
	if err != nil {
		return err
	}
	in.depth++
	return l.readContents(in, contents)
}

func cannotUnwrap(err error) error {
	return fmt.Errorf("decompressing: %w; if it is not damaged, decompress it first", err)
}

// unwrap decompresses a file. Of one that holds no binary, it returns only the
// first bytes.
func unwrap(data []byte) ([]byte, error) {
	const enoughToRecognise = 64
	stream, err := wrapperFor(data)(bytes.NewReader(data))
	if err != nil {
		return nil, cannotUnwrap(err)
	}
	defer stream.Close()
	limit := object.InflationLimit(len(data))
	var contents bytes.Buffer
	_, err = io.CopyN(&contents, stream, enoughToRecognise)
	if err == nil && openerFor(contents.Bytes()) != nil {
		_, err = io.CopyN(&contents, stream, limit)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, cannotUnwrap(err)
	case int64(contents.Len()) > limit:
		return nil, fmt.Errorf("it decompresses to more than the limit of %d bytes; decompress it first", limit)
	default:
		return contents.Bytes(), nil
	}
}
