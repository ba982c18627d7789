import { type Camera, MathUtils, type Vector3 } from "three";
import { el } from "../ui/dom";

export interface Label {
  at: Vector3;
  text: string;
  colour: string;
  /** A point that it must not hide. The caption then lies beside `at`, on the far side, and not above it. */
  clearOf?: Vector3;
}

const gapPixels = 4;
const liftPixels = 14;

/** Captions that follow points of the scene, each on a stalk, stacked so that none hides another. */
export class Labels {
  readonly element = el("div.labels");
  /** A panel over the picture's top left corner, which captions keep clear of. */
  cover: HTMLElement | null = null;
  private shown: (Label & { element: HTMLElement })[] = [];

  set(labels: Label[]): void {
    this.shown = labels.map((label, index) => {
      const element = el("span.label", label.text);
      element.style.color = label.colour;
      // A later caption is stacked higher, so its stalk passes behind the earlier ones.
      element.style.zIndex = `${labels.length - index}`;
      return { ...label, element };
    });
    this.element.replaceChildren(...this.shown.map(({ element }) => element));
  }

  place(camera: Camera, width: number, height: number): void {
    const { cover } = this;
    const taken: DOMRect[] = [];
    for (const { at, clearOf, element } of this.shown) {
      const { x, y, z } = at.clone().project(camera);
      element.hidden = !(Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < 1);
      if (element.hidden) continue;

      const foot = ((1 - y) / 2) * height;
      const box = new DOMRect(0, 0, element.offsetWidth, element.offsetHeight);
      const across = ((1 + x) / 2) * width;
      const side = clearOf ? (clearOf.clone().project(camera).x > x ? -1 : 1) : 0;
      const middle = across + side * (box.width / 2 + liftPixels);
      const overlaps = (other: DOMRect) =>
        box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
      const moveTo = (top: number) => {
        const least = cover && top < cover.offsetTop + cover.offsetHeight ? cover.offsetLeft + cover.offsetWidth : 0;
        box.x = MathUtils.clamp(middle - box.width / 2, least + gapPixels, width - box.width - gapPixels);
        box.y = top;
      };
      moveTo(clearOf ? foot - box.height / 2 : foot - liftPixels - box.height);
      for (let other = taken.find(overlaps); other; other = taken.find(overlaps)) {
        moveTo(other.top - gapPixels - box.height);
      }
      taken.push(box);
      element.style.translate = `${Math.round(box.x)}px ${Math.round(box.y)}px`;
      // A stalk that starts beside its caption would point at nothing.
      const hasStalk = across >= box.left && across <= box.right;
      element.style.setProperty("--stalk", `${hasStalk ? Math.max(Math.round(foot - box.bottom), 0) : 0}px`);
      element.style.setProperty("--across", `${Math.round(across - box.left)}px`);
    }
  }
}
