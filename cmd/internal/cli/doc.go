// Package cli is the command line. It turns flags into a request to package
// work, and the answer into JSON or into text for people. It holds no rule.
//
// With --json a command prints exactly one object on stdout, failures too.
// Otherwise the answer goes to stdout, and warnings, errors and hints to
// stderr. All text for people goes through package tty, which is what keeps a
// page's control characters from the terminal.
package cli
