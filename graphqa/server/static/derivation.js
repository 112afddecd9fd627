// A CCG derivation as linguists write one: the words on top, and a line for each rule below.

import { element } from "./dom.js";

export function drawDerivation(fragments) {
  const grid = element("div", { class: "proof" });
  let column = 1;

  function put(box, row, start) {
    box.style.gridArea = `${row} / ${start} / ${row + 1} / ${column}`;
    grid.append(box);
    return row;
  }

  /** Places a node under its children, and returns its row. */
  function place(node) {
    const start = column;
    if (!node.children) column += 1;
    const above = node.children?.map(place) ?? [put(element("div", { class: "word" }, node.text), 1, start)];
    const rule = node.rule ? [element("small", {}, node.rule)] : [];
    const parts = node.category.split(/(?<=\))(?=[/\\])/).flatMap((part) => [element("wbr", {}), part]);
    const step = element("div", { class: "step" }, element("span", {}, ...parts), ...rule);
    return put(step, Math.max(...above) + 1, start);
  }

  fragments.forEach(place);
  return grid;
}
