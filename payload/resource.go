package payload

import "strconv"

// Resource is a named blob from the end of a file. Only the reader of the file writes to it.
type Resource struct {
	Name string
	// Alignment is 0 if the file names the resource but does not hold it.
	Alignment uint32
	Data      string
}

// ResourceAttr is dense_resource<name>: elements that are stored in a Resource.
type ResourceAttr struct {
	Resource *Resource
	Type     *Type
}

// Dense returns the elements, if the resource holds as many bytes as the type needs.
func (a ResourceAttr) Dense() (DenseAttr, bool) {
	size := ElemBytes(a.Type.elem)
	length := len(a.Resource.Data)
	if a.Resource.Alignment == 0 || length%size != 0 || int64(length/size) != a.Type.NumElements() {
		return DenseAttr{}, false
	}
	return DenseFromBytes(a.Type, a.Resource.Data), true
}

func (a ResourceAttr) String() string { return spelled(a) }

func (a ResourceAttr) appendValue(out []byte) []byte {
	return append(AppendName(append(out, "dense_resource<"...), a.Resource.Name), '>')
}

func (a ResourceAttr) spell(s *Speller, out []byte) []byte {
	return s.appendTypeSuffix(a.appendValue(out), a.Type)
}

// DistinctAttr is distinct[ID]<Of>: an attribute that equals no other with another ID.
type DistinctAttr struct {
	ID int64
	Of Attr
}

func (a DistinctAttr) String() string { return spelled(a) }

func (a DistinctAttr) spell(s *Speller, out []byte) []byte {
	out = append(strconv.AppendInt(append(out, "distinct["...), a.ID, 10), "]<"...)
	if a.Of != (UnitAttr{}) {
		out = s.Append(out, a.Of)
	}
	return append(out, '>')
}
