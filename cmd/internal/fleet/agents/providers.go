package agents

import "strings"

// Reaches reports whether the client can use the model of a reference. One that names no provider is taken on trust.
func (p *Preset) Reaches(ref string) bool {
	if p.namesProvider || p.ModelName(ref) == ref {
		return true
	}
	provider := strings.ToLower(ref[strings.LastIndex(ref, "@")+1:])
	maker := map[string]string{"claude": "anthropic", "codex": "openai", "gemini": "google"}[p.Name]
	return strings.Contains(provider, maker) || strings.Contains(provider, p.Name)
}
