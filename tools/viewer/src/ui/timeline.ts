import { MathUtils } from "three";
import { button, el, select } from "./dom";
import type { Binding } from "./keys";

export interface Mark {
  time: number;
  colour: string;
  /** From 0, at the top, to under `lanes`. */
  lane: number;
  /** Makes the mark a bar up to this time. */
  until?: number;
}

const speeds = [0.05, 0.1, 0.25, 0.5, 1, 2, 4];
export const lanes = 4;
const scalePixels = 16;
const pixelsPerNumber = 70;

/** The smallest of 1, 2 and 5 times a power of ten that is no less than this. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}

/** Owns the page's time: plays it, and lets it be scrubbed. */
export class Timeline {
  readonly element: HTMLElement;
  time = 0;
  /** Whether playing starts again at the end. */
  loops = false;

  private from = 0;
  private to = 0;
  private marks: Mark[] = [];
  private request: number | null = null;
  private readonly canvas = el("canvas");
  private readonly head = el("div.head");
  private readonly track = el("div.track", this.canvas, this.head);
  private readonly clock = el("output");
  private readonly playButton = button("", "Play or pause (Space)", () => this.toggle());
  private readonly speed = select(
    "Speed",
    speeds.map((speed) => [`${speed}`, `${speed}×`]),
    () => undefined,
  );

  constructor(private readonly changed: () => void) {
    this.element = el("footer", this.playButton, this.speed, this.clock, this.track);
    this.playButton.classList.add("play");
    this.speed.value = "1";
    this.pause();
    this.track.setAttribute("role", "slider");
    this.track.setAttribute("aria-label", "Time");
    this.track.addEventListener("pointerdown", (event) => {
      this.track.setPointerCapture(event.pointerId);
      this.scrub(event);
    });
    this.track.addEventListener("pointermove", (event) => {
      if (this.track.hasPointerCapture(event.pointerId)) this.scrub(event);
    });
    new ResizeObserver(() => this.paint()).observe(this.track);
  }

  setSpan(from: number, to: number): void {
    this.from = from;
    this.to = to;
    this.paint();
  }

  setMarks(marks: Mark[]): void {
    this.marks = marks;
    this.paint();
  }

  /** Stops at this very time, even one outside the span. */
  show(time: number): void {
    this.pause();
    this.setTime(time);
  }

  play(): void {
    this.pause();
    if (this.time >= this.to) this.setTime(this.from);
    if (this.to === this.from) return;
    this.playButton.setAttribute("aria-label", "Pause");
    let before: number | undefined;
    const advance = (now: number) => {
      const time = this.time + ((now - (before ?? now)) / 1000) * Number(this.speed.value);
      before = now;
      this.request = requestAnimationFrame(advance);
      if (time < this.to) this.setTime(time);
      else if (this.loops) this.setTime(this.from);
      else this.show(this.to);
    };
    this.request = requestAnimationFrame(advance);
  }

  bindings(step: number): [play: Binding, step: Binding, ...others: Binding[]] {
    const move = (sign: number) => (event: KeyboardEvent) =>
      this.seek(this.time + sign * (event.shiftKey ? 1 : step));
    const shift = (places: number) => () => {
      this.speed.selectedIndex = MathUtils.clamp(this.speed.selectedIndex + places, 0, speeds.length - 1);
    };
    return [
      { help: "Play", keys: { " ": () => this.toggle() } },
      { help: "Step (Shift: 1 s)", keys: { ArrowLeft: move(-1), ArrowRight: move(1) } },
      { help: "Start, end", keys: { Home: () => this.seek(this.from), End: () => this.seek(this.to) } },
      { help: "Slower, faster", keys: { "[": shift(-1), "]": shift(1) } },
    ];
  }

  private toggle(): void {
    if (this.request === null) this.play();
    else this.pause();
  }

  private pause(): void {
    if (this.request !== null) cancelAnimationFrame(this.request);
    this.request = null;
    this.playButton.setAttribute("aria-label", "Play");
  }

  seek(time: number): void {
    this.show(MathUtils.clamp(time, this.from, this.to));
  }

  private scrub(event: PointerEvent): void {
    const { left, width } = this.track.getBoundingClientRect();
    this.seek(MathUtils.lerp(this.from, this.to, (event.clientX - left) / width));
  }

  private shareAt(time: number): number {
    return MathUtils.clamp(MathUtils.inverseLerp(this.from, this.to, time), 0, 1);
  }

  private setTime(time: number): void {
    this.time = time;
    this.clock.textContent = `${time.toFixed(3)} s`;
    this.head.style.left = `${100 * this.shareAt(time)}%`;
    this.track.setAttribute("aria-valuenow", time.toFixed(3));
    this.changed();
  }

  private paint(): void {
    const { clientWidth: width, clientHeight: height } = this.track;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    const pen = this.canvas.getContext("2d");
    if (!pen || width === 0 || this.to <= this.from) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "10px system-ui, sans-serif";

    const step = roundStep(((this.to - this.from) * pixelsPerNumber) / width);
    for (let count = Math.ceil(this.from / step); count * step <= this.to; count++) {
      const x = Math.round(width * this.shareAt(count * step));
      pen.fillStyle = "#2b3442";
      pen.fillRect(x, 0, 1, height);
      pen.fillStyle = "#8e9aad";
      pen.fillText(`${Number((count * step).toFixed(3))} s`, x + 4, 11);
    }
    const laneHeight = (height - scalePixels) / lanes;
    for (const { time, until = time, colour, lane } of this.marks) {
      pen.fillStyle = colour;
      const [left, right] = [width * this.shareAt(time), width * this.shareAt(until)];
      pen.fillRect(left - 0.75, scalePixels + lane * laneHeight, right - left + 1.5, laneHeight - 2);
    }
  }
}
