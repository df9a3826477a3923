package constants

import "github.com/tinytile/tinytile/payload"

// WithZeros gives a constant tensor a larger shape, with zeros after its elements. It fails for a tensor that is no constant.
func WithZeros(v *payload.Value, shape []int64) (payload.DenseAttr, bool) {
	dense, ok := elements(v)
	if !ok {
		return dense, false
	}
	t := v.Type().WithShape(shape)
	size := payload.ElemBytes(t.Elem())
	raw := make([]byte, int(t.NumElements())*size)
	if dense.Len() > 0 {
		stridedCopy{v.Type().Shape(), rowMajor(t), stridesOf(dense), size}.run(raw, dense.Bytes())
	}
	return payload.DenseFromBytes(t, string(raw)), true
}
