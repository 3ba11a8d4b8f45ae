package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These mirror the type matcher.
const (
	hashBits          = 13
	hashPrime         = 0x9e3779b185ebca87
	windowBytes       = 32 << 10
	tableBytes        = 2 << hashBits
	minPositionOffset = 4*tableBytes + 8
	skipShiftOffset   = minPositionOffset + 8
)

// A searcher is one variant of searchMatchesGo. Its registers are named as there.
type searcher struct {
	size         int
	matchSingles bool

	matcher, data, prime reg.Register
}

func (s searcher) address(x reg.Register, offset int) Mem {
	return Mem{Base: s.data, Index: x, Scale: 1, Disp: offset}
}

func (s searcher) loadPair(x reg.Register, offset int) reg.GPVirtual {
	pair := GP64()
	MOVQ(s.address(x, offset), pair)
	if s.size < 4 {
		SHLQ(U8(64-16*s.size), pair)
	}
	return pair
}

// insertHashes records position x in each table, that of the shortest hash first,
// and calls visitEntry before it replaces each entry.
func (s searcher) insertHashes(x reg.GPVirtual, pair reg.Register, visitEntry func(entry Mem, single bool)) {
	insertHash := func(table int, hash reg.GPVirtual) {
		SHRQ(U8(64-hashBits), hash)
		entry := Mem{Base: s.matcher, Index: hash, Scale: 2, Disp: table * tableBytes}
		visitEntry(entry, table == 2)
		MOVW(x.As16(), entry)
	}
	if s.matchSingles {
		singleHash := GP64()
		MOVQ(pair, singleHash)
		SHLQ(U8(8*s.size), singleHash)
		IMULQ(s.prime, singleHash)
		insertHash(2, singleHash)
	}
	pairHash, longHash := GP64(), s.loadPair(x, 2*s.size)
	MOVQ(pair, pairHash)
	IMULQ(s.prime, pairHash)
	ADDQ(pairHash, longHash)
	IMULQ(s.prime, longHash)
	insertHash(1, pairHash)
	if !s.matchSingles {
		insertHash(0, longHash)
		return
	}
	quadHash := GP64()
	MOVQ(longHash, quadHash)
	insertHash(0, quadHash)
	for offset := 4; offset < 10; offset += 2 {
		ADDQ(s.loadPair(x, offset*s.size), longHash)
		IMULQ(s.prime, longHash)
	}
	insertHash(3, longHash)
}

