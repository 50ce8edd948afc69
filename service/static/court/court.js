import { el } from "../dom.js";
import { bestOption, openMan } from "../game/options.js";
import { contour } from "./contour.js";
import { EDGE } from "./field.js";
import { COURTS, halfCourt } from "./lines.js";

/** @import {Sides} from "../game/roster.js" */
/** @import {GameEvent} from "../game/stream.js" */
/** @import {Scene} from "./scene.js" */
/** @typedef {{x: number, y: number}} Point */

// Lengths are in feet of the court.
const APRON = 2.2;
const DISC = 1.55;
const BALL_REACH = 0.75; // of the way from the picture's centre to its edge, before the camera follows
const PAN_SECONDS = 0.35;
const BANDS = [1, 1.4, 1.8, 2.2].map((times) => times * EDGE);
const COLOURS = /** @type {const} */ ([
  "page",
  "floor",
  "paint",
  "court-line",
  "text",
  "home",
  "away",
  "best",
  "open",
  "ball",
]);

/** Draws scenes on a canvas. Like a broadcast camera it shows one end, large, and pans with the play. */
export class Court {
  canvas = el("canvas", { role: "img", "aria-label": "The court, with players, ball and open space" });
  #pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d", { alpha: false }));
  #centre = NaN;
  #drawnAt = 0;
  /** Whether the camera has yet to arrive, and so wants another frame. */
  panning = false;

