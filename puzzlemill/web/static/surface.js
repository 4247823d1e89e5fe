// A canvas laid out as a grid of cells. Drawing costs by its pixels, however many cells there are.

const TALLEST = 400;
const THINNEST = 24;
const LARGEST_CELL = 110;
const MARGIN = 8;
const DETAILED_CELL = 7; // below this, cells are pixels and not shapes

export const STEPS = { U: [-1, 0], D: [1, 0], L: [0, -1], R: [0, 1] };

/** The one-line form of a grid, without splitting it: it may have 25 million cells. */
export function gridOf(text) {
  const cols = text.indexOf("/");
  const rows = Math.ceil(text.length / (cols + 1));
  const placeOf = (mark) => [
    Math.floor(text.indexOf(mark) / (cols + 1)),
    text.indexOf(mark) % (cols + 1),
  ];
  return { rows, cols, placeOf, at: (row, col) => text[row * (cols + 1) + col] };
}

export class Surface {
  constructor(canvas, { rows, cols }, room) {
    const cell = Math.min((room - 2 * MARGIN) / cols, (TALLEST - 2 * MARGIN) / rows, LARGEST_CELL);
    const stretch = cell < DETAILED_CELL ? THINNEST : 0;
    const style = getComputedStyle(canvas);
    Object.assign(this, { rows, cols, cell, isDetailed: cell >= DETAILED_CELL });
    this.width = Math.max(cell * cols, stretch);
    this.height = Math.max(cell * rows, stretch);
    this.colour = (name) => style.getPropertyValue(`--${name}`);
    this.family = style.fontFamily;
    canvas.style.width = `${this.width + 2 * MARGIN}px`;
    canvas.width = Math.round((this.width + 2 * MARGIN) * devicePixelRatio);
    canvas.height = Math.round((this.height + 2 * MARGIN) * devicePixelRatio);
    this.pen = canvas.getContext("2d", { willReadFrequently: true });
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.translate(MARGIN, MARGIN);
    this.pen.lineCap = this.pen.lineJoin = "round";
    // How many blocks a coarse picture has: one for each cell, or for each pixel if those are fewer.
    this.blockRows = Math.min(rows, Math.ceil(this.height));
    this.blockCols = Math.min(cols, Math.ceil(this.width));
  }

  /** The middle of a cell. */
  x(col) {
    return ((col + 0.5) * this.width) / this.cols;
  }
  y(row) {
    return ((row + 0.5) * this.height) / this.rows;
  }

  blockOf(row, col) {
    const blockRow = Math.floor((row * this.blockRows) / this.rows);
    return blockRow * this.blockCols + Math.floor((col * this.blockCols) / this.cols);
  }

  clear() {
    this.pen.fillStyle = this.colour("sunken");
    this.pen.fillRect(-MARGIN, -MARGIN, this.width + 2 * MARGIN + 1, this.height + 2 * MARGIN + 1);
  }

  /** Returns a function that puts back all that is drawn so far. */
  keep() {
    const picture = this.pen.getImageData(0, 0, this.pen.canvas.width, this.pen.canvas.height);
    return () => this.pen.putImageData(picture, 0, 0);
  }

  eachCell(visit) {
    for (let row = 0; row < this.rows; row++)
      for (let col = 0; col < this.cols; col++) visit(row, col);
  }

  /** `colourOf(row, col, block)` gives the first cell of each block [red, green, blue, alpha], or null. */
  blocks(colourOf) {
    const picture = new ImageData(this.blockCols, this.blockRows);
    for (let y = 0, block = 0; y < this.blockRows; y++) {
      const row = Math.ceil((y * this.rows) / this.blockRows);
      for (let x = 0; x < this.blockCols; x++, block++) {
        const colour = colourOf(row, Math.ceil((x * this.cols) / this.blockCols), block);
        if (colour) picture.data.set(colour, 4 * block);
      }
    }
    const layer = new OffscreenCanvas(this.blockCols, this.blockRows);
    layer.getContext("2d").putImageData(picture, 0, 0);
    this.pen.imageSmoothingEnabled = false;
    this.pen.drawImage(layer, 0, 0, this.width, this.height);
  }

  square(row, col, fill) {
    const size = this.cell * 0.92;
    this.pen.fillStyle = fill;
    this.pen.beginPath();
    this.pen.roundRect(this.x(col) - size / 2, this.y(row) - size / 2, size, size, size / 7);
    this.pen.fill();
  }

  diamond(row, col, radius, fill) {
    this.pen.fillStyle = fill;
    this.pen.beginPath();
    for (const [down, right] of [STEPS.U, STEPS.R, STEPS.D, STEPS.L]) {
      this.pen.lineTo(this.x(col) + right * radius, this.y(row) + down * radius);
    }
    this.pen.fill();
  }

  disc(row, col, radius, fill) {
    this.pen.fillStyle = fill;
    this.pen.beginPath();
    this.pen.arc(this.x(col), this.y(row), radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  text(row, col, text, size, fill) {
    Object.assign(this.pen, {
      font: `600 ${size}px ${this.family}`,
      textAlign: "center",
      textBaseline: "middle",
      fillStyle: fill,
    });
    this.pen.fillText(text, this.x(col), this.y(row) + size * 0.06);
  }

  /** Each line is [row, col, row, col]. */
  lines(lines, width, stroke) {
    Object.assign(this.pen, { lineWidth: width, strokeStyle: stroke });
    this.pen.beginPath();
    for (const [fromRow, fromCol, toRow, toCol] of lines) {
      this.pen.moveTo(this.x(fromCol), this.y(fromRow));
      this.pen.lineTo(this.x(toCol), this.y(toRow));
    }
    this.pen.stroke();
  }
}

export const between = (from, to, share) => from + (to - from) * share;
