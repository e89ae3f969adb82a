package client

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// A serverEntry is an MCP server in any client's settings, where a command may be a word or a list.
type serverEntry struct {
	Command, Args any
	Enabled       *bool
}

var runsOurServer = regexp.MustCompile(`pull-work(\.exe)?\W(.*\W)?mcp\b`)

func serversIn(text []byte, key string) map[string]serverEntry {
	return valueAt[map[string]serverEntry](text, key)
}

// ourServer returns the name under which this tool's server is set up, or "".
func ourServer(servers map[string]serverEntry) string {
	for _, name := range append([]string{serverName}, slices.Sorted(maps.Keys(servers))...) {
		if runsOurServer.MatchString(fmt.Sprintln(servers[name].Command, servers[name].Args)) {
			return name
		}
	}
	return ""
}

// server adds entry to the servers under a key of a JSON file, unless ours is among them.
func server(key, entry string) func([]byte) ([]byte, error) {
	return func(old []byte) ([]byte, error) {
		if ourServer(serversIn(old, key)) != "" {
			return old, nil
		}
		return addMember(old, entry, key, serverName)
	}
}

type codexConfig struct {
	Servers map[string]serverEntry `toml:"mcp_servers"`
}

func addCodexServer(old []byte) ([]byte, error) {
	var config codexConfig
	if err := toml.Unmarshal(old, &config); err != nil {
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := bad.Position()
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		return nil, err
	}
	if _, ok := config.Servers[serverName]; ok || ourServer(config.Servers) != "" {
		return old, nil
	}
	edited := appendSection(old, codexServer)
	if toml.Unmarshal(edited, &config) != nil {
		return nil, errors.New("mcp_servers is an inline table, which cannot be added to")
	}
	return edited, nil
}
