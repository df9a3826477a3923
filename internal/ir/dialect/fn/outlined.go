package fn

import "github.com/tinytile/tinytile/payload"

// These mark the private functions that the finishing passes take out of others. Such a function returns nothing.
const (
	// LayerAttr is for a loop nest, which a back end compiles by itself and does not inline.
	LayerAttr = "tinytile.layer"
	// TaskAttr is for the body of a threaded loop.
	TaskAttr = "tinytile.task"
)

// IsOutlined reports whether a function, which may be nil, is a layer or a task.
func IsOutlined(function *payload.Op) bool {
	return function != nil && function.Body() != nil && (function.HasAttr(LayerAttr) || function.HasAttr(TaskAttr))
}
