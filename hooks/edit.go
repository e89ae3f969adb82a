package hooks

import "context"

// Edit judges a change to paths that has yet to be made, as [Guard.Commit] would
// judge its commit. It extends no lease.
func (g Guard) Edit(ctx context.Context, paths ...string) ([]Violation, error) {
	keys := g.keys(paths)
	ledger, err := g.Leases.Read(ctx, queryOf(keys))
	if err != nil {
		return nil, err
	}
	var found []Violation
	for _, key := range keys {
		if record := ledger.Find(key); g.Bars(record) {
			found = append(found, g.violation(key.Path, record))
		}
	}
	return found, nil
}
