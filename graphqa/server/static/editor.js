// The SPARQL of an answer, to copy, or to edit and run.

import { byId, copier, counted, element, latestOnly, request } from "./dom.js";
import { table } from "./tables.js";

const LONGEST_TEXT = 100_000;
const box = byId("sparql");
const nextSignal = latestOnly();

export function showQuery(sparql) {
  nextSignal();
  byId("query").hidden = !sparql;
  box.value = sparql ?? "";
  box.rows = Math.min(box.value.split("\n").length + 1, 18);
  byId("rows").replaceChildren();
}

export function allowRunning() {
  box.readOnly = byId("run").hidden = false;
}

async function run(event) {
  event.preventDefault();
  const signal = nextSignal();
  byId("rows").replaceChildren(element("p", { class: "quiet" }, "Running…"));
  const headers = {
    "Content-Type": "application/sparql-query",
    Accept: "application/sparql-results+json, text/turtle",
  };
  try {
    const response = await request("sparql", { method: "POST", body: box.value, headers, signal });
    const isTable = response.headers.get("Content-Type").includes("json");
    byId("rows").replaceChildren(...(isTable ? rows(await response.json()) : text(await response.text())));
  } catch (error) {
    if (!signal.aborted) byId("rows").replaceChildren(element("p", { class: "error" }, error.message));
  }
}

function rows({ head, results, boolean }) {
  if (!results) return [table(["ASK"], [[boolean]])];
  const term = (found) => {
    if (found?.type === "triple") return JSON.stringify(found.value);
    return found?.type === "uri" ? { iri: found.value } : found?.value;
  };
  const found = results.bindings.map((row) => head.vars.map((name) => term(row[name])));
  return [element("p", { class: "quiet" }, counted(found.length, "row")), table(head.vars, found)];
}

function text(turtle) {
  const rest = turtle.length > LONGEST_TEXT ? "\n… The rest is not shown. Use /sparql for it all." : "";
  return [element("pre", { tabindex: 0 }, turtle.slice(0, LONGEST_TEXT) + rest || "No triples.")];
}

byId("running").addEventListener("submit", run);
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !box.readOnly) run(event);
});
copier(byId("copy"), () => box.value);
