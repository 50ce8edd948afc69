// A play on a small court, over the possession's value. It rests at the moment in question.
const BALL_IN_VIEW = 36; // ft from the top of the picture, beyond which the picture follows the ball
const LEAST_RANGE = 0.5; // points from the curve's bottom to its top, so that a flat possession looks flat
const LONGEST_STEP = 7; // tenths of a second: nothing is drawn across a longer gap in the tracking
const [CURVE_WIDTH, CURVE_HEIGHT] = [240, 44];

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

/** The value at a time between samples, or null where it is unknown. */
function at(times, values, time) {
  const next = times.findIndex((each) => each >= time);
  if (next < 0 || times[next] === time) return values[next] ?? null;
  const [from, to] = [values[next - 1] ?? null, values[next]];
  if (from === null || to === null) return null;
  const step = times[next] - times[next - 1];
  return step > LONGEST_STEP ? from : from + ((to - from) * (time - times[next - 1])) / step;
}

function drawPlayer(court, { name, jersey, role, picked }) {
  const dot = add(court, "g", { class: `player ${role} picked${picked}` });
  add(dot, "title", {}, name);
  add(dot, "circle", { r: 1.5 });
  add(dot, "text", { y: 0.6 }, jersey ?? "");
  return dot;
}

/** Returns the line that marks the moment shown. */
function drawCurve(svg, { t, epv }, worth) {
  const across = (time) => (CURVE_WIDTH * (time - t[0])) / (t.at(-1) - t[0] || 1);
  const known = [...epv, worth].filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const up = (value) => CURVE_HEIGHT * (0.5 - (0.85 * (value - (low + high) / 2)) / Math.max(high - low, LEAST_RANGE));
  const steps = epv.map((value, n) => (value === null ? "" : `${epv[n - 1] == null ? "M" : "L"}${across(t[n])},${up(value)}`));
  add(svg, "path", { d: steps.join("") });
  if (worth !== null) add(add(svg, "circle", { cx: across(0), cy: up(worth), r: 4 }), "title", {}, `Worth ${worth.toFixed(2)}`);
  const line = add(svg, "line", { y2: CURVE_HEIGHT });
  return (time) => line.setAttribute("transform", `translate(${across(time)})`);
}

for (const clip of document.querySelectorAll("[data-track]")) {
  const track = JSON.parse(clip.dataset.track);
  const [court, curve] = clip.querySelectorAll("svg");
  const [button, slider, output] = ["button", "input", "output"].map((tag) => clip.querySelector(tag));
  const [first, last, view] = [track.t[0], track.t.at(-1), court.viewBox.baseVal];
  const baseline = view.y;
  const dots = track.players.map((player) => [drawPlayer(court, player), player]);
  const ball = { t: track.t, x: track.ball_x, y: track.ball_y };
  dots.push([add(court, "circle", { class: "ball", r: 0.8 }), ball]);
  const mark = drawCurve(curve, track, clip.dataset.worth ? Number(clip.dataset.worth) : null);
  const rest = Math.max(first, Math.min(0, last));
  let frame = null;

  const show = (time) => {
    for (const [dot, { t, x, y }] of dots) {
      const [along, across] = [at(t, x, time), at(t, y, time)];
      dot.style.display = along === null ? "none" : "";
      if (along !== null) dot.setAttribute("transform", `translate(${across / 10} ${along / 10})`);
    }
    const along = at(ball.t, ball.x, time);
    if (along !== null) view.y = Math.max(baseline, along / 10 - BALL_IN_VIEW);
    output.value = at(track.t, track.epv, time)?.toFixed(2) ?? "";
    slider.value = time;
    mark(time);
  };
  const pause = () => {
    cancelAnimationFrame(frame);
    [frame, button.textContent] = [null, "Play"];
  };
  const play = () => {
    const now = slider.valueAsNumber;
    const [from, began] = [now === rest || now === last ? first : now, performance.now()];
    const step = () => {
      const time = from + (performance.now() - began) / 100;
      show(time > last ? rest : time);
      if (time > last) pause();
      else frame = requestAnimationFrame(step);
    };
    button.textContent = "Pause";
    step();
  };

  Object.assign(slider, { min: first, max: last });
  for (const control of [button, court]) control.addEventListener("click", () => (frame === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show(slider.valueAsNumber);
  });
  show(rest);
}
