// Package doctor sets a repository up, and finds and repairs what is wrong with it.
package doctor
