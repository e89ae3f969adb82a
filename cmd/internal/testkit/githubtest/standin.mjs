// Serves emulate's GitHub, and GraphQL by GitHub's published schema, on
// two loopback ports. It prints both addresses, and ends when its input does.
// It is run in the folder that holds node_modules, with the seed as its argument.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createEmulator } from "emulate";

const seed = JSON.parse(process.argv[1]);
const rest = await createEmulator({ service: "github", port: 0, seed });

const choices = { Status: ["Todo", "Ready", "In Progress", "In Review", "Done"], Priority: ["P0", "P1", "P2"] };

const isIssueField = (name, facts) => name === "Priority" && Boolean(facts?.priorities);

function newProject(kind, login) {
  const cards = [];
  const project = {
    id: `project-${login}`,
    number: 7,
    owner: { __typename: kind, login },
    cards,
    fields: {
      nodes: [
        { __typename: "ProjectV2Field", id: "Title", name: "Title" },
        ...Object.entries(choices).map(([name, options]) => ({
          __typename: "ProjectV2SingleSelectField", id: name, name, isIssueField: (_, facts) => isIssueField(name, facts),
          options: options.map((name) => ({ id: `option-${name}`, name })),
        })),
      ],
    },
    items: cards,
  };
  return project;
}

const projects = [newProject("Organization", "acme"), newProject("User", "owner")];
const cardsOf = (issue) => projects.flatMap((p) => p.cards).filter((card) => card.content.id === issue);

function notFound(what, number) {
  throw Object.assign(new Error(`Could not resolve to ${what} with the number ${number}.`), { type: "NOT_FOUND" });
}

// The second argument of a field is the facts that the proxy sent with the query.
const rootValue = {
  viewer: (_, facts) => facts.viewer,
  repository: (_, facts) => ({
    issue: ({ number }) => facts.issues?.[number] ?? notFound("an Issue", number),
    pullRequest: ({ number }) => facts.pulls?.[number] ?? notFound("a PullRequest", number),
  }),
  repositoryOwner({ login }) {
    const project = projects.find((p) => p.owner.login === login);
    const projectV2 = ({ number }) => (number === project.number ? project : notFound("a ProjectV2", number));
    return project && { ...project.owner, projectV2 };
  },
  node: ({ id }) => ({ __typename: "Issue", id, projectItems: { nodes: cardsOf(id) } }),
  // The proxy keeps what these two change.
  dequeuePullRequest: () => ({}),
  disablePullRequestAutoMerge({ input }, facts) {
    const pull = Object.values(facts.pulls).find((pull) => pull.id === input.pullRequestId);
    if (pull.isInMergeQueue) throw Object.assign(new Error("Can't disable auto-merge for this pull request."), { type: "UNPROCESSABLE" });
    return {};
  },
  addProjectV2ItemById({ input }) {
    const project = projects.find((p) => p.id === input.projectId);
    let item = cardsOf(input.contentId).find((card) => card.project === project);
    if (!item) {
      const values = {};
      const fieldValueByName = ({ name }, facts) => {
        if (!isIssueField(name, facts)) return values[name] && { __typename: "ProjectV2ItemFieldSingleSelectValue", name: values[name] };
        const value = facts.priorities[input.contentId];
        return value && { __typename: "ProjectV2ItemIssueFieldValue", issueFieldValue: { __typename: "IssueFieldSingleSelectValue", name: value } };
      };
      item = { id: `card-${input.contentId}`, isArchived: false, project, values, fieldValueByName, content: { __typename: "Issue", id: input.contentId } };
      project.cards.push(item);
    }
    return { item };
  },
  clearProjectV2ItemFieldValue({ input }) {
    const card = projects.find((p) => p.id === input.projectId).cards.find((card) => card.id === input.itemId);
    delete card.values[input.fieldId];
    return { projectV2Item: card };
  },
  updateProjectV2ItemFieldValue({ input }) {
    const card = projects.find((p) => p.id === input.projectId).cards.find((card) => card.id === input.itemId);
    card.values[input.fieldId] = choices[input.fieldId].find((name) => `option-${name}` === input.value.singleSelectOptionId);
    return { projectV2Item: card };
  },
};

// pageOf makes one page of a connection from all of its nodes.
function pageOf(all, { first, last, after, before, itemTypes }) {
  const size = first ?? last;
  if (size === undefined || size > 100) throw Object.assign(new Error("A connection takes a first or a last of at most 100."), { type: "EXCESSIVE_PAGINATION" });
  const kinds = itemTypes?.map((type) => type.replaceAll("_", ""));
  const nodes = all.filter((node) => !kinds || kinds.includes(node.__typename.toUpperCase()));
  let from = Number(after ?? 0);
  let to = Number(before ?? nodes.length);
  if (first === undefined) from = Math.max(from, to - last);
  else to = Math.min(to, from + first);
  const pageInfo = { hasPreviousPage: from > 0, startCursor: String(from), hasNextPage: to < nodes.length, endCursor: String(to) };
  return { nodes: nodes.slice(from, to), totalCount: nodes.length, pageInfo };
}

// The schema is large, and most tests make no query.
let loading;
async function load() {
  const [{ graphql, buildClientSchema, defaultFieldResolver, getNamedType }, published] = await Promise.all([import("graphql"), import("@octokit/graphql-schema")]);
  const schema = buildClientSchema(published.schema.json);
  function fieldResolver(source, args, facts, info) {
    const value = defaultFieldResolver(source, args, facts, info);
    return Array.isArray(value) && getNamedType(info.returnType).name.endsWith("Connection") ? pageOf(value, args) : value;
  }
  return ({ query, variables, facts }) => graphql({ schema, source: query, rootValue, variableValues: variables, contextValue: facts, fieldResolver });
}

const projectServer = createServer(async (request, response) => {
  const run = await (loading ??= load());
  const { data, errors } = await run(await json(request));
  response.setHeader("Content-Type", "application/json");
  response.end(JSON.stringify({ data, errors: errors?.map((e) => ({ message: e.message, type: e.originalError?.type })) }));
});
projectServer.listen(0, "127.0.0.1", () => console.log(rest.url.replace("localhost", "127.0.0.1"), `http://127.0.0.1:${projectServer.address().port}`));
process.stdin.on("end", () => process.exit()).resume();
