// @ts-check
"use strict";

/** @typedef {{caption: string, size?: [number, number], changes: number[], borders?: number[], highlight: number[]}} Frame */
/** @typedef {{rows: number, columns: number, cells: Uint32Array}} Board */

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A tile is its label, colour, shape and whether it is a target.
 * @type {[[string, number, string, boolean][], Frame[], boolean]} */
const [tiles, pictures, hasDots] = JSON.parse(element("data").textContent ?? "");
const canvas = /** @type {HTMLCanvasElement} */ (element("board"));
const slider = /** @type {HTMLInputElement} */ (element("position"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

// Light enough for black labels; mostly Okabe and Ito's colours.
const PALETTE = [0xc8c8c8, 0xe69f00, 0x8fd0f5, 0x2bb38c, 0xf0e442, 0x4a90d9, 0xe8763a, 0xd98fb8, 0xa8dbb0, 0xab94e0];
/** The shapes that have a colour of their own. @type {Record<string, number>} */
const SHADES = { wall: 0x404040, paper: 0xffffff, margin: 0xffffff, split: 0xd0d0d0 };
// Browsers refuse larger canvases.
const MAX_SIDE = 16000;
const MAX_AREA = 64e6;

/** @type {Board} */
let board = { rows: 0, columns: 0, cells: new Uint32Array(0) };
/** The boards that a change of size has replaced. @type {Board[]} */
const replaced = [];
/** @type {Set<number>} */
const borders = new Set();
let current = -1;
let zoom = 1;
let timer = 0;

/** Trades a frame's changes with the board, so that doing it again takes them back.
 * @type {(frame: Frame) => void} */
function trade({ changes, borders: toggled = [] }) {
  for (const border of toggled) if (!borders.delete(border)) borders.add(border);
  for (let i = 0, cell = -1; i < changes.length; i += 2) {
    cell += changes[i] + 1;
    [board.cells[cell], changes[i + 1]] = [changes[i + 1], board.cells[cell]];
  }
}

/** @type {(target: number) => void} */
function go(target) {
  target = Math.max(0, Math.min(pictures.length - 1, target));
  while (current < target) {
    const frame = pictures[++current];
    if (frame.size) {
      replaced.push(board);
      const [rows, columns] = frame.size;
      board = { rows, columns, cells: new Uint32Array(rows * columns) };
    }
    trade(frame);
  }
  while (current > target) {
    const frame = pictures[current--];
    trade(frame);
    if (frame.size) board = replaced.pop() ?? board;
  }
  slider.value = String(current);
  element("counter").textContent = `${current + 1} / ${pictures.length}`;
  element("caption").textContent = pictures[current].caption;
  draw();
}

/** A cell's side in pixels: the board fits the window, unless that would hide its cells.
 * @type {() => number} */
function cellSide() {
  const { rows, columns } = board;
  const wide = (document.body.clientWidth - 36) / columns;
  const fit = Math.min(64, wide, Math.max((window.innerHeight - 190) / rows, 6));
  const most = Math.min(MAX_SIDE / Math.max(rows, columns), Math.sqrt(MAX_AREA / (rows * columns)));
  return Math.min(most, Math.max(1, Math.floor(Math.max(fit, rows < 32 ? 14 : 1) * zoom)));
}

/** @type {() => void} */
function draw() {
  const { rows, columns } = board;
  if (rows * columns === 0) return;
  const side = cellSide();
  const density = side >= 12 && rows * columns * side * side < 4e6 ? window.devicePixelRatio : 1;
  const rim = hasDots || borders.size > 0 ? 0.15 : 0;
  canvas.width = Math.ceil((columns + 2 * rim) * side * density);
  canvas.height = Math.ceil((rows + 2 * rim) * side * density);
  canvas.style.width = `${canvas.width / density}px`;
  pen.scale(side * density, side * density);
  pen.translate(rim, rim);

  let cell = 0;
  const path = pictures[current].highlight.map((offset) => (cell += offset));
  paintCells(new Set(path));
  if (side >= 12) paintLabels();
  if (side >= 6) paintMarks();
  if (side >= 3) paintBorders();
  paintHighlight(path, side);
}

/** A pixel a cell, scaled up; the cells outside a highlight are paler.
 * @type {(highlight: Set<number>) => void} */
function paintCells(highlight) {
  const { rows, columns, cells } = board;
  const stride = Math.ceil(Math.max(rows, columns) / MAX_SIDE);
  const image = new ImageData(Math.ceil(columns / stride), Math.ceil(rows / stride));
  for (let y = 0, at = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++, at += 4) {
      const cell = (y * columns + x) * stride;
      const [, hue, shape] = tiles[cells[cell]];
      const colour = SHADES[shape] ?? PALETTE[hue % PALETTE.length];
      image.data[at] = colour >> 16;
      image.data[at + 1] = (colour >> 8) & 255;
      image.data[at + 2] = colour & 255;
      image.data[at + 3] = cells[cell] === 0 ? 0 : highlight.size === 0 || highlight.has(cell) ? 255 : 110;
    }
  }
  const small = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  small.getContext("2d")?.putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(small, 0, 0, columns, rows);
}

/** @type {() => void} */
function paintLabels() {
  const { rows, columns, cells } = board;
  pen.fillStyle = "#fff";
  for (let x = 1; x < columns; x++) pen.fillRect(x - 0.02, 0, 0.04, rows);
  for (let y = 1; y < rows; y++) pen.fillRect(0, y - 0.02, columns, 0.04);
  // Some browsers round tiny fonts, so the text is set 20 times larger and scaled down.
  pen.save();
  pen.scale(1 / 20, 1 / 20);
  Object.assign(pen, { fillStyle: "#000", font: "11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  cells.forEach((tile, cell) => {
    const [[label, , shape], x, y] = [tiles[tile], 20 * (cell % columns), 20 * Math.floor(cell / columns)];
    pen.font = `${shape === "split" ? 7 : 11}px system-ui, sans-serif`;
    if (shape === "split") label.split("\\").forEach((half, upper) => pen.fillText(half, x + 6 + 8 * upper, y + 15 - 9 * upper, 9));
    else if (tile && shape !== "wall" && !(shape === "paper" && label === ".")) pen.fillText(label, x + 10, y + 11, 17);
  });
  pen.restore();
}

/** A ring on each target, and a border round each piece or region.
 * @type {() => void} */
function paintMarks() {
  const { columns, cells } = board;
  Object.assign(pen, { strokeStyle: "#000", fillStyle: "#000", lineWidth: 0.05 });
  cells.forEach((tile, cell) => {
    const [x, y] = [cell % columns, Math.floor(cell / columns)];
    if (tiles[tile][3]) {
      pen.beginPath();
      pen.arc(x + 0.5, y + 0.5, 0.38, 0, 2 * Math.PI);
      pen.stroke();
    }
    if (!hasDots && (tiles[tile][2] === "paper" || tiles[tile][2] === "split")) {
      pen.save();
      Object.assign(pen, { strokeStyle: "#888", lineWidth: 0.025 });
      pen.strokeRect(x, y, 1, 1);
      if (tiles[tile][2] === "split") pen.stroke(new Path2D(`M ${x} ${y} l 1 1`));
      pen.restore();
    }
    if (tiles[tile][2] !== "joined") return;
    if (x === 0 || cells[cell - 1] !== tile) pen.fillRect(x, y, 0.06, 1);
    if (x === columns - 1 || cells[cell + 1] !== tile) pen.fillRect(x + 0.94, y, 0.06, 1);
    if (cells[cell - columns] !== tile) pen.fillRect(x, y, 1, 0.06);
    if (cells[cell + columns] !== tile) pen.fillRect(x, y + 0.94, 1, 0.06);
  });
}

/** Thick lines between corners, and any dots on those.
 * @type {() => void} */
function paintBorders() {
  const { rows, columns } = board;
  /** @type {(corner: number, right: number, down: number) => void} */
  const paint = (corner, right, down) =>
    pen.fillRect((corner % (columns + 1)) - 0.045, Math.floor(corner / (columns + 1)) - 0.045, right + 0.09, down + 0.09);
  pen.fillStyle = "#000";
  for (const border of borders) paint(border >> 1, 1 - (border & 1), border & 1);
  for (let corner = 0; hasDots && corner < (rows + 1) * (columns + 1); corner++) paint(corner, 0, 0);
}

/** A line along a path that is one; otherwise a frame round each cell.
 * @type {(path: number[], side: number) => void} */
function paintHighlight(path, side) {
  const places = path.map((cell) => [cell % board.columns, Math.floor(cell / board.columns)]);
  const isPath = places.slice(1).every(([x, y], i) => Math.abs(x - places[i][0]) + Math.abs(y - places[i][1]) === 1);
  if (side < 3) return;
  pen.strokeStyle = pen.fillStyle = "#000";
  pen.lineWidth = Math.max(0.06, 1 / side);
  if (side >= 12 || !isPath) places.forEach(([x, y]) => pen.strokeRect(x + 0.06, y + 0.06, 0.88, 0.88));
  if (!isPath || places.length < 2) return;
  // Where there are labels, only the stretch between two cells is drawn.
  const inset = side >= 12 ? 0.32 : 0;
  pen.lineWidth = Math.max(0.14, 1 / side);
  for (let start = 1; start < places.length; start += 500) {
    pen.beginPath();
    places.slice(start, start + 500).forEach(([x, y], i) => {
      const [fromX, fromY] = places[start + i - 1];
      const [dx, dy] = [inset * (x - fromX), inset * (y - fromY)];
      pen.moveTo(fromX + 0.5 + dx, fromY + 0.5 + dy);
      pen.lineTo(x + 0.5 - dx, y + 0.5 - dy);
    });
    pen.stroke();
  }
  pen.fillRect(places[0][0] + 0.06, places[0][1] + 0.06, 0.22, 0.22);
}

/** @type {(on: boolean) => void} */
function play(on) {
  clearInterval(timer);
  element("play").textContent = on ? "Pause" : "Play";
  if (on && current === pictures.length - 1) go(0);
  const delay = Math.max(80, Math.min(700, 60000 / pictures.length));
  timer = on ? window.setInterval(() => (current + 1 < pictures.length ? go(current + 1) : play(false)), delay) : 0;
}

/** @type {(target: number) => void} */
function jump(target) {
  play(false);
  go(target);
}

/** @type {(factor: number) => void} */
function scale(factor) {
  zoom = Math.max(1 / 8, Math.min(32, zoom * factor));
  draw();
}

/** Each button's id, key and action. @type {[string, string, () => void][]} */
const controls = [
  ["first", "Home", () => jump(0)],
  ["back", "ArrowLeft", () => jump(current - 1)],
  ["play", " ", () => play(timer === 0)],
  ["step", "ArrowRight", () => jump(current + 1)],
  ["last", "End", () => jump(pictures.length)],
  ["smaller", "-", () => scale(1 / 2)],
  ["larger", "+", () => scale(2)],
];
for (const [id, , action] of controls) element(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const control = controls.find(([, key]) => key === event.key);
  if (!control || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  control[2]();
});
slider.max = String(pictures.length - 1);
slider.addEventListener("input", () => jump(Number(slider.value)));
window.addEventListener("resize", draw);
go(0);
