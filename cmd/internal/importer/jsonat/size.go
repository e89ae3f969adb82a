package jsonat

// A Size counts the parts of a value, at any depth.
type Size struct {
	// Entries are the elements of arrays, and Fields the members of objects.
	Entries, Fields int
}

// Size counts in one quick pass, and decodes nothing. It is exact for valid JSON
// and for JSON lines, and near enough for other text.
func (v Value) Size() Size {
	var size Size
	var commas, containers, empty int
	var last byte
	for i := 0; i < len(v.Text); i++ {
		c := v.Text[i]
		switch c {
		case ' ', '\t', '\n':
			continue
		case '"':
			i = endOfString(v.Text, i)
		case ':':
			size.Fields++
		case ',':
			commas++
		case '[', '{':
			containers++
		case ']', '}':
			if last == '[' || last == '{' {
				empty++
			}
		}
		last = c
	}
	// A container that is not empty has one value more than it has commas.
	size.Entries = commas + containers - empty - size.Fields
	return size
}