func (s searcher) generate(name string) {
	TEXT(name, NOSPLIT, "func(m *matcher, matches []sequence, data []byte, from int) int")
	Doc(name + " is a variant of searchMatchesGo.")
	Pragma("noescape")
	s.matcher, s.data, s.prime = Load(Param("m"), GP64()), Load(Param("data").Base(), GP64()), GP64()
	MOVQ(U64(hashPrime), s.prime)
	matches, end := Load(Param("matches").Base(), GP64()), Load(Param("data").Len(), GP64())
	x, literalStart, matchSource := GP64(), GP64(), GP64()
	Load(Param("from"), x)
	MOVQ(x, literalStart)
	minPosition := Mem{Base: s.matcher, Disp: minPositionOffset}

	Label("probe")
	pairEnd := GP64()
	LEAQ(Mem{Base: x, Disp: 2 * s.size}, pairEnd)
	CMPQ(pairEnd, end)
	JG(LabelRef("done"))
	pair := s.loadPair(x, 0)
	XORQ(matchSource, matchSource)
	s.insertHashes(x, pair, func(entry Mem, single bool) {
		Comment("The latest position below x with the entry's low bits.")
		candidates := GP64()
		MOVWQZX(entry, candidates)
		SUBQ(x, candidates)
		ORQ(I32(-windowBytes), candidates)
		ADDQ(x, candidates)
		difference := s.loadPair(candidates, 0)
		XORQ(pair, difference)
		if single {
			SHLQ(U8(8*s.size), difference)
		}
		CMOVQEQ(candidates, matchSource)
	})
	CMPQ(matchSource, minPosition)
	JGE(LabelRef("match"))

	step, skipShift := GP64(), GP64()
	MOVQ(x, step)
	SUBQ(literalStart, step)
	MOVQ(Mem{Base: s.matcher, Disp: skipShiftOffset}, skipShift)
	SHRXQ(skipShift, step, step)
	if s.size == 3 {
		ADDQ(step, x)
	}
	LEAQ(Mem{Base: x, Index: step, Scale: uint8(s.size &^ 1), Disp: s.size}, x)
	JMP(LabelRef("probe"))

	Label("match")
	matchEnd := s.extendForward(x, matchSource, end)
	s.extendBackward(x, matchSource, literalStart, minPosition)
	s.storeSequence(matches, literalStart, x, matchSource, matchEnd)

	s.insertEndHashes(x, matchEnd)
	MOVQ(matchEnd, literalStart)
	MOVQ(matchEnd, x)
	JMP(LabelRef("probe"))

	Label("done")
	SUBQ(Load(Param("matches").Base(), GP64()), matches)
	SHRQ(U8(4), matches)
	Store(matches, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// insertEndHashes records the last pixels of a match, but never its first.
func (s searcher) insertEndHashes(x, matchEnd reg.GPVirtual) {
	insertCount := 1
	if s.matchSingles {
		insertCount = 8
	}
	position := GP64()
	LEAQ(Mem{Base: matchEnd, Disp: -insertCount * s.size}, position)
	ADDQ(U8(s.size), x)
	CMPQ(position, x)
	CMOVQLT(x, position)
	CMPQ(position, matchEnd)
	JGE(LabelRef("inserted"))
	Label("insert")
	s.insertHashes(position, s.loadPair(position, 0), func(Mem, bool) {})
	ADDQ(U8(s.size), position)
	CMPQ(position, matchEnd)
	JL(LabelRef("insert"))
	Label("inserted")
}

// extendForward returns the end of the whole pixels at x that equal those at matchSource.
func (s searcher) extendForward(x, matchSource, end reg.Register) reg.GPVirtual {
	matchEnd, source, equalMask, bytes := GP64(), GP64(), GP64(), YMM()
	MOVQ(x, matchEnd)
	MOVQ(matchSource, source)
	Label("extend")
	VMOVDQU(s.address(matchEnd, 0), bytes)
	VPCMPEQB(s.address(source, 0), bytes, bytes)
	VPMOVMSKB(bytes, equalMask.As32())
	INCL(equalMask.As32())
	JNZ(LabelRef("extended"))
	ADDQ(U8(32), source)
	ADDQ(U8(32), matchEnd)
	CMPQ(matchEnd, end)
	JL(LabelRef("extend"))
	Label("extended")
	TZCNTL(equalMask.As32(), equalMask.As32())
	ADDQ(equalMask, matchEnd)
	CMPQ(matchEnd, end)
	CMOVQGT(end, matchEnd)

	SUBQ(x, matchEnd)
	if s.size == 4 {
		ANDQ(I8(-4), matchEnd)
	} else {
		reciprocal := GP64()
		MOVL(U32(0xaaaaaaab), reciprocal.As32())
		IMULQ(reciprocal, matchEnd)
		SHRQ(U8(33), matchEnd)
		LEAQ(Mem{Base: matchEnd, Index: matchEnd, Scale: 2}, matchEnd)
	}
	ADDQ(x, matchEnd)
	return matchEnd
}

// extendBackward moves x and matchSource back over equal pixels that the search skipped.
func (s searcher) extendBackward(x, matchSource, literalStart reg.Register, minPosition Mem) {
	Label("extend_backward")
	difference, source := GP32(), GP64()
	LEAQ(Mem{Base: matchSource, Disp: -s.size}, source)
	CMPQ(source, minPosition)
	JL(LabelRef("extended_backward"))
	MOVL(s.address(x, -s.size), difference)
	XORL(s.address(source, 0), difference)
	if s.size == 3 {
		SHLL(U8(8), difference)
	}
	Comment("One predictable branch covers both an unequal pixel and no pixel.")
	CMPQ(x, literalStart)
	CMOVLEQ(s.prime.(reg.GPVirtual).As32(), difference)
	TESTL(difference, difference)
	JNZ(LabelRef("extended_backward"))
	SUBQ(U8(s.size), x)
	MOVQ(source, matchSource)
	JMP(LabelRef("extend_backward"))
	Label("extended_backward")
}

func (s searcher) storeSequence(matches reg.Register, literalStart, x, matchSource, matchEnd reg.GPVirtual) {
	put := func(field int, from, to reg.GPVirtual) {
		difference := GP32()
		MOVL(to.As32(), difference)
		SUBL(from.As32(), difference)
		MOVL(difference, Mem{Base: matches, Disp: field})
	}
	MOVL(literalStart.As32(), Mem{Base: matches, Disp: start})
	put(literals, literalStart, x)
	put(length, x, matchEnd)
	put(distance, matchSource, x)
	ADDQ(U8(sequenceBytes), matches)
}
