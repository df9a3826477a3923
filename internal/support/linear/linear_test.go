package linear

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLikeTermsMergeAndCancel(t *testing.T) {
	f := Unknown(2).Times(6).Plus(Unknown(0).Times(4)).Plus(Const(-3))
	g := Unknown(1).Plus(Unknown(2).Times(3))
	difference := f.PlusTimes(g, -2)
	assert.Equal(t, []Term{{0, 4}, {1, -2}}, difference.Terms())
	assert.Equal(t, int64(-3), difference.Constant())
	assert.Equal(t, []Term{{0, 2}, {1, -1}}, difference.Divided(2).Terms())
	assert.Equal(t, int64(-2), difference.Divided(2).Constant())
	assert.Equal(t, []Term{{2, 6}}, f.MultiplesOf(3).Terms())
	assert.Equal(t, int64(2), f.CommonFactor(0))
	assert.Equal(t, int64(1), f.Divisor())
}

func TestOverflowSticks(t *testing.T) {
	assert.False(t, Const(math.MaxInt64).Times(-1).Overflowed())
	for _, f := range []Form{
		Const(math.MaxInt64).Plus(Const(2)),
		Const(math.MinInt64).Times(-1),
		Const(-1).Times(math.MinInt64),
		Unknown(0).Times(1 << 32).Times(1 << 32),
	} {
		_, known := f.Times(0).Known()
		assert.False(t, known)
	}
}
