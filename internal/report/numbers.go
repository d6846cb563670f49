package report

import (
	"fmt"
	"strconv"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

func digits[T ~int64](n T) string { return strconv.FormatInt(int64(n), 10) }

// bytesAndBits writes an amount for a column: "6", or "6+3b" with odd bits.
func bytesAndBits(b model.Bits) string {
	if b%8 == 0 {
		return fmt.Sprint(b / 8)
	}
	return fmt.Sprintf("%d+%db", b/8, b%8)
}

// orDash is bytesAndBits for a column in which most amounts are zero.
func orDash(b model.Bits) string {
	if b == 0 {
		return "-"
	}
	return bytesAndBits(b)
}

// numbers writes sizes in prose: "1, 2 or 4".
func numbers(sizes []model.Bytes, conjunction string) string {
	return prose.Join(prose.Digits(sizes), conjunction)
}
