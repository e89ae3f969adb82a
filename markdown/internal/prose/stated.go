package prose

import "pullwork/markdown/internal/source"

// Values returns the text that the statements give their keys, in order.
func (all Statements) Values() []source.Excerpt {
	var values []source.Excerpt
	for _, s := range all {
		values = append(values, s.values...)
	}
	return values
}
