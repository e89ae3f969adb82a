package strays

import (
	"encoding/json"

	"pullwork/gitstore/footprints"
)

// byName is stored as a list, since the keys of a JSON object would lose the bytes of a name that is not UTF-8.
type byName[T any] map[footprints.Name]T

type named[T any] struct {
	Name  footprints.Name `json:"name"`
	Value T               `json:"value"`
}

// MarshalJSON implements [json.Marshaler].
func (m byName[T]) MarshalJSON() ([]byte, error) {
	list := make([]named[T], 0, len(m))
	for name, value := range m {
		list = append(list, named[T]{name, value})
	}
	return json.Marshal(list)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (m *byName[T]) UnmarshalJSON(data []byte) error {
	var list []named[T]
	err := json.Unmarshal(data, &list)
	*m = byName[T]{}
	for _, entry := range list {
		(*m)[entry.Name] = entry.Value
	}
	return err
}
