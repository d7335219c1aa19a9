// @ts-check
"use strict";

/** @typedef {{isAside: boolean, scope: number[], grounds: number[], groundSides: number[], newSides: number[]}} Step */
/** @typedef {{caption: string, size?: [number, number], changes: number[], lines?: number[], highlight: number[], step?: Step}} Frame */
/** @typedef {{rows: number, columns: number, cells: Uint32Array}} Board */
/** The cells from one corner up to another. @typedef {{left: number, top: number, right: number, bottom: number}} Area */

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A tile is its label, colour, shape and whether it is a target.
 * @type {[[string, number, string, boolean][], Frame[], boolean, [string[], string[]]]} */
const [tiles, pictures, hasDots, [rowNames, columnNames]] = JSON.parse(element("data").textContent ?? "");
const canvas = /** @type {HTMLCanvasElement} */ (element("board"));
const slider = /** @type {HTMLInputElement} */ (element("position"));
const unfold = /** @type {HTMLInputElement} */ (element("unfold"));
const view = element("view");
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** The room before the board and after it, in cells. */
const BEFORE = rowNames.length > 0 ? 0.9 : 0.15;
const AFTER = 0.15;
/** A cell's side in pixels: the least with a label, the most that following a move zooms to, and the most of all. */
const READABLE = 9;
const FOLLOWING = 24;
const LARGEST = 64;
const DECIDED = "#ffc400";
const GROUND = "#2f8fff";
const SCOPE = "#c2185b";
const [BORDER, LINK, CROSS] = [0, 1, 2];

/** @type {Board} */
let board = { rows: 0, columns: 0, cells: new Uint32Array(0) };
/** The boards that a change of size has replaced. @type {Board[]} */
const replaced = [];
/** @type {Set<number>} */
const lines = new Set();
let current = -1;
let side = 1;
/** Whether the user has chosen the zoom. */
let isZoomed = false;
let timer = 0;

/** Trades a frame's changes with the board, so that doing it again takes them back.
 * @type {(frame: Frame) => void} */
function trade({ changes, lines: toggled = [] }) {
  for (const line of toggled) if (!lines.delete(line)) lines.add(line);
  for (let i = 0, cell = -1; i < changes.length; i += 2) {
    cell += changes[i] + 1;
    [board.cells[cell], changes[i + 1]] = [changes[i + 1], board.cells[cell]];
  }
}

/** The pictures that are not folded away. @type {() => number[]} */
const unfolded = () => [...pictures.keys()].filter((at) => unfold.checked || !pictures[at].step?.isAside);
let shown = unfolded();
/** The place of the current picture among those. */
const place = () => Math.max(0, shown.filter((at) => at <= current).length - 1);

/** @type {(number: number) => void} */
function go(number) {
  number = Math.max(0, Math.min(shown.length - 1, number));
  while (current < shown[number]) {
    const frame = pictures[++current];
    if (frame.size) {
      replaced.push(board);
      const [rows, columns] = frame.size;
      board = { rows, columns, cells: new Uint32Array(rows * columns) };
    }
    trade(frame);
  }
  while (current > shown[number]) {
    const frame = pictures[current--];
    trade(frame);
    if (frame.size) board = replaced.pop() ?? board;
  }
  slider.max = String(shown.length - 1);
  slider.value = String(number);
  element("counter").textContent = `${number + 1} / ${shown.length}`;
  element("caption").textContent = pictures[current].caption;
  element("caption").className = pictures[current].step?.isAside ? "aside" : "";
  follow();
}

/** The column and the row of a cell, and of a side's first corner.
 * @type {(cell: number) => number[]} */
const placeOf = (cell) => [cell % board.columns, Math.floor(cell / board.columns)];
/** @type {(number: number) => number[]} */
const cornerOf = (number) => [(number >> 1) % (board.columns + 1), Math.floor((number >> 1) / (board.columns + 1))];

/** The highlighted cells, in order. @type {() => number[]} */
function path() {
  let cell = 0;
  return pictures[current].highlight.map((offset) => (cell += offset));
}

/** The pixels that the view may take. @type {() => number[]} */
const room = () => [view.parentElement?.clientWidth ?? 0, window.innerHeight - view.offsetTop].map((it) => Math.max(it - 36, 240));

/** The side at which so many columns and rows fit the view.
 * @type {(columns: number, rows: number) => number} */
function fitting(columns, rows) {
  const [width, height] = room();
  const fit = Math.min(LARGEST, width / (columns + BEFORE + AFTER), height / (rows + BEFORE + AFTER));
  return fit > 1 ? Math.floor(fit) : fit;
}

