// Package culprit finds which works of a batch fail a check, in few runs and few waves of runs.
// It does no I/O: a [Checker] merges the works and runs the check.
//
// Works are known by their places in the queue. A probe is a set of them, merged onto the target
// in that order. A probe that failed is a lead, and is narrowed by probing its starts, until one
// work is left between a start that passed and a start that failed. A second failure there blames
// that work. A work whose file a failure names is first probed by itself. Stations that no lead
// needs probe the works of which nothing is known yet. The search ends
// when all that is not blamed has passed together.
//
// So a work is only ever blamed beside earlier works that land. Of two that fail together, it is the later.
package culprit
