package clickup

import (
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// encodeQuery writes the non-zero fields of a struct under their url tags. Times become
// epoch milliseconds. A slice repeats its name, unless the tag ends in ",comma" or ",json".
func encodeQuery(options any) (url.Values, error) {
	values := url.Values{}
	v := reflect.ValueOf(options)
	for _, field := range reflect.VisibleFields(v.Type()) {
		name, form, _ := strings.Cut(field.Tag.Get("url"), ",")
		value := v.FieldByIndex(field.Index)
		if name == "" || value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0 {
			continue
		}
		switch form {
		case "json":
			encoded, err := json.Marshal(value.Interface())
			if err != nil {
				return nil, invalidf("%s cannot be written as JSON: %v", name, err)
			}
			values.Set(name, string(encoded))
		case "comma":
			values.Set(name, strings.Join(queryTexts(value), ","))
		default:
			values[name] = queryTexts(value)
		}
	}
	return values, nil
}

func queryTexts(v reflect.Value) []string {
	if v = reflect.Indirect(v); v.Kind() == reflect.Slice {
		var texts []string
		for i := range v.Len() {
			texts = append(texts, queryTexts(v.Index(i))...)
		}
		return texts
	}
	if t, ok := v.Interface().(time.Time); ok {
		return []string{strconv.FormatInt(t.UnixMilli(), 10)}
	}
	return []string{fmt.Sprint(v.Interface())}
}
