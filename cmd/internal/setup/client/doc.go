// Package client joins a coding agent's client to the backlog, for use with a
// person at the keyboard. [Plan] adds the MCP server, the playbook and hooks to
// the client's own files, and [Hook] answers those hooks.
//
// The files are the user's. An edit only ever adds what is missing, and leaves
// their other bytes as they are.
package client
