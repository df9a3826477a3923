package payload

// Watch has changed called with each op that enters the block, leaves it, or is modified in it, whichever rewriter
// does that; and with the block's parent, when the block leaves its region or the parent is modified while in no block.
// A block has one watcher, and nil is none. The IR is in mid-change, and steps may change sibling functions at once.
func (b *Block) Watch(changed func(*Op)) { b.watcher = changed }

func (b *Block) tellWatcher(op *Op) {
	if b != nil && b.watcher != nil && op != nil {
		b.watcher(op)
	}
}

// touch tells of a change to op, which may be nil.
func (op *Op) touch() {
	switch {
	case op == nil:
	case op.block != nil:
		op.block.tellWatcher(op)
	default:
		op.Body().tellWatcher(op)
	}
}
