package array

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/payload"
)

func npyOf(header, data string) []byte {
	return append([]byte(npyMagic+"\x01\x00"), string([]byte{byte(len(header)), 0})+header+data...)
}

const bfloat16Header = "{'descr': '<V2', 'fortran_order': False, 'shape': (2,), }"

func TestBFloat16IsReadAsMLDTypesSavesIt(t *testing.T) {
	a, err := ParseNPY(npyOf(bfloat16Header, "\x80\x3f\x00\xc0"))
	require.NoError(t, err)
	require.Equal(t, payload.BF16, a.Elem)
	require.Equal(t, "[1, -2]", a.String())
}

// A file is refused, or gives an array that can be saved and read again.
func FuzzNPY(f *testing.F) {
	f.Add(npyOf(bfloat16Header, "abcd"))
	f.Add(npyOf("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }", "abcdefghijkl"))
	f.Add(npyOf("{'descr': '|b1', 'fortran_order': False, 'shape': (0, 99999999999999999999), }", ""))
	f.Fuzz(func(t *testing.T, file []byte) {
		a, err := ParseNPY(file)
		if err != nil {
			return
		}
		var saved bytes.Buffer
		require.NoError(t, a.WriteNPY(&saved))
		again, err := ParseNPY(saved.Bytes())
		require.NoError(t, err)
		require.Equal(t, a.Shape, again.Shape)
		for i := range a.Len() {
			require.Equal(t, a.Text(i), again.Text(i))
		}
	})
}
