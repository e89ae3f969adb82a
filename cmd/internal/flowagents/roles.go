package flowagents

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/markdown"
)

// RolesPath is the file that names a model for each kind of work, from a worktree's root.
const RolesPath = ".datum/config.json"

// Roles are the models that it names, by their roles. Each is MODEL@PROVIDER, or a model alone.
type Roles map[string]role

// The roles of delegated work, the lowest first.
const mechanical, implementation, design = "delegate-mechanical", "delegate-implementation", "delegate-design"

// ReadRoles reads those of the first of roots to have the file. With none they are empty.
func ReadRoles(roots ...string) (Roles, error) {
	for _, root := range roots {
		if root == "" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(root, filepath.FromSlash(RolesPath)))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var config struct{ Roles Roles }
		if err == nil {
			err = json.Unmarshal([]byte(markdown.DecodeText(data)), &config)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", RolesPath, err)
		}
		return config.Roles, nil
	}
	return nil, nil
}

// Ladder returns each model once, the lowest first.
func (r Roles) Ladder() (models []string) {
	for _, model := range []role{r[mechanical], r[implementation], r[design]} {
		if model != "" && !slices.Contains(models, string(model)) {
			models = append(models, string(model))
		}
	}
	return models
}

// Resolve returns the model of the role with a name, which may be "". Any other name is that of a model already.
func (r Roles) Resolve(name string) string {
	key := strings.ToLower(name)
	if model, isRole := r[key]; isRole || strings.HasPrefix(key, "delegate-") {
		return string(model)
	}
	return name
}

// MechanicalModel says, for a handoff, which model is named for mechanical work, or that none is.
func MechanicalModel(roots ...string) string {
	const source = "(roles.delegate-mechanical in " + RolesPath + ")"
	roles, err := ReadRoles(roots...)
	switch {
	case err != nil:
		return "unknown: " + err.Error()
	case roles[mechanical] == "":
		return "none is set " + source + ", so the caller's is inherited"
	}
	return string(roles[mechanical]) + " " + source
}

// role is a model's name, written alone or as the model field of an object.
type role string

func (r *role) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, (*string)(r))
	}
	var object struct {
		Model string `json:"model"`
	}
	err := json.Unmarshal(data, &object)
	*r = role(object.Model)
	return err
}
