// Has npm's own cmd-shim write the shims of a script and of a program.
// Usage: node shims.cjs NPM FOLDER
const fs = require("node:fs");
const path = require("node:path");
const { createRequire } = require("node:module");

const [npm, folder] = process.argv.slice(2);
const cmdShim = createRequire(fs.realpathSync(npm))("cmd-shim");
const contents = { "cli.js": "#!/usr/bin/env -S node --no-warnings\n", "cli.exe": "MZ" };

for (const [name, content] of Object.entries(contents)) {
  const file = path.join(folder, "node_modules", "tool", name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  cmdShim(file, path.join(folder, name));
}