/** Where the current picture points, if anywhere. @type {() => Area | undefined} */
function areaOfMove() {
  const places = [...path().map(placeOf), ...(pictures[current].step?.newSides ?? []).map(cornerOf)];
  if (places.length === 0) return undefined;
  const area = { left: Infinity, top: Infinity, right: 0, bottom: 0 };
  for (const [x, y] of places) {
    area.left = Math.min(area.left, x);
    area.top = Math.min(area.top, y);
    area.right = Math.max(area.right, x + 1);
    area.bottom = Math.max(area.bottom, y + 1);
  }
  return area;
}

/** Shows the whole board if its labels can be read so. If not, it zooms in on the move and keeps that in view.
 * @type {() => void} */
function follow() {
  const whole = fitting(board.columns, board.rows);
  const area = areaOfMove();
  const isPaper = tiles.some(([, , shape]) => shape === "paper");
  if (!isZoomed && (whole >= READABLE || isPaper)) {
    side = Math.max(whole, READABLE);
  } else if (!isZoomed && area) {
    side = Math.max(whole, Math.min(FOLLOWING, fitting(area.right - area.left + 2, area.bottom - area.top + 2)));
  } else if (!isZoomed && (current === 0 || current === pictures.length - 1)) {
    side = whole;
  }
  layOut();
  const seen = visible();
  if (area && (area.left <= seen.left || area.top <= seen.top || area.right >= seen.right || area.bottom >= seen.bottom)) {
    const fits = area.right - area.left < seen.right - seen.left && area.bottom - area.top < seen.bottom - seen.top;
    const [x, y] = fits || path().length === 0 ? [(area.left + area.right) / 2, (area.top + area.bottom) / 2] : placeOf(path()[0]);
    centre(x, y);
  }
  draw();
}

/** The canvas covers just the view, which scrolls over the board's extent.
 * @type {() => void} */
function layOut() {
  const extent = [board.columns, board.rows].map((cells) => Math.ceil((cells + BEFORE + AFTER) * side));
  const [width, height] = room().map((most, axis) => Math.min(most, extent[axis]));
  Object.assign(element("extent").style, { width: `${extent[0]}px`, height: `${extent[1]}px` });
  Object.assign(view.style, { maxWidth: `${width + 18}px`, maxHeight: `${height + 18}px` });
  const size = [Math.min(extent[0], view.clientWidth), Math.min(extent[1], view.clientHeight)];
  Object.assign(canvas.style, { width: `${size[0]}px`, height: `${size[1]}px` });
  [canvas.width, canvas.height] = size.map((pixels) => Math.ceil(pixels * window.devicePixelRatio));
}

/** @type {(x: number, y: number) => void} */
const centre = (x, y) => view.scrollTo((x + BEFORE) * side - view.clientWidth / 2, (y + BEFORE) * side - view.clientHeight / 2);

/** @type {() => Area} */
function visible() {
  const [x, y] = [view.scrollLeft / side - BEFORE, view.scrollTop / side - BEFORE];
  return {
    left: Math.max(0, Math.floor(x)),
    top: Math.max(0, Math.floor(y)),
    right: Math.min(board.columns, Math.ceil(x + view.clientWidth / side)),
    bottom: Math.min(board.rows, Math.ceil(y + view.clientHeight / side)),
  };
}

/** @type {() => void} */
function draw() {
  const area = visible();
  const step = pictures[current].step;
  const density = window.devicePixelRatio;
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  if (area.right <= area.left || area.bottom <= area.top) return;
  pen.setTransform(side * density, 0, 0, side * density, (BEFORE * side - view.scrollLeft) * density, (BEFORE * side - view.scrollTop) * density);

  paintCells(area, new Set(step ? [] : path()));
  if (step) paintStep(step);
  if (side >= 6) paintMarks(area);
  if (side >= 3) paintLines(area);
  if (side >= READABLE) paintLabels(area);
  if (step) paintScope(new Set(step.scope));
  else paintMove(path().map(placeOf));
}

/** Calls `paint` with each cell's column, row and number.
 * @type {(area: Area, paint: (x: number, y: number, cell: number) => void) => void} */
function forEachCell({ left, top, right, bottom }, paint) {
  for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) paint(x, y, y * board.columns + x);
}

/** A pixel a cell, scaled up; the cells outside a highlight are paler.
 * @type {(area: Area, highlight: Set<number>) => void} */
