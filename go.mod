module github.com/structlens/structlens

go 1.26.8

require (
	github.com/edsrzf/mmap-go v1.2.0
	github.com/go-delve/delve v1.28.0
	github.com/ianlancetaylor/demangle v0.0.0-20260724033716-83e58baca724
	github.com/klauspost/compress v1.21.0
	github.com/ulikunitz/xz v0.5.18
	github.com/zeebo/xxh3 v1.2.1
)

require golang.org/x/sys v0.51.0 // indirect
