// Package queue knows the finished work that the target lacks: the order in which it
// lands, why some of it has to wait, and how it is sent back to an agent.
//
// It merges nothing. Package land does that, and package pulls has GitHub do it. Both get
// their work from an [Intake], and write what became of each item in [Results].
package queue
