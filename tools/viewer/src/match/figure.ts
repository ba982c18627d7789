import { Box3, Matrix4, Quaternion, Vector3 } from "three";
import type { MatchPage, RigBox, RigCapsule, Track } from "../data/format";
import { firstBoxPart, timeUnit } from "../data/format";
import type { Tables } from "../data/table";
import { boxMatrix } from "../scene/boxes";

export interface PlacedCapsule {
  part: number;
  a: Vector3;
  b: Vector3;
  radius: number;
  of: RigCapsule;
}

/** A body placed in the world, ready to draw. */
export interface Figure {
  entity: number;
  dead: boolean;
  root: Vector3;
  /** The parts that are on. */
  capsules: PlacedCapsule[];
  boxes: { part: number; matrix: Matrix4; of: RigBox }[];
  /** Where the capsules that are off would have been. */
  capsulesOff: PlacedCapsule[];
}

const column = { flags: 1, position: 2, rotation: 5, ends: 9 };
const columnsPerBox = 7;
const deadFlag = 1;
const unitScale = new Vector3(1, 1, 1);

/** Whether a time has come, allowing for the rounding of the page's times. */
function hasCome(moment: number, time: number): boolean {
  return moment <= time + timeUnit;
}

/** Reads bodies out of the page's tracks. Between two rows it blends, which is for display alone. */
export class Figures {
  /** Of the tracks that have one row, such as those of the props that never change. */
  private readonly still = new Map<Track, Figure>();

  constructor(
    private readonly page: MatchPage,
    private readonly tables: Tables,
  ) {}

  everyone(time: number): Figure[] {
    const present = this.page.tracks.filter(({ from, to }) => hasCome(from, time) && !hasCome(to, time));
    return present.map((track) => this.at(track, time));
  }

  at(track: Track, time = track.from): Figure {
    if (track.poses.rows > 1 || track.masks.some((mask) => mask.time > track.from))
      return this.place(track, time);
    const figure = this.still.get(track) ?? this.place(track, track.from);
    this.still.set(track, figure);
    return figure;
  }

  private place(track: Track, time: number): Figure {
    const poses = this.tables.get(track.poses);
    const key = (time - this.page.from) / timeUnit;
    const at = poses.find(key);
    const turn = (first: number) => {
      const inRow = (row: number) =>
        new Quaternion().fromArray(poses.values, row * poses.columns + first).normalize();
      return inRow(at.from).slerp(inRow(at.to), at.share);
    };
    const root = poses.point(at, column.position);
    const toWorld = new Matrix4().compose(root, turn(column.rotation), unitScale);
    const end = (index: number) =>
      poses.point(at, column.ends + 3 * index, track.endUnit).applyMatrix4(toWorld);
    const rig = this.page.rigs[track.rig];
    const capsules = (rig?.capsules ?? []).map((of, part) => ({
      part,
      a: end(2 * part),
      b: end(2 * part + 1),
      radius: of.radius * track.scale,
      of,
    }));

    let boxColumn = column.ends + 6 * capsules.length;
    const boxes = (rig?.boxes ?? []).map((of, index) => {
      const matrix = boxMatrix(of).premultiply(new Matrix4().makeScale(track.scale, track.scale, track.scale));
      if (of.followsBone) {
        const centre = poses.point(at, boxColumn, track.endUnit);
        matrix.premultiply(new Matrix4().makeRotationFromQuaternion(turn(boxColumn + 3))).setPosition(centre);
        boxColumn += columnsPerBox;
      }
      return { part: firstBoxPart + index, matrix: matrix.premultiply(toWorld), of };
    });

    const off = track.masks.filter((mask) => hasCome(mask.time, time)).at(-1)?.off ?? [];
    const isOn = ({ part }: { part: number }) => !off.includes(part);
    return {
      entity: track.entity,
      dead: (poses.value(poses.find(key + 1).from, column.flags) & deadFlag) !== 0,
      root,
      capsules: capsules.filter(isOn),
      boxes: boxes.filter(isOn),
      capsulesOff: capsules.filter((capsule) => !isOn(capsule)),
    };
  }
}

export function boundsOf({ root, capsules, capsulesOff, boxes }: Figure): Box3 {
  const bounds = new Box3();
  for (const { a, b, radius } of [...capsules, ...capsulesOff])
    bounds.union(new Box3().setFromPoints([a, b]).expandByScalar(radius));
  for (const { matrix } of boxes)
    bounds.union(new Box3().expandByPoint(new Vector3()).expandByScalar(1).applyMatrix4(matrix));
  return bounds.isEmpty() ? bounds.expandByPoint(root) : bounds;
}

/** Where a caption for the figure stands. */
export function topOf(figure: Figure): Vector3 {
  const bounds = boundsOf(figure);
  return bounds.getCenter(new Vector3()).setY(bounds.max.y);
}
