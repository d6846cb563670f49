package counts

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// mostObjects is far beyond any memory, and still exact as a float64.
const mostObjects = 1e15

var (
	// grouped matches thousands: "1,000,000", "1 000 000", "1'000" or India's "10,00,000".
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}(?:([,.'’_\pZ])\d{2,3})*([,.'’_\pZ])\d{3}([.,]0+)?$`)
	decimal = regexp.MustCompile(`^\+?\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?$`)
)

// parseCount reads a whole number as a spreadsheet may show it.
func parseCount(cell, decimalMark string) (int64, error) {
	plain := cell
	if match := grouped.FindStringSubmatch(cell); match != nil {
		earlier, separator, fraction := match[1], match[2], match[3]
		if separator == decimalMark && earlier == "" && fraction == "" {
			return 0, fmt.Errorf("%q may be a fraction or thousands; write the count in digits alone", cell)
		}
		plain = strings.ReplaceAll(strings.TrimSuffix(cell, fraction), cmp.Or(earlier, separator), "")
	}
	count, _ := strconv.ParseFloat(strings.Replace(plain, ",", ".", 1), 64)
	switch {
	case !decimal.MatchString(plain) || count != math.Trunc(count):
		return 0, fmt.Errorf("%q is no count; give a whole number from 0", cell)
	case count > mostObjects:
		return 0, fmt.Errorf("the count %s is over the limit of %.0f", cell, mostObjects)
	default:
		return int64(count), nil
	}
}
