package tool

import (
	"context"
	"reflect"
)

// Resolver is an argument type that turns what a person said into what a handler needs,
// such as a name into an id. All of a call's arguments but nil pointers are resolved, in
// field order, before its handler runs, so a bad name changes nothing. The first bad name
// ends the call, except in an array of structs, where every row is tried.
type Resolver[E any] interface {
	Resolve(ctx context.Context, env E) error
}

// resolution resolves the arguments of one call.
type resolution[E any] struct {
	env  E
	rows *Problems
	// failed remembers the values that did not resolve, since each new try may cost a request.
	failed map[any]error
}

// resolveAll returns the error that ends a call. Problems in rows go to the handler if its args struct asks for them.
func resolveAll[E any](ctx context.Context, env E, args reflect.Value, rows *Problems) error {
	r := resolution[E]{env: env, rows: rows, failed: map[any]error{}}
	if err := r.resolve(ctx, args, "", false); err != nil {
		if len(rows.found) == 0 {
			return err
		}
		rows.Add("", err)
		return rows.Err()
	}
	for i := range args.NumField() {
		if field := args.Field(i); field.Type() == reflect.TypeFor[Problems]() && field.CanSet() {
			field.Set(reflect.ValueOf(*rows))
			return nil
		}
	}
	return rows.Err()
}

func (r resolution[E]) resolve(ctx context.Context, v reflect.Value, at string, inRow bool) (err error) {
	if v = reflect.Indirect(v); !v.IsValid() {
		return nil
	}
	if v.CanInterface() {
		if resolver, ok := v.Addr().Interface().(Resolver[E]); ok && inRow {
			return r.resolveInRow(ctx, resolver, v, at)
		} else if ok {
			return resolver.Resolve(ctx, r.env)
		}
	}
	switch v.Kind() {
	case reflect.Slice:
		ofRows := kindOf(indirect(v.Type().Elem())) == "object"
		for i := 0; i < v.Len() && err == nil; i++ {
			place := at
			if ofRows {
				place = Place(at, i, "")
			}
			if ofRows && r.rows.at(place) { // it was not decoded
				continue
			}
			err = r.resolve(ctx, v.Index(i), place, inRow || ofRows)
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && err == nil; i++ {
			if field := v.Type().Field(i); field.IsExported() || field.Anonymous {
				err = r.resolve(ctx, v.Field(i), placeIn(at, jsonName(field)), inRow)
			}
		}
	}
	return err
}

// resolveInRow notes a failure and goes on, unless the call itself has ended.
func (r resolution[E]) resolveInRow(ctx context.Context, resolver Resolver[E], v reflect.Value, at string) error {
	if r.rows.Has(at) {
		return nil
	}
	var said any
	if v.Comparable() {
		said = v.Interface()
	}
	err := r.failed[said]
	if err == nil {
		err = resolver.Resolve(ctx, r.env)
	}
	if err != nil && ctx.Err() != nil {
		return err
	}
	if err != nil && said != nil {
		r.failed[said] = err
	}
	r.rows.Add(at, err)
	return nil
}
