// Answers and SPARQL results as tables, a page at a time.

import { element } from "./dom.js";

const FIRST = 20;
const MORE = 500;

/** A value, or an entity. Only a web address becomes a link. */
export function cell(value) {
  if (value === null || value === undefined) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return String(value);
  const name = value.label || value.iri;
  if (!/^https?:\/\//i.test(value.iri)) return element("span", { title: value.iri }, name);
  return element("a", { href: value.iri, title: value.iri, rel: "noreferrer" }, name);
}

export function table(columns, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((each) => element(tag, {}, cell(each))));
  const body = element("tbody", {});
  const more = element("button", { type: "button" });

  function extend(count) {
    const shown = body.children.length;
    body.append(...rows.slice(shown, shown + count).map((cells) => row("td", cells)));
    const left = rows.length - body.children.length;
    more.textContent = `Show more (${left.toLocaleString("en")} left)`;
    more.hidden = !left;
  }

  more.addEventListener("click", () => extend(MORE));
  extend(FIRST);
  const grid = element("table", {}, element("thead", {}, row("th", columns)), body);
  return element("div", { class: "rows" }, grid, more);
}
