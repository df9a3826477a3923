package transform

import "github.com/tinytile/tinytile/payload"

func hasTypeName(t *payload.Type, names ...string) bool {
	name, _ := t.Dialect()
	for _, candidate := range names {
		if name == candidate {
			return true
		}
	}
	return false
}

func isOpHandle(t *payload.Type) bool {
	return hasTypeName(t, "transform.any_op", "transform.op", "pdl.operation")
}
func isValueHandle(t *payload.Type) bool { return hasTypeName(t, "transform.any_value") }
func isParam(t *payload.Type) bool {
	return hasTypeName(t, "transform.param", "transform.any_param", "transform.type", "transform.affine_map")
}

// The types of a transform op's operands and results. Use Allows to test a type.
var (
	OpHandle    = &payload.Constraint{Name: "an op handle, such as !transform.any_op", Match: isOpHandle}
	ValueHandle = &payload.Constraint{Name: "a value handle, !transform.any_value", Match: isValueHandle}
	Param       = &payload.Constraint{Name: "a parameter, such as !transform.param<i64>", Match: isParam}

	OpOrValueHandle = &payload.Constraint{Name: "an op or value handle", Match: func(t *payload.Type) bool {
		return isOpHandle(t) || isValueHandle(t)
	}}
	OpHandleOrParam = &payload.Constraint{Name: "an op handle or a parameter", Match: func(t *payload.Type) bool {
		return isOpHandle(t) || isParam(t)
	}}
	AnyHandle = &payload.Constraint{Name: "a handle or a parameter", Match: func(t *payload.Type) bool {
		return isOpHandle(t) || isValueHandle(t) || isParam(t)
	}}
)