function paintCells({ left, top, right, bottom }, highlight) {
  const stride = Math.ceil(1 / side);
  const image = new ImageData(Math.ceil((right - left) / stride), Math.ceil((bottom - top) / stride));
  for (let y = 0, at = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++, at += 4) {
      const cell = (top + y * stride) * board.columns + left + x * stride;
      const colour = tiles[board.cells[cell]][1];
      image.data[at] = colour >> 16;
      image.data[at + 1] = (colour >> 8) & 255;
      image.data[at + 2] = colour & 255;
      image.data[at + 3] = board.cells[cell] === 0 ? 0 : highlight.size === 0 || highlight.has(cell) ? 255 : 110;
    }
  }
  const small = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  small.getContext("2d")?.putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(small, left, top, right - left, bottom - top);
}

/** Tints what a step has decided, and what it rests on.
 * @type {(step: Step) => void} */
function paintStep(step) {
  /** @type {(cells: number[], sides: number[], colour: string, strength: number) => void} */
  const tint = (cells, sides, colour, strength) => {
    Object.assign(pen, { fillStyle: colour, globalAlpha: strength });
    for (const [x, y] of [...new Set(cells)].map(placeOf)) pen.fillRect(x, y, 1, 1);
    for (const number of new Set(sides)) paintSide(number, 0.32);
    pen.globalAlpha = 1;
  };
  tint(step.grounds, step.groundSides, GROUND, 0.35);
  tint(path(), step.newSides, DECIDED, 0.6);
}

/** @type {(number: number, width: number, shift?: number) => void} */
function paintSide(number, width, shift = 0) {
  const [x, y] = cornerOf(number);
  pen.fillRect(x + shift - width / 2, y + shift - width / 2, 1 - (number & 1) + width, (number & 1) + width);
}

/** A line round the cells of a rule. @type {(scope: Set<number>) => void} */
function paintScope(scope) {
  pen.fillStyle = SCOPE;
  const inset = hasDots ? 0.2 : 0.04;
  for (const cell of scope) {
    const [x, y] = placeOf(cell);
    const isInner = [x > 0 && scope.has(cell - 1), x + 1 < board.columns && scope.has(cell + 1), scope.has(cell - board.columns), scope.has(cell + board.columns)];
    const [left, right, top, bottom] = isInner.map((inner) => (inner ? 0 : inset));
    const [width, height] = [1 - left - right, 1 - top - bottom];
    if (!isInner[0]) pen.fillRect(x + left, y + top, 0.06, height);
    if (!isInner[1]) pen.fillRect(x + 0.94 - right, y + top, 0.06, height);
    if (!isInner[2]) pen.fillRect(x + left, y + top, width, 0.06);
    if (!isInner[3]) pen.fillRect(x + left, y + 0.94 - bottom, width, 0.06);
  }
}

/** @type {(area: Area) => void} */
function paintLabels(area) {
  // Some browsers round tiny fonts, so the text is set 20 times larger and scaled down.
  pen.save();
  pen.scale(1 / 20, 1 / 20);
  /** @type {(text: string, x: number, y: number, size: number, width?: number) => void} */
  const write = (text, x, y, size, width = 18) => {
    pen.font = `${size}px system-ui, sans-serif`;
    pen.fillText(text, 20 * x, 20 * y, width);
  };
  Object.assign(pen, { fillStyle: "#000", textAlign: "center", textBaseline: "middle" });
  forEachCell(area, (x, y, cell) => {
    const [label, , shape] = tiles[board.cells[cell]];
    if (shape === "split") label.split("\\").forEach((half, upper) => write(half, x + 0.3 + 0.4 * upper, y + 0.75 - 0.45 * upper, 7, 9));
    else if (label) write(label, x + 0.5, y + 0.55, side < 16 ? 16 : 11);
  });
  pen.fillStyle = "#666";
  const size = side < 16 ? 13 : 8;
  rowNames.forEach((name, y) => write(name, -0.5, y + 0.55, size, 15));
  columnNames.forEach((name, x) => write(name, x + 0.5, -0.4, size));
  pen.restore();
}

/** The lines between cells, a ring on each target, and a border round each piece.
 * @type {(area: Area) => void} */
