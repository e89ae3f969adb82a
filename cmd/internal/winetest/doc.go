// Package winetest runs the Windows build under Wine: the tests of starting and ending commands
// and of locks, and the real binary.
package winetest
