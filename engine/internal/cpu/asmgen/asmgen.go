// Package asmgen holds what the avo generators share. No program imports it.
package asmgen

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An Instruction has two sources and a destination. avo declares some with a list of operands.
type Instruction interface {
	func(...operand.Op) | func(second, first, result operand.Op)
}

// Apply emits an instruction on first and second, in Intel's order, and returns its result in a new YMM register.
func Apply[I Instruction](instruction I, first, second operand.Op) reg.VecVirtual {
	result := build.YMM()
	switch emit := any(instruction).(type) {
	case func(...operand.Op):
		emit(second, first, result)
	case func(second, first, result operand.Op):
		emit(second, first, result)
	}
	return result
}

// broadcast returns a new YMM register that instruction fills with a 32-bit scalar, or with its low bits.
func broadcast(instruction func(...operand.Op), scalar reg.Register) reg.VecVirtual {
	result := build.YMM()
	build.VMOVD(scalar, result.AsX())
	instruction(result.AsX(), result)
	return result
}

// BroadcastParameter is broadcast of the integer parameter with the given name.
func BroadcastParameter(instruction func(...operand.Op), name string) reg.VecVirtual {
	return broadcast(instruction, build.Load(build.Param(name), build.GP32()))
}

// BroadcastConstant is broadcast of value.
func BroadcastConstant(instruction func(...operand.Op), value uint32) reg.VecVirtual {
	scalar := build.GP32()
	build.MOVL(operand.U32(value), scalar)
	return broadcast(instruction, scalar)
}
