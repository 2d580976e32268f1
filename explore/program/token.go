package program

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/big"
	"slices"

	"example.com/spiderlab/explore/sched"
)

// A Token names one schedule of one test.
type Token struct {
	Test, Subtests string
	sched.Plan
}

func hash(text []byte) uint16 { return uint16(crc32.ChecksumIEEE(text)) }

// String packs t into letters and digits. Only the choices that differ from the
// usual order take room, so a shortened schedule has a short token.
func (t Token) String() string {
	packed := binary.BigEndian.AppendUint16([]byte{1}, hash([]byte(t.Test)))
	put := func(numbers ...int) {
		for _, n := range numbers {
			packed = binary.AppendUvarint(packed, uint64(n))
		}
	}
	put(len(t.Subtests))
	packed = append(packed, t.Subtests...)
	put(t.Part, t.Variant)
	packed = binary.AppendUvarint(packed, t.Seed)
	usual := 0
	for _, choice := range t.Choices {
		if usual++; choice != (sched.Choice{}) {
			put(usual-1, choice.Who-sched.Cancel, choice.Pick)
			usual = 0
		}
	}
	return new(big.Int).SetBytes(binary.BigEndian.AppendUint16(packed, hash(packed))).Text(62)
}

var errBadToken = errors.New("that is not a replay token: copy the whole word that follows -replay")

// ParseToken is the inverse of [Token.String].
func (p *Program) ParseToken(text string) (t Token, err error) {
	number, ok := new(big.Int).SetString(text, 62)
	if !ok || number.BitLen() <= 8*8 {
		return t, errBadToken
	}
	packed := number.Bytes()
	packed, sum := packed[:len(packed)-2], binary.BigEndian.Uint16(packed[len(packed)-2:])
	if hash(packed) != sum {
		return t, errBadToken
	}
	i := slices.IndexFunc(p.tests, func(name string) bool { return hash([]byte(name)) == binary.BigEndian.Uint16(packed[1:]) })
	if i < 0 {
		return t, errors.New("that token is for a test that is not in this folder")
	}
	rest := bytes.NewBuffer(packed[3:])
	next64 := func() uint64 {
		n, _ := binary.ReadUvarint(rest) // the sum was right
		return n
	}
	next := func() int { return int(min(next64(), 1<<31-1)) }
	t = Token{Test: p.tests[i], Subtests: string(rest.Next(next()))}
	t.Part, t.Variant, t.Seed = next(), next(), next64()
	for rest.Len() > 0 {
		t.Choices = append(t.Choices, make([]sched.Choice, min(next(), 1<<22))...)
		t.Choices = append(t.Choices, sched.Choice{Who: next() + sched.Cancel, Pick: next()})
	}
	return t, nil
}
