package builtin

import (
	"errors"

	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// declined makes a silenceable failure of the error of a rewrite that changed nothing. Nil stays nil.
func declined(target *payload.Op, err error) error {
	if err == nil || errors.As(err, new(*transform.Failure)) {
		return err
	}
	return transform.Silenceable(target, "%w", err)
}

// fatal makes a definite failure of a rewrite's error, unless that is a failure already.
func fatal(target *payload.Op, err error) error {
	if err == nil || errors.As(err, new(*transform.Failure)) {
		return err
	}
	return transform.Definite(target, "%w", err)
}

// refusedAt turns the error of a rewrite into a silenceable failure on target.
func refusedAt(target *payload.Op, what string, err error) error {
	if err == nil {
		return nil
	}
	return transform.Silenceable(target, "%s: %w", what, err)
}
