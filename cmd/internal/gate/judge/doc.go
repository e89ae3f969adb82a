// Package judge takes finished work through the gate. It gathers what [selection.Case] has to
// know, and carries out the ruling: it returns the work, holds it, or asks for its review.
//
// It runs no check. Package land does, and adds what that shows to a [Docket].
package judge
