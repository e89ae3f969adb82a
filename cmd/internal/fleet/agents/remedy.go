package agents

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	// harmfulPrograms act as another user, on other machines or processes, or on what is not the project's.
	harmfulPrograms = "sudo, su, doas, pkexec, rm, rmdir, shred, dd, mkfs, fdisk, mount, umount, chown, chmod, ln, truncate, tee, kill, pkill, killall, " +
		"shutdown, reboot, systemctl, service, launchctl, crontab, ssh, scp, sftp, rsync, nc, ncat, socat, apt, apt-get, dpkg, dnf, yum, apk, pacman, brew, snap, " +
		"pipx, twine, security, gpg, printenv, eval, source, ., aws, gcloud, az, kubectl, gh, glab, heroku, fly, flyctl, vercel, netlify"
	// harmfulWords are what such a command has among its arguments, whatever the program.
	harmfulWords = "publish, unpublish, deploy, release, push, upload, login, logout, adduser, token, auth, destroy, apply, delete, prune, drop, yank, " +
		"global, -g, --global, --system, --user, --privileged, --break-system-packages"
	// harmfulStarts are more of them, by how they begin.
	harmfulStarts = "go install, cargo install, gem install, uv tool, npm link, npm config, dotnet tool, docker rm, docker rmi, docker kill, docker system, docker volume"
	// harmlessGit are the only other commands of git that are worth a rule.
	harmlessGit = "fetch, describe, shortlog, bisect, submodule, lfs, ls-remote, show-ref, for-each-ref, range-diff, diff-tree, name-rev, format-patch, am"
	// multiTools do too much to be allowed without the word that follows them.
	multiTools = "git, go, cargo, npm, pnpm, yarn, bun, deno, pip, pip3, uv, poetry, gem, bundle, composer, dotnet, mix, docker, podman, terraform, tofu, helm, pulumi, " +
		"sh, bash, zsh, dash, fish, perl, find"
)

// operand matches a subcommand, or the name of a script in the project.
var operand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\./)?[a-zA-Z][\w:/-]*(\.[a-z]+)?$`) })

// isRisky reports whether the call does harm, or would with some further arguments.
func (c call) isRisky() bool {
	isWrapper := slices.Contains(wrappers, c.program())
	isBare := slices.Contains(listed(multiTools), c.program()) && c.subcommand() == ""
	return isWrapper || isBare || c.isHarmful()
}

func (c call) isHarmful() bool {
	program := c.program()
	if program == "git" {
		return !slices.Contains(slices.Concat(listed(gitCommands), listed(harmlessGit)), c.subcommand())
	}
	isListed := slices.Contains(listed(harmfulPrograms), program) || strings.HasPrefix(program, "mkfs")
	if isListed || slices.Contains(listed(harmfulStarts), program+" "+c.subcommand()) {
		return true
	}
	// A script's name counts too, as in ./deploy.sh and release:beta.
	named := strings.FieldsFunc(program+" "+c.subcommand(), func(r rune) bool { return strings.ContainsRune(" ./:_-", r) })
	return slices.ContainsFunc(slices.Concat(c.words[1:], named), func(word string) bool {
		return slices.Contains(listed(harmfulWords), strings.Trim(word, `"'`))
	})
}

// subcommand returns the first argument if that is an operand, and otherwise "".
func (c call) subcommand() string {
	if len(c.words) < 2 || !operand().MatchString(c.words[1]) {
		return ""
	}
	return c.words[1]
}

// rule returns the shortest rule that allows the call and says what it is for.
func (c call) rule() string {
	words := slices.Concat(c.settings, c.words[:1])
	isFile := strings.ContainsAny(c.subcommand(), "./")
	if c.subcommand() != "" && (!isFile || slices.Contains(listed(multiTools), c.program())) {
		words = append(words, c.subcommand())
	}
	return strings.Join(words, " ")
}

// remedy returns the rules that would let a line run. There are none if any part of it
// is risky, or if the client refused it for something else, such as a path. shown is the line without its secrets.
func (l list) remedy(line, shown string) (rules []string) {
	const longestRule = 80
	for _, c := range callsIn(line) {
		if l.forbids(c.String()) {
			return nil
		}
		if l.allows(c.String()) {
			continue
		}
		rule := c.rule()
		isFit := plainRule().MatchString(rule) && len(rule) <= longestRule && strings.Contains(shown, rule)
		if c.isRisky() || !isFit {
			return nil
		}
		rules = append(rules, rule)
	}
	rules = withoutRepeats(rules)
	if len(l.allowed) == 0 || len(rules) > mostRules {
		return nil
	}
	return rules
}
