//go:build !nospec

package spectest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/pb33f/libopenapi"
	validator "github.com/pb33f/libopenapi-validator"
	"github.com/pb33f/libopenapi-validator/config"
)

func newValidator(version any, op *operation) (requestValidator, error) {
	data, err := json.Marshal(object{
		"openapi": version,
		"info":    object{"title": op.id, "version": "1"},
		"paths":   object{op.path: object{strings.ToLower(op.method): op.definition()}},
	})
	if err != nil {
		return nil, err
	}
	document, err := libopenapi.NewDocument(data)
	if err != nil {
		return nil, err
	}
	v, errs := validator.NewValidator(document, config.WithStrictMode(), config.WithRejectUndeclaredRequestBody(), config.WithStrictIgnorePaths(freeForm...))
	return func(r *http.Request) error {
		_, faults := v.ValidateHttpRequestSync(r)
		var errs []error
		for _, fault := range faults {
			errs = append(errs, fmt.Errorf("%s: %s", op.id, fault.Message))
			for _, detail := range fault.SchemaValidationErrors {
				errs = append(errs, fmt.Errorf("  %s: %s", detail.FieldPath, detail.Reason))
			}
		}
		return errors.Join(errs...)
	}, errors.Join(errs...)
}