  /** @param {Sides} game */
  constructor(game) {
    this.game = game;
    this.size = COURTS[game.info.court];
    const { lane, lines, dashed, basket } = halfCourt(game.info.court);
    this.paths = [lane, lines, dashed, basket].map((path) => new Path2D(path));
    const style = getComputedStyle(document.documentElement);
    this.colour = Object.fromEntries(COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`)]));
    this.font = style.fontFamily;
  }

  /** The next scene is framed at once, with no pan. */
  cut() {
    this.#centre = NaN;
  }

  /**
   * @param {Scene | null} scene
   * @param {GameEvent[]} moves of its possession
   * @param {boolean} turned whether the court is seen from the other sideline
   */
  draw(scene, moves, turned) {
    const { canvas, size, colour } = this;
    const pen = this.#pen;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (width === 0 || height === 0) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const scale = Math.min(width, height) / (2 * (size.halfWidth + APRON));
    this.#pan(scene, width / scale / 2);

    pen.resetTransform();
    pen.fillStyle = colour.floor;
    pen.fillRect(0, 0, width, height);
    const along = turned ? -scale : scale;
    pen.setTransform(along, 0, 0, -along, width / 2 - along * this.#centre, height / 2);
    pen.lineJoin = pen.lineCap = "round";
    const [lane, lines, dashed, basket] = this.paths;
    this.#atBothEnds(() => this.#fill(lane, colour.paint));
    if (scene?.field) this.#drawField(scene.field, scene.tick.attack_direction);
    this.#atBothEnds(() => {
      this.#stroke(lines, colour["court-line"], 0.14);
      this.#stroke(dashed, colour["court-line"], 0.14, [1.1, 1.25]);
      this.#stroke(basket, colour.text, 0.16);
    });
    if (scene) this.#drawPlay(scene, moves);
    else this.cut();
  }

  /**
   * @param {Scene | null} scene
   * @param {number} reach how far the picture extends to each side of its centre
   */
  #pan(scene, reach) {
    const limit = Math.max(this.size.halfLength + APRON - reach, 0);
    const clamp = (/** @type {number} */ x, /** @type {number} */ low, /** @type {number} */ high) =>
      Math.min(Math.max(x, low), high);
    let target = (scene?.tick.attack_direction ?? -1) * limit;
    const slack = BALL_REACH * reach;
    if (scene?.ball) target = clamp(target, scene.ball.x - slack, scene.ball.x + slack);
    target = clamp(target, -limit, limit);
    const now = performance.now();
    const ease = 1 - Math.exp((this.#drawnAt - now) / 1000 / PAN_SECONDS);
    this.panning = Math.abs(target - this.#centre) > 0.05;
    this.#centre = this.panning ? this.#centre + (target - this.#centre) * Math.min(ease, 0.3) : target;
    this.#drawnAt = now;
  }

  /**
   * @param {Float32Array} field
   * @param {number} direction
   */
  #drawField(field, direction) {
    const pen = this.#pen;
    const { halfLength, halfWidth } = this.size;
    pen.save();
    pen.scale(-direction, -direction);
    pen.beginPath();
    pen.rect(-halfLength, -halfWidth, halfLength, 2 * halfWidth);
    pen.clip();
    const bands = BANDS.map((level) => contour(field, level));
    pen.globalAlpha = 0.19;
    for (const band of bands) this.#fill(band, this.colour.open);
    pen.globalAlpha = 1;
    this.#stroke(bands[0], this.colour.open, 0.14);
    pen.restore();
  }

  /**
   * @param {Scene} scene
   * @param {GameEvent[]} moves
   */
  #drawPlay({ tick, players, ball }, moves) {
    const { colour } = this;
    const { roster } = this.game;
    const find = (/** @type {string | null | undefined} */ id) => players.find((player) => player.id === id);
    const [handler, target] = [find(tick.handler_id), find(bestOption(tick)?.player_id)];

    const [hole] = tick.holes;
    if (hole) this.#drawHole(hole, find(hole.player_id));
    if (handler && target && target.id === openMan(tick, moves))
      this.#arrow(handler, target, DISC + 1, colour.best, []);

    // The offense comes first in a tick and is drawn last, on top.
    for (const player of players.toReversed()) {
      const side = roster.side(player.team_id);
      const disc = circle(player, DISC);
      this.#pen.globalAlpha = player.detected ? 1 : 0.6;
      this.#stroke(disc, colour.page, 0.3);
      this.#fill(disc, colour[side]);
      this.#write(roster.jersey(player.id), player, 1.7, side === "home" ? colour.page : colour.text);
    }
    this.#pen.globalAlpha = 1;
    if (target) this.#stroke(circle(target, DISC + 0.5), colour.best, 0.36);
    if (ball) {
      const disc = circle(beside(ball, handler), 0.68 + Math.max(ball.z - 6, 0) * 0.04);
      this.#stroke(disc, colour.page, 0.3);
      this.#fill(disc, colour.ball);
    }
  }

  /**
   * @param {Point} spot
   * @param {Point | undefined} cutter
   */
  #drawHole(spot, cutter) {
    const { x, y } = spot;
    this.#stroke(new Path2D(`M${x - 1} ${y}l1 1l1 -1l-1 -1z`), this.colour.text, 0.24);
    if (cutter) this.#arrow(cutter, spot, 1.5, this.colour.text, [0.35, 0.6]);
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {number} short how far before `to` it stops
   * @param {string} colour
   * @param {number[]} dashes
   */
  #arrow(from, to, short, colour, dashes) {
    const tip = Math.hypot(to.x - from.x, to.y - from.y) - short;
    if (tip < DISC + 1) return;
    this.#pen.save();
    this.#pen.translate(from.x, from.y);
    this.#pen.rotate(Math.atan2(to.y - from.y, to.x - from.x));
    this.#stroke(new Path2D(`M${DISC} 0H${tip - 0.9}`), colour, 0.22, dashes);
    this.#fill(new Path2D(`M${tip} 0l-1.1 0.55v-1.1z`), colour);
    this.#pen.restore();
  }

  /**
   * Text stays upright however the court is turned.
   * @param {string} text
   * @param {Point} at
   * @param {number} height
   * @param {string} colour
   */
  #write(text, at, height, colour) {
    const pen = this.#pen;
    const toScreen = pen.getTransform();
    const { x, y } = toScreen.transformPoint({ x: at.x, y: at.y });
    const pixels = Math.round(height * Math.abs(toScreen.a));
    pen.resetTransform();
    pen.font = `700 ${pixels}px ${this.font}`;
    pen.textAlign = "center";
    pen.fillStyle = colour;
    pen.fillText(text, x, y + 0.36 * pixels, 1.5 * pixels);
    pen.setTransform(toScreen);
  }

  /** @param {() => void} draw */
  #atBothEnds(draw) {
    for (let end = 0; end < 2; end++) {
      draw();
      this.#pen.scale(-1, -1);
    }
  }

  /**
   * @param {Path2D} path
   * @param {string} colour
   */
  #fill(path, colour) {
    this.#pen.fillStyle = colour;
    this.#pen.fill(path);
  }

  /**
   * @param {Path2D} path
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dashes
   */
  #stroke(path, colour, width, dashes = []) {
    this.#pen.strokeStyle = colour;
    this.#pen.lineWidth = width;
    this.#pen.setLineDash(dashes);
    this.#pen.stroke(path);
  }
}

/**
 * @param {Point} centre
 * @param {number} radius
 */
function circle({ x, y }, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/**
 * Discs are larger than life, so a held ball is moved to the edge of its handler's, off his number.
 * @param {Point} ball
 * @param {Point | undefined} handler
 */
function beside(ball, handler) {
  if (!handler) return ball;
  const [dx, dy] = [ball.x - handler.x, ball.y - handler.y];
  const angle = Math.atan2(dy, dx);
  const distance = Math.max(Math.hypot(dx, dy), DISC + 0.3);
  return { x: handler.x + distance * Math.cos(angle), y: handler.y + distance * Math.sin(angle) };
}
