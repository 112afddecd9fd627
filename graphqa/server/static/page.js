// The page shows whatever its address asks, so that every question and reading has a link.

import { completeNames } from "./completion.js";
import { drawDerivation } from "./derivation.js";
import { byId, copier, counted, element, getJson, latestOnly } from "./dom.js";
import { allowRunning, showQuery } from "./editor.js";
import { drawGrounded, drawUngrounded } from "./graphs.js";
import { cell, table } from "./tables.js";

const GLIMPSE = 3;
const input = byId("question");
const closeNames = completeNames(input, byId("names"));
const nextSignal = latestOnly();

function go(search) {
  if (search !== location.search) history.pushState(null, "", search);
  return load();
}

function link(parameters, ...content) {
  const search = `?${new URLSearchParams(parameters)}`;
  const anchor = element("a", { href: search }, ...content);
  anchor.addEventListener("click", async (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    await go(search);
    if (!anchor.isConnected) byId("verdict").focus();
  });
  return anchor;
}

function say(text, kind = "quiet") {
  Object.assign(byId("status"), { textContent: text, className: kind });
}

async function load() {
  const address = new URLSearchParams(location.search);
  const [question, choice] = [address.get("question") ?? "", address.get("choice")];
  const signal = nextSignal();
  closeNames();
  input.value = question;
  document.title = question ? `${question} · GraphQA` : "GraphQA";
  say(question && "Asking…");
  byId("result").setAttribute("aria-busy", true);
  if (!question) {
    byId("result").hidden = true;
    return;
  }
  const picked = choice === null ? {} : { choice, min_confidence: 0 };
  try {
    show(await getJson(`trace?${new URLSearchParams({ question, ...picked })}`, signal), Number(choice));
  } catch (error) {
    if (signal.aborted) return;
    byId("result").hidden = true;
    say(error.message, "error");
  }
}

function show({ result, readings, parse, grounded }, choice) {
  const verdicts = { empty: "The graph holds none", declined: "No answer" };
  const verdict = verdicts[result.status] ?? counted(result.answers.length, "answer");
  const rows = result.answers.map((answer) => (Array.isArray(answer) ? answer : [answer]));
  say(`${verdict}.`, "unseen");
  byId("verdict").textContent = verdict;
  byId("answers").replaceChildren(
    ...(rows.length ? [table(result.columns, rows)] : []),
    ...[result.reason, ...result.notes].filter(Boolean).map((note) => element("p", {}, note)),
  );
  showDetails(result);
  showReadings(result, readings, choice);
  showQuery(result.sparql);
  byId("derivation").replaceChildren(drawDerivation(parse.derivations));
  byId("formula").textContent = parse.logical_form.text;
  byId("ungrounded").replaceChildren(drawUngrounded(parse.graph));
  byId("grounded").replaceChildren(grounded ? drawGrounded(grounded) : "None: the question was declined.");
  byId("result").hidden = false;
  byId("result").removeAttribute("aria-busy");
}

function showDetails({ reading, confidence, links, ms }) {
  const gauge = element("meter", { value: confidence, "aria-label": "Confidence" });
  const names = links.flatMap((found) => ["; ", `“${found.text}” is `, cell(found.iri ? found : found.value)]);
  const details = {
    "Read as": reading ? [reading] : [],
    Confidence: [gauge, ` ${Math.round(100 * confidence)}%`],
    Names: names.slice(1),
    Time: [`${Math.ceil(ms)} ms`],
  };
  const given = Object.entries(details).filter(([, content]) => content.length);
  byId("details").replaceChildren(
    ...given.flatMap(([name, content]) => [element("dt", {}, name), element("dd", {}, ...content)]),
  );
}

/** The close rivals, with a glimpse of their answers, and then the rest of the best readings. */
function showReadings({ question, reading, alternatives }, readings, choice) {
  const listed = new Set([reading]);
  const others = [...alternatives, ...readings].filter(
    (other) => !(reading && other.choice === choice) && !listed.has(other.reading) && listed.add(other.reading),
  );
  const item = (other) => {
    const cells = other.answers?.flat() ?? [];
    const first = cells.slice(0, GLIMPSE).flatMap((each) => [", ", cell(each?.label ?? each?.iri ?? each)]);
    const glimpse = element("div", { class: "quiet" }, ...first.slice(1), cells.length > GLIMPSE ? ", …" : "");
    return element("li", {}, link({ question, choice: other.choice }, other.reading), glimpse);
  };
  byId("readings").replaceChildren(...others.map(item));
  Object.assign(byId("others"), { hidden: !others.length, open: alternatives.length > 0 });
}

async function introduce() {
  const { triples, examples, sparql } = await getJson("about");
  byId("size").textContent = triples === null ? "" : counted(triples, "triple");
  byId("examples").replaceChildren(...examples.map((question) => element("li", {}, link({ question }, question))));
  if (sparql) allowRunning();
}

byId("asking").addEventListener("submit", (event) => {
  event.preventDefault();
  go(`?${new URLSearchParams({ question: input.value.trim() })}`);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea")) return;
  event.preventDefault();
  input.focus();
  input.select();
});
copier(byId("share"), () => location.origin + location.pathname + location.search);
addEventListener("popstate", load);
load();
introduce().catch((error) => say(error.message, "error"));