function paintMarks(area) {
  const { columns, cells } = board;
  pen.fillStyle = "#000";
  forEachCell(area, (x, y, cell) => {
    const tile = cells[cell];
    const [, colour, shape, isTarget] = tiles[tile];
    const isRuled = shape === "paper" || shape === "split";
    if (!hasDots && (isRuled || (colour !== 0xffffff && side >= 12))) {
      Object.assign(pen, { strokeStyle: isRuled ? "#888" : "#fff", lineWidth: 0.03 });
      pen.strokeRect(x, y, 1, 1);
      if (shape === "split") pen.stroke(new Path2D(`M ${x} ${y} l 1 1`));
    }
    if (isTarget) {
      Object.assign(pen, { strokeStyle: "#000", lineWidth: 0.05 });
      pen.beginPath();
      pen.arc(x + 0.5, y + 0.5, 0.38, 0, 2 * Math.PI);
      pen.stroke();
    }
    if (shape !== "joined") return;
    if (x === 0 || cells[cell - 1] !== tile) pen.fillRect(x, y, 0.06, 1);
    if (x === columns - 1 || cells[cell + 1] !== tile) pen.fillRect(x + 0.94, y, 0.06, 1);
    if (cells[cell - columns] !== tile) pen.fillRect(x, y, 1, 0.06);
    if (cells[cell + columns] !== tile) pen.fillRect(x, y + 0.94, 1, 0.06);
  });
}

/** Borders, links, crosses, and any dots on the corners.
 * @type {(area: Area) => void} */
function paintLines(area) {
  Object.assign(pen, { strokeStyle: "#555", lineWidth: 0.04 });
  for (const line of lines) {
    const [number, kind] = [Math.floor(line / 3), line % 3];
    pen.fillStyle = kind === LINK ? "#4a90d9" : "#000";
    if (kind === BORDER) paintSide(number, 0.09);
    if (kind === LINK) paintSide(number, 0.16, 0.5);
    if (kind === CROSS) {
      const [x, y] = cornerOf(number);
      pen.stroke(new Path2D(`M ${x + 0.4 - (number & 1) / 2} ${y - 0.1 + (number & 1) / 2} l .2 .2 m 0 -.2 l -.2 .2`));
    }
  }
  pen.fillStyle = "#000";
  const corners = { ...area, right: area.right + 1, bottom: area.bottom + 1 };
  if (hasDots) forEachCell(corners, (x, y) => pen.fillRect(x - 0.045, y - 0.045, 0.09, 0.09));
}

/** A line along a path that is one; otherwise a frame round each cell.
 * @type {(places: number[][]) => void} */
function paintMove(places) {
  const isPath = places.slice(1).every(([x, y], i) => Math.abs(x - places[i][0]) + Math.abs(y - places[i][1]) === 1);
  const hasLabels = side >= READABLE;
  if (side < 3) return;
  const { left, top, right, bottom } = visible();
  /** @type {(place: number[]) => boolean} */
  const isNear = ([x, y]) => x >= left - 1 && x <= right && y >= top - 1 && y <= bottom;
  pen.strokeStyle = pen.fillStyle = "#000";
  pen.lineWidth = Math.max(0.06, 1 / side);
  if (hasLabels || !isPath) places.filter(isNear).forEach(([x, y]) => pen.strokeRect(x + 0.06, y + 0.06, 0.88, 0.88));
  if (!isPath || places.length < 2) return;
  // Where there are labels, only the stretch between two cells is drawn.
  const inset = hasLabels ? 0.32 : 0;
  pen.lineWidth = Math.max(0.14, 1 / side);
  for (let start = 1; start < places.length; start += 500) {
    pen.beginPath();
    places.slice(start, start + 500).forEach(([x, y], i) => {
      if (!isNear([x, y])) return;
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
  if (on && place() === shown.length - 1) go(0);
  const delay = Math.max(80, Math.min(700, 60000 / shown.length));
  timer = on ? window.setInterval(() => (place() + 1 < shown.length ? go(place() + 1) : play(false)), delay) : 0;
}

/** @type {(number: number) => void} */
function jump(number) {
  play(false);
  go(number);
}

/** Zooms round the middle of the view. @type {(factor: number) => void} */
function scale(factor) {
  const { left, top, right, bottom } = visible();
  const whole = fitting(board.columns, board.rows);
  side = Math.max(whole / 2, Math.min(2 * LARGEST, side * factor));
  isZoomed = true;
  layOut();
  centre((left + right) / 2, (top + bottom) / 2);
  follow();
}

/** Each button's id, key and action. @type {[string, string, () => void][]} */
const controls = [
  ["first", "Home", () => jump(0)],
  ["back", "ArrowLeft", () => jump(place() - 1)],
  ["play", " ", () => play(timer === 0)],
  ["step", "ArrowRight", () => jump(place() + 1)],
  ["last", "End", () => jump(shown.length)],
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
slider.addEventListener("input", () => jump(Number(slider.value)));
unfold.addEventListener("change", () => {
  shown = unfolded();
  jump(place());
});
view.addEventListener("scroll", draw);
window.addEventListener("resize", follow);
go(0);
