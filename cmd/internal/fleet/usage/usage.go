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
	// Unpriced is set in a total if some attempt or review in it gave tokens and no cost.
	Unpriced bool `json:"-"`
}

// Add counts other in a.
func (a *Amount) Add(other Amount) {
	a.InputTokens += other.InputTokens
	a.CachedTokens += other.CachedTokens
	a.OutputTokens += other.OutputTokens
	a.CostUSD += other.CostUSD
	a.Partial = a.Partial || other.Partial
	a.Unpriced = a.Unpriced || other.Unpriced
}

// Tokens are all that were read and written, cached ones too.
func (a Amount) Tokens() int64 { return a.InputTokens + a.OutputTokens }

// These prices, in dollars for a million tokens, are those of a very dear model.
const dearInput, dearCached, dearOutput = 15, 1.5, 75

// CostOrGuess is the client's figure. If that gave tokens but no cost, it is a guess on the high side.
func (a Amount) CostOrGuess() float64 {
	if a.CostUSD > 0 {
		return a.CostUSD
	}
	fresh := a.InputTokens - a.CachedTokens
	return (float64(fresh)*dearInput + float64(a.CachedTokens)*dearCached + float64(a.OutputTokens)*dearOutput) / 1e6
}
