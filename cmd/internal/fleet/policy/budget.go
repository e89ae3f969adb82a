package policy

import "math"

// A Spend is an amount in each unit that a budget may have. As a limit, zero is none.
type Spend struct {
	// Cost is in dollars.
	Cost   float64
	Tokens int64
}

// A Bill is what an attempt or a review has used by its end.
type Bill struct {
	Spend
	// Capped is set if it was ended for having used its allowance.
	Capped bool
	// Incomplete is set if it may have used more.
	Incomplete bool
	// Unreported is set if it got work done, and gave no figures at all. It then counts as its whole allowance.
	Unreported bool
}

// A poolKind says whether a pool is that of the attempts or that of the reviews.
type poolKind int

const (
	attempts poolKind = iota
	reviewing
)

// A budget shares out what a run may spend. Some clients tell their cost only when they end, so
// each start gets an allowance, and the allowances of those that run never add up to more than is left.
// Reviews have a pool of their own, so that finished work never waits for money that an attempt holds.
type budget struct {
	cost, tokens purse
}

// A purse is a budget in one unit. It has no limit at zero.
type purse struct {
	limit, used float64
	pools       [2]pool
}

// A pool is the attempts or the reviews, of which places may run at once.
type pool struct {
	places int
	// running are by job, or by the number of a review.
	running map[int]grant
	// largest is the most that one has used.
	largest float64
}

type grant struct{ allowed, used float64 }

func newBudget(rules Rules) budget {
	newPurse := func(limit float64) purse {
		p := purse{limit: limit}
		for kind := range p.pools {
			p.pools[kind] = pool{places: rules.Jobs, running: map[int]grant{}}
		}
		return p
	}
	return budget{cost: newPurse(rules.Budget.Cost), tokens: newPurse(float64(rules.Budget.Tokens))}
}

func (b *budget) spent() bool { return b.cost.spent() || b.tokens.spent() }

// offer returns the allowance of one more attempt or review. It reports false if that has
// to wait until others have ended, or if nothing is left. The price of some reviews is kept back.
func (b *budget) offer(kind poolKind, reviews int) (_ Spend, enough bool) {
	cost, enoughMoney := b.cost.offer(kind, reviews)
	tokens, enoughTokens := b.tokens.offer(kind, reviews)
	return Spend{Cost: cost, Tokens: int64(math.Ceil(tokens))}, enoughMoney && enoughTokens
}

func (b *budget) grant(kind poolKind, to int, allowance Spend) {
	b.cost.pools[kind].running[to] = grant{allowed: allowance.Cost}
	b.tokens.pools[kind].running[to] = grant{allowed: float64(allowance.Tokens)}
}

// update takes in what one has used so far, and reports whether that has grown in a unit with a limit.
func (b *budget) update(kind poolKind, of int, used Spend) (grew bool) {
	costGrew := b.cost.update(kind, of, used.Cost)
	tokensGrew := b.tokens.update(kind, of, float64(used.Tokens))
	return costGrew || tokensGrew
}

func (b *budget) usedUp(kind poolKind, of int) bool {
	return b.cost.usedUp(kind, of) || b.tokens.usedUp(kind, of)
}

// settle takes in the end of one.
func (b *budget) settle(kind poolKind, of int, bill Bill) {
	b.update(kind, of, bill.Spend)
	// A client that says it was capped may give no figures, and must still bring the end nearer.
	capShows := b.usedUp(kind, of)
	for _, p := range []*purse{&b.cost, &b.tokens} {
		pool := &p.pools[kind]
		own := pool.running[of]
		if bill.Unreported || bill.Capped && !capShows {
			p.update(kind, of, own.allowed)
		} else if bill.Incomplete && own.used == 0 {
			p.update(kind, of, pool.largest)
		}
		pool.largest = max(pool.largest, pool.running[of].used)
		delete(pool.running, of)
	}
}

// crumb is too small a part of a limit to be worth a start. Sums of costs are not exact.
const crumb = 1e-9

func (p *purse) spent() bool { return p.limit > 0 && p.used >= p.limit*(1-crumb) }

// usedUp allows for a client that stops a little short.
func (p *purse) usedUp(kind poolKind, of int) bool {
	own := p.pools[kind].running[of]
	return p.limit > 0 && own.used >= 0.9*own.allowed
}

// offer is an even part of what is left, or twice the most that one has used if that is more.
// So one that is capped gets twice as much the next time, and fewer run at once towards the end.
// A review gets at least what the dearest attempt used.
func (p *purse) offer(kind poolKind, reviews int) (allowance float64, enough bool) {
	if p.limit == 0 {
		return 0, true
	}
	pool := p.pools[kind]
	left := p.limit - p.used
	free := left - float64(reviews)*p.pools[reviewing].largest
	for _, other := range pool.running {
		free -= max(0, other.allowed-other.used)
	}
	enough = free > p.limit*crumb && free >= min(pool.largest, left)
	return min(free, max(left/float64(pool.places), 2*pool.largest, p.pools[attempts].largest)), enough
}

func (p *purse) update(kind poolKind, of int, used float64) (grew bool) {
	own, running := p.pools[kind].running[of]
	if !running || used <= own.used {
		return false
	}
	p.used += used - own.used
	own.used = used
	p.pools[kind].running[of] = own
	return p.limit > 0
}
