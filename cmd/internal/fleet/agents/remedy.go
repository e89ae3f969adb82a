package agents

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/plain"
)

const (
	// harmfulPrograms act as another user, on other machines or processes, or on what is not the project's, or run any text.
	harmfulPrograms = "sudo, su, doas, pkexec, rm, rmdir, shred, dd, mkfs, fdisk, mount, umount, chown, chmod, ln, truncate, tee, kill, pkill, killall, " +
		"shutdown, reboot, systemctl, service, launchctl, crontab, ssh, scp, sftp, rsync, nc, ncat, socat, apt, apt-get, dpkg, dnf, yum, apk, pacman, brew, snap, " +
		"pipx, twine, security, gpg, printenv, eval, source, ., awk, gawk, mawk, curl, wget, gh, glab"
	// serviceTools deploy, or change databases. They count wherever a command names them, as in `docker compose exec db psql`.
	serviceTools = "aws, gcloud, gsutil, bq, az, doctl, kubectl, oc, helm, helmfile, argocd, skaffold, nomad, vault, ansible, ansible-playbook, terraform, tofu, " +
		"terragrunt, pulumi, cdk, sam, sst, serverless, sls, eb, amplify, heroku, fly, flyctl, vercel, vc, netlify, netlify-cli, ntl, wrangler, firebase, " +
		"firebase-tools, supabase, railway, surge, gh-pages, kamal, cap, fastlane, eas, goreleaser, stripe, " +
		"psql, pgcli, dropdb, dropuser, createdb, createuser, pg_restore, pg_ctl, mysql, mysqladmin, mysqlsh, mariadb, sqlite3, sqlcmd, sqlplus, duckdb, " +
		"mongo, mongosh, mongorestore, redis-cli, valkey-cli, cqlsh, clickhouse-client, cockroach, turso, pscale, " +
		"flyway, liquibase, alembic, dbmate, goose, atlas, sqitch, dbt, prisma, drizzle-kit, knex, sequelize, sequelize-cli, typeorm, diesel, sqlx"
	// harmfulWords are what such a command has among its arguments, whatever the program.
	harmfulWords = "publish, unpublish, deploy, release, push, upload, login, logout, adduser, token, auth, destroy, apply, delete, prune, drop, migrate, db, ecto, yank, " +
		"global, -g, --global, --system, --user, --privileged, --break-system-packages"
	// harmfulStarts are more of them, by how they begin.
	harmfulStarts = "go install, cargo install, gem install, uv tool, npm link, npm config, dotnet tool, docker rm, docker rmi, docker kill, docker system, docker volume, " +
		"docker run, docker exec, docker container, podman run, podman exec, podman container, git bisect run, git submodule foreach, git lfs migrate"
	// harmlessGit are the only other commands of git that are worth a rule.
	harmlessGit = "fetch, describe, shortlog, bisect, submodule, lfs, ls-remote, show-ref, for-each-ref, range-diff, diff-tree, name-rev, format-patch, am"
	// multiTools do too much to be allowed without the word that follows them.
	multiTools = "git, go, cargo, npm, pnpm, yarn, bun, deno, pip, pip3, uv, poetry, gem, bundle, composer, dotnet, mix, docker, podman, find, " +
		"make, just, task, rake, rails, mvn, mvnw, gradle, gradlew"
)

// operand matches a subcommand, or the name of a script in the project.
var operand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\./)?[a-zA-Z][\w:/-]*(\.[a-z]+)?$`) })

// isRisky reports whether the call is known to do harm, or would with some further arguments.
func (c call) isRisky() bool {
	const mostWords = 200 // each may be a runner of the rest
	if len(c.words) > mostWords || slices.Contains(wrappers, c.name()) || c.isHarmful() {
		return true
	}
	runner, inner := c.unwrap()
	if runner != nil {
		return inner == nil || inner.isRisky()
	}
	return slices.Contains(listed(multiTools), c.name()) && c.subcommand() == ""
}

// name is the program's without its version or its ending, as "python" is for python3.12.exe.
func (c call) name() string {
	name := strings.ToLower(c.program())
	for _, ending := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, ending)
	}
	if short := strings.TrimRight(name, "0123456789."); slices.Contains(listed(runners), short) {
		return short
	}
	return name
}

// start returns the first of a list's entries that the call begins with, however its program is spelled, or "".
func (c call) start(list string) string {
	line := c.name() + " " + strings.Join(c.words[1:min(len(c.words), 3)], " ")
	for _, entry := range listed(list) {
		if begins(line, entry) {
			return entry
		}
	}
	return ""
}

// isOurs reports whether the call may start this program. Its commands for agents are allowed already.
func (c call) isOurs() bool {
	isName := func(word string) bool { return strings.Contains(strings.ToLower(path.Base(word)), "pull-work") }
	return slices.ContainsFunc(c.words[:min(len(c.words), 2)], isName)
}

func (c call) isHarmful() bool {
	program := c.name()
	if c.isOurs() || c.start(harmfulStarts) != "" {
		return true
	}
	if program == "git" {
		return !slices.Contains(slices.Concat(listed(gitCommands), listed(harmlessGit)), c.subcommand())
	}
	isVariant := strings.HasPrefix(program, "mkfs") || strings.HasPrefix(program, "git-")
	isListed := isVariant || slices.Contains(listed(harmfulPrograms), program)
	services := listed(serviceTools)
	isService := func(word string) bool { return slices.Contains(services, word) }
	if isListed || isService(program) || slices.ContainsFunc(c.words, isService) {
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
	runner, inner := c.unwrap()
	if inner != nil {
		what := inner.rule()
		if strings.ContainsAny(inner.words[0], "./") {
			what = inner.words[0] // a script says what it is for
		}
		return strings.Join(slices.Concat(c.settings, runner, []string{what}), " ")
	}
	words := slices.Concat(c.settings, c.words[:1])
	isFile := strings.ContainsAny(c.subcommand(), "./")
	if c.subcommand() != "" && (!isFile || slices.Contains(listed(multiTools), c.name())) {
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
		if c.isRisky() {
			return nil
		}
		rule := c.rule()
		isFit := plainRule().MatchString(rule) && len(rule) <= longestRule && strings.Contains(shown, rule)
		if !isFit {
			return nil
		}
		rules = append(rules, rule)
	}
	rules = plain.Distinct(rules)
	if len(l.allowed) == 0 || len(rules) > mostRules {
		return nil
	}
	return rules
}
