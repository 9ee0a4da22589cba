//go:build nospec

package spectest

import "errors"

// newValidator is absent under the tag nospec, for runs without the documents: libopenapi is half of all compile time.
func newValidator(any, *operation) (requestValidator, error) {
	return nil, errors.New("the tag nospec leaves out the validator: drop the tag, or unset CLICKUP_REFERENCE_DIR")
}
