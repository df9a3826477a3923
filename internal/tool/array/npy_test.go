package array

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/payload"
)

// savedByNumPy returns the file that numpy.save writes for an expression.
func savedByNumPy(t *testing.T, expression string) []byte {
	t.Helper()
	return []byte(testenv.Output(t, "", testenv.NumPy(t), "-c",
		"import io, sys, numpy as np; file = io.BytesIO(); np.save(file, "+expression+"); sys.stdout.buffer.write(file.getvalue())"))
}

func TestReadsEveryOrderOfBytesAndAxes(t *testing.T) {
	const counting = "np.arange(24).reshape(2, 3, 4)"
	for expression, want := range map[string]string{
		counting + ".astype('<f4')":            "2x3x4xf32",
		counting + ".astype('>f8')":            "2x3x4xf64",
		counting + ".astype('<f2', order='F')": "2x3x4xf16",
		counting + ".astype('>i2', order='F')": "2x3x4xi16",
		counting + ".astype('u1')":             "2x3x4xui8",
	} {
		a, err := ParseNPY(savedByNumPy(t, expression))
		require.NoError(t, err, expression)
		assert.Contains(t, a.Type(), want)
		for i := range 24 {
			assert.EqualValues(t, i, a.Float(i), "element %d of %s", i, expression)
		}
	}
}

func TestNumPyReadsWhatIsWritten(t *testing.T) {
	for elem, want := range map[*payload.Type]string{
		payload.BF16: "float32 [[0.0], [1.0]]\n", payload.F64: "float64 [[0.0], [1.0]]\n",
		payload.I1: "bool [[False], [True]]\n", payload.Index: "int64 [[0], [1]]\n",
	} {
		a := New(elem, []int64{2, 1})
		path := filepath.Join(t.TempDir(), "a.npy")
		if elem.IsFloat() {
			a.SetFloat(1, 1)
		} else {
			a.SetInt(1, 1)
		}
		var file bytes.Buffer
		require.NoError(t, a.WriteNPY(&file))
		require.NoError(t, os.WriteFile(path, file.Bytes(), 0o600))
		assert.Equal(t, want,
			testenv.Output(t, "", testenv.NumPy(t), "-c", "import sys, numpy; a = numpy.load(sys.argv[1]); print(a.dtype, a.tolist())", path))
	}
}

func TestSaysWhyAFileIsNoArray(t *testing.T) {
	var file bytes.Buffer
	require.NoError(t, New(payload.F32, []int64{4}).WriteNPY(&file))
	whole := file.Bytes()
	for says, text := range map[string][]byte{
		"not an .npy file":       []byte("1, 2, 3, 4, 5, 6\n"),
		".npz archive":           []byte("PK\x03\x04"),
		"ends inside its header": whole[:20],
		"12 bytes of data":       whole[:len(whole)-4],
		`dtype "<c8"`:            bytes.Replace(whole, []byte("<f4"), []byte("<c8"), 1),
	} {
		_, err := ParseNPY(text)
		assert.ErrorContains(t, err, says)
	}
}
