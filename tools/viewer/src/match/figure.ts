import { Box3, Matrix4, Quaternion, Vector3 } from "three";
import { type MatchPage, type Rig, timeUnit, type Track } from "../data/format";
import type { Tables } from "../data/table";
import { boxMatrix } from "../scene/boxes";

/** A body placed in the world, ready to draw. */
export interface Figure {
  entity: number;
  dead: boolean;
  root: Vector3;
  capsules: { a: Vector3; b: Vector3; radius: number; of: Rig["capsules"][number] }[];
  boxes: Matrix4[];
}

const column = { flags: 1, position: 2, rotation: 5, ends: 9 };
const deadFlag = 1;

/** Reads bodies out of the page's tracks. Between two rows it blends, which is for display alone. */
export class Figures {
  constructor(
    private readonly page: MatchPage,
    private readonly tables: Tables,
  ) {}

  everyone(time: number): Figure[] {
    const present = this.page.tracks.filter(({ from, to }) => from <= time && time < to);
    return present.map((track) => this.at(track, time));
  }

  at(track: Track, time = track.from): Figure {
    const poses = this.tables.get(track.poses);
    const at = poses.find((time - this.page.from) / timeUnit);
    const turn = (row: number) =>
      new Quaternion().fromArray(poses.values, row * poses.columns + column.rotation).normalize();
    const root = poses.point(at, column.position);
    const toWorld = new Matrix4().compose(
      root,
      turn(at.from).slerp(turn(at.to), at.share),
      new Vector3(1, 1, 1),
    );
    const end = (index: number) =>
      poses.point(at, column.ends + 3 * index, track.endUnit).applyMatrix4(toWorld);
    const scaled = toWorld.clone().scale(new Vector3().setScalar(track.scale));
    const { capsules = [], boxes = [] } = this.page.rigs[track.rig] ?? {};
    return {
      entity: track.entity,
      dead: (poses.value(at.from, column.flags) & deadFlag) !== 0,
      root,
      capsules: capsules.map((of, i) => ({
        a: end(2 * i),
        b: end(2 * i + 1),
        radius: of.radius * track.scale,
        of,
      })),
      boxes: boxes.map((box) => boxMatrix(box).premultiply(scaled)),
    };
  }
}

export function boundsOf({ root, capsules, boxes }: Figure): Box3 {
  const bounds = new Box3();
  for (const { a, b, radius } of capsules)
    bounds.union(new Box3().setFromPoints([a, b]).expandByScalar(radius));
  for (const box of boxes)
    bounds.union(new Box3().expandByPoint(new Vector3()).expandByScalar(1).applyMatrix4(box));
  return bounds.isEmpty() ? bounds.expandByPoint(root) : bounds;
}

/** Where a caption for the figure stands. */
export function topOf(figure: Figure): Vector3 {
  const bounds = boundsOf(figure);
  return bounds.getCenter(new Vector3()).setY(bounds.max.y);
}
