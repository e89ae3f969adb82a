// Package usage counts the tokens and the money that coding agents use. It keeps the
// figures of each attempt and review in the clone, and adds them up by item.
package usage

// An Amount is what a client reported that it used.
type Amount struct {
	// InputTokens include CachedTokens, which were read from the provider's cache.
	InputTokens  int64 `json:"input_tokens"`
	CachedTokens int64 `json:"cached_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	// CostUSD is the client's own estimate, or zero if it gives none.
	CostUSD float64 `json:"cost_usd,omitzero"`
	// Partial is set if the client ended before it had reported all, so that more was used.
	Partial bool `json:"partial,omitzero"`
}

// Add counts other in a.
func (a *Amount) Add(other Amount) {
	a.InputTokens += other.InputTokens
	a.CachedTokens += other.CachedTokens
	a.OutputTokens += other.OutputTokens
	a.CostUSD += other.CostUSD
	a.Partial = a.Partial || other.Partial
}
