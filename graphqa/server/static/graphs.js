// The ungrounded and grounded graphs in SVG, each laid out as a tree that hangs from its target.

import { shape } from "./dom.js";

const LINE = 16;
const PADDING = 12;
const GAP = 22;
const DROP = 58;
const BEND = 46;
const WIDEST = 30;
const SMALLEST = 0.75; // A wider picture scrolls, so that its text stays legible.
const ruler = document.createElement("canvas").getContext("2d");

export function drawUngrounded({ nodes, roles, ties }) {
  const scope = (part) => (part.scope.length ? [`[${part.scope.join(", ")}]`] : []);
  const vertices = nodes.map((node) => ({
    kind: node.marks.includes("TARGET") ? "target" : node.kind,
    label: node.label,
    notes: [[...node.modifiers, ...node.types].join(" "), node.marks.join(" "), ...scope(node)],
  }));
  const arcs = [...roles, ...ties].map((arc) => ({ ...arc, label: [arc.label, ...scope(arc)].join(" ") }));
  return draw("ungrounded", vertices, arcs);
}

export function drawGrounded({ nodes, edges }) {
  return draw("grounded", nodes.map((node) => ({ ...node, notes: [] })), edges, 0);
}

function draw(name, vertices, edges, root = vertices.findIndex(({ kind }) => kind === "target")) {
  ruler.font = `13px ${getComputedStyle(document.body).fontFamily}`;
  const boxes = vertices.map(measured);
  const arcs = edges.map((edge) => ({ ...edge, from: boxes[edge.source], to: boxes[edge.target] }));
  const trees = [boxes[root], ...boxes].filter((box) => box && plant(box, arcs));
  const tallest = Math.max(0, ...boxes.map((box) => box.height));
  const margin = arcs.some((arc) => !arc.straight) ? BEND : 4;
  let width = 0;
  for (const tree of trees) width += arrange(tree, width, margin + tallest / 2, tallest + DROP);
  const height = Math.max(0, ...boxes.map((box) => box.y + box.height / 2)) + margin;
  const tip = { id: `${name}-tip`, viewBox: "0 0 8 8", refX: 8, refY: 4, orient: "auto" };
  const said = arcs.map(({ from, label, to }) => `${from.label} ${label} ${to.label}`).join("; ");
  const picture = shape(
    "svg",
    { viewBox: `${4 - margin} 0 ${width + 2 * margin - 8} ${height}`, role: "img", "aria-label": said || name },
    shape("marker", { ...tip, markerWidth: 7, markerHeight: 7 }, shape("path", { d: "M0 0 8 4 0 8z" })),
    ...arcs.map((arc) => drawArc(arc, tip.id)),
    ...boxes.map(drawBox),
  );
  picture.style.maxWidth = `${width + 2 * margin}px`;
  picture.style.minWidth = `${SMALLEST * width}px`;
  return picture;
}

function measured(vertex) {
  const words = new RegExp(`\\S.{0,${WIDEST}}(?=\\s|$)|\\S{1,${WIDEST}}`, "gu");
  const head = vertex.label.match(words)?.slice(0, 4) ?? [""];
  const lines = [...head, ...vertex.notes.filter(Boolean)];
  const width = Math.max(...lines.map(textWidth)) + 2 * PADDING;
  return { ...vertex, lines, named: head.length, width, height: LINE * lines.length + PADDING };
}

const textWidth = (text) => ruler.measureText(text).width;

/** Grows a tree from a box, breadth first, unless the box is already in one. */
function plant(root, arcs) {
  if (root.children) return false;
  root.children = [];
  for (const queue = [root]; queue.length; ) {
    const box = queue.shift();
    for (const arc of arcs) {
      const other = arc.from === box ? arc.to : arc.to === box ? arc.from : box;
      if (other.children) continue;
      arc.straight = true;
      box.children.push(Object.assign(other, { children: [], lead: textWidth(arc.label) }));
      queue.push(other);
    }
  }
  return true;
}

/** The room for a subtree. An arc's label is part of the way down, where siblings are closer. */
function breadth(box, crowded = false) {
  const below = box.children.reduce((sum, child) => sum + breadth(child, box.children.length > 1), 0);
  return Math.max(box.width + GAP, (box.lead ?? 0) * (crowded ? 1.8 : 1) + GAP, below);
}

function arrange(box, left, y, step, room = breadth(box)) {
  Object.assign(box, { x: left + room / 2, y });
  const rooms = box.children.map((child) => breadth(child, box.children.length > 1));
  let at = box.x - rooms.reduce((sum, each) => sum + each, 0) / 2;
  box.children.forEach((child, n) => (at += arrange(child, at, y + step, step, rooms[n])));
  return room;
}

function drawArc({ from, to, label, iri, straight }, tip) {
  const across = Math.atan2(to.y - from.y, to.x - from.x) + Math.PI / 2;
  const bend = straight ? 0 : 2 * BEND;
  const via = {
    x: (from.x + to.x) / 2 + bend * Math.cos(across),
    y: (from.y + to.y) / 2 + bend * Math.sin(across),
  };
  const end = (box, other) =>
    straight ? { x: box.x, y: box.y + (Math.sign(other.y - box.y) * box.height) / 2 } : rim(box, via);
  const [a, b] = [end(from, to), end(to, from)];
  const t = !straight ? 0.5 : to.y > from.y ? 0.6 : 0.4;
  const along = (axis) => (1 - t) ** 2 * a[axis] + 2 * t * (1 - t) * via[axis] + t ** 2 * b[axis];
  if (straight) Object.assign(via, { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  return shape(
    "g",
    { class: "arc" },
    shape("title", {}, iri ?? label),
    shape("path", { d: `M${a.x} ${a.y}Q${via.x} ${via.y} ${b.x} ${b.y}`, "marker-end": `url(#${tip})` }),
    shape("text", { x: along("x"), y: along("y") }, label),
  );
}

/** Where a line from the middle of a box towards a point leaves it. */
function rim(box, point) {
  const [dx, dy] = [point.x - box.x, point.y - box.y];
  const share = Math.min(box.width / 2 / Math.abs(dx), box.height / 2 / Math.abs(dy));
  return { x: box.x + dx * share, y: box.y + dy * share };
}

function drawBox({ x, y, width, height, kind, label, lines, named }) {
  const rx = ["entity", "value", "class", "operator"].includes(kind) ? 4 : 14;
  const top = y - (LINE * (lines.length - 1)) / 2;
  return shape(
    "g",
    { class: `vertex ${kind}` },
    shape("title", {}, `${label} (${kind})`),
    shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx }),
    ...lines.map((line, n) => shape("text", { x, y: top + LINE * n, class: n < named ? "" : "note" }, line)),
  );
}
