package mapped

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// File is a file in memory.
type File struct {
	Data   mmap.MMap
	copied bool // it was read, not mapped
}

// open holds the files that are mapped now.
var open = struct {
	sync.RWMutex
	files map[*File]bool
}{files: map[*File]bool{}}

// Open maps a regular file. Anything else could block or never end. Its errors leave
// out the path.
func Open(path string) (*File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, WithoutPath(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() == 0:
		return &File{}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, WithoutPath(err)
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		// Some file systems map nothing, such as the one in which Linux shows its BTF.
		data, err = io.ReadAll(io.LimitReader(file, info.Size()))
		return &File{Data: data, copied: true}, WithoutPath(err)
	}
	f := &File{Data: data}
	open.Lock()
	defer open.Unlock()
	open.files[f] = true
	return f, nil
}

// Close ends the use of Data.
func (f *File) Close() {
	open.Lock()
	delete(open.files, f)
	open.Unlock()
	if f.Data != nil && !f.copied {
		_ = f.Data.Unmap() // nothing was written, so nothing can be lost
	}
}

// Done says that some bytes will hardly be read again. If they lie in a mapped file, their
// pages leave the process, and come back from the file if need be.
func Done(data []byte) {
	address := func(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }
	open.RLock()
	defer open.RUnlock()
	for f := range open.files {
		if start := address(data) - address(f.Data); start < uintptr(len(f.Data)) {
			page := uintptr(os.Getpagesize())
			dropPages(f.Data[start/page*page : (start+uintptr(len(data)))/page*page])
		}
	}
}

// WithoutPath drops the path from an error that will be shown after it.
func WithoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
