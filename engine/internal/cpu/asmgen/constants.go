package asmgen

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// constants holds the 32-byte vectors declared in the generated file, by their first 16 bytes.
var constants = map[[2]uint64]operand.Mem{}

// GetLanes returns a constant vector with low and high in each 128-bit lane.
func GetLanes(low, high uint64) operand.Mem {
	lane := [2]uint64{low, high}
	if _, isDeclared := constants[lane]; !isDeclared {
		constants[lane] = build.GLOBL(fmt.Sprintf("lanes%016x%016x", high, low), attr.RODATA|attr.NOPTR)
		for i := range 4 {
			build.DATA(8*i, operand.U64(lane[i%2]))
		}
	}
	return constants[lane]
}

// GetQuadwords returns a constant vector with value in each 64-bit lane.
func GetQuadwords(value uint64) operand.Mem { return GetLanes(value, value) }

// GetDwords returns a constant vector with value in each 32-bit lane.
func GetDwords(value uint32) operand.Mem { return GetQuadwords(uint64(value) * 0x1_00000001) }

// GetWords returns a constant vector with value in each 16-bit lane.
func GetWords(value int16) operand.Mem { return GetDwords(uint32(uint16(value)) * 0x1_0001) }

// GetBytes returns a constant vector with value in each byte.
func GetBytes(value uint8) operand.Mem { return GetDwords(uint32(value) * 0x01010101) }
