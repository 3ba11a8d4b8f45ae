package layout

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A Notation is how a coordinate is written in a path. The zero value is a decimal integer.
type Notation struct {
	FirstHexLetter     rune   // 'a' or 'A' for a hexadecimal number, otherwise 0
	PlusSign           string // such as p or N
	MinusSign          string // such as m or S; "" for a dash
	FractionDigits     int    // the coordinate is the written number times 10^FractionDigits
	OmitsTrailingZeros bool   // 1 for 1.0
}

// FormatNumber writes value with at least minDigits digits before any decimal point.
func (n Notation) FormatNumber(value, minDigits int) string {
	sign, format := n.PlusSign, "%0*d"
	if value < 0 {
		sign, value = cmp.Or(n.MinusSign, "-"), -value
	}
	switch n.FirstHexLetter {
	case 'a':
		format = "%0*x"
	case 'A':
		format = "%0*X"
	}
	digits := fmt.Sprintf(format, max(minDigits, 1)+n.FractionDigits, value)
	integer, fraction := digits[:len(digits)-n.FractionDigits], digits[len(digits)-n.FractionDigits:]
	if n.OmitsTrailingZeros {
		fraction = strings.TrimRight(fraction, "0")
	}
	return strings.TrimSuffix(sign+integer+"."+fraction, ".")
}

// ParseNumber is the inverse of FormatNumber. It reports false for other text.
func (n Notation) ParseNumber(text string) (int, bool) {
	const magnitudeBits = 60 // as in ParseCell
	digits, isNegative := strings.CutPrefix(text, cmp.Or(n.MinusSign, "-"))
	if !isNegative {
		digits = strings.TrimPrefix(text, n.PlusSign)
	}
	integer, fraction, hasPoint := strings.Cut(digits, ".")
	if integer == "" || hasPoint && fraction == "" || len(fraction) > n.FractionDigits {
		return 0, false
	}
	base := 10
	if n.FirstHexLetter != 0 {
		base = 16
	}
	magnitude, err := strconv.ParseUint(integer+fraction+strings.Repeat("0", n.FractionDigits-len(fraction)), base, magnitudeBits)
	if isNegative {
		return -int(magnitude), err == nil
	}
	return int(magnitude), err == nil
}
