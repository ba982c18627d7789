// What `hantei view` puts in a page; export/encode.cpp writes it. Lengths are in metres and times in seconds
// on the page's timeline. Bulk numbers lie in tables of integers, beside the JSON.

export type Point = [number, number, number];

export interface TableRef {
  /** In bytes. */
  offset: number;
  rows: number;
  columns: number;
}

/** The units of the tables' columns. A time counts from the page's `from`. */
export const lengthUnit = 1 / 8192;
export const timeUnit = 1e-5;
export const shareUnit = 1 / 16384;

export interface Box {
  centre: Point;
  /** From the centre to three faces. */
  halves: [Point, Point, Point];
}

/** Capsule i of a rig is part i, and box j is part `firstBoxPart` + j. */
export const firstBoxPart = 96;

export interface Part {
  /** Empty for a box that has none. */
  name: string;
  group: number | null;
  /** Null for a soft capsule. A capsule that has one is armour. */
  material: string | null;
}

export interface RigCapsule extends Part {
  radius: number;
  set: string;
}

export interface RigBox extends Part, Box {
  followsBone: boolean;
}

export interface Rig {
  name: string;
  capsules: RigCapsule[];
  boxes: RigBox[];
}

/** One body over a stretch in which it moves smoothly. With one row it stands still, or is of one instant. */
export interface Track {
  entity: number;
  rig: number;
  scale: number;
  /** Of the ends, with the scale. */
  endUnit: number;
  from: number;
  to: number;
  /**
   * Time, flags, position (3), rotation (4). Then in root space, two ends (6) for each capsule, and for
   * each box that follows a bone its centre (3) and its turn from rest (4).
   */
  poses: TableRef;
  /** The parts that are off from each time on. Before the first, none is. */
  masks: { time: number; off: number[] }[];
}

export type Outcome = "hit" | "miss" | "blocked" | "refused" | "pending";

export interface Contact {
  kind: string;
  counts: boolean;
  /** Zero for the level. */
  entity: number;
  part: number | null;
  /** The body and part, or the wall, in words. */
  what: string;
  /** That the part broke or the body was destroyed, in words, or empty. */
  effect: string;
  point: Point;
  time: number;
  distance: number;
  /** Below zero it heals. */
  damage: number;
}

/** A body that an attack touched or nearly touched. */
export interface Subject {
  time: number;
  seen: Track;
  /** Where the server's present had it by then, and how far that is from where it was seen. */
  ghost: { track: Track; moved: number } | null;
  /** The attacker's client had not been sent it. */
  withheld: boolean;
}

/** The shapes of a live attack, step by step. */
export interface Sweep {
  kind: "projectile" | "blade" | "hazard" | "held";
  /** Null for a box. */
  radius: number | null;
  /** Of a move: the radius of each path's hitbox, in place of `radius`. */
  radii: number[];
  /** One for each shape or pellet. Time, then a capsule's ends (6), or a box's centre and halves (12). */
  paths: TableRef[];
  /** Of a held hazard with a range. Time, where it is held (3), and where it lands (3). */
  beam: TableRef | null;
  /** A projectile's proximity fuse, and when that begins to work. */
  trigger: { radius: number; armed: number } | null;
}

/** How an attack lay relative to a capsule that it did not hit. */
export interface Approach {
  entity: number;
  part: number;
  from: Point;
  to: Point;
  gap: number;
}

export interface Attack {
  id: string;
  /** Its place among the recording's attacks, from 1. An id recurs when a player joins anew, and this never does. */
  index: number;
  player: number;
  attacker: number;
  weapon: number;
  /** As a person would call it: a shot that passed its target is a miss, whatever stopped it afterward. */
  outcome: Outcome;
  /** One sentence: what the attacker saw, what was ruled, and why they differ. */
  answer: string;
  /** Whether each victim had taken cover, dodged or blocked. */
  forVictim: string[];
  /** The names of those whom it hit or was aimed at. */
  victims: string[];
  /** The attacker's player, as "Ada (player 1)" or "Player 1". */
  who: string;
  /** The short name of each body that it involves. */
  names: Record<number, string | undefined>;
  /** For the ghost of the first subject. Empty if it needs none. */
  ghostCaption: string;
  /** The bodies that were not on the attacker's screen as it attacked: withheld near its aim, or lost. */
  unseen: number[];
  /** Its arrival in seconds since 1970, if the recording has a date. */
  unix: number | null;
  /** A few words: the capsule, the gap, the wall or the rule. */
  summary: string;
  marks: string[];
  explanation: string[];
  facts: [string, string][];
  /** The view time that it asked for and the one it was judged at, and its arrival. */
  asked: number;
  used: number;
  arrival: number;
  /** The instant that settled it, and its last. */
  decided: number;
  end: number;
  origin: Point;
  /** Where its attacker looked from. It is the origin, except for a move. */
  eye: Point;
  direction: Point;
  /** Where each pellet ended; of an attack that was never judged, where its aim leads. */
  rays: Point[];
  sweep: Sweep | null;
  blastRadius: number;
  heals: boolean;
  contacts: Contact[];
  nearMiss: Approach | null;
  /** A capsule that was off, whose place it went through. */
  throughOff: Approach | null;
  shooter: Track | null;
  /** The one that matters most is first. */
  subjects: Subject[];
  /** The target of a clamped attack as its attacker saw it, and what the attack hit there. */
  onScreen: { track: Track; hit: { part: number; point: Point } | null } | null;
}

/** Cells under `playerColumns`. */
export interface PlayerReport {
  total: string[];
  periods: string[][];
  notes: string[];
}

export interface Level {
  planes: { point: Point; normal: Point }[];
  /** Centre and halves (12). */
  boxes: TableRef;
  vertices: TableRef;
  triangles: TableRef;
}

export interface MatchPage {
  kind: "match";
  game: string;
  file: string;
  notes: string[];
  from: number;
  to: number;
  tick: number;
  /** The index of the attack to open on. */
  opening: number | null;
  playerColumns: string[];
  players: PlayerReport[];
  groups: string[];
  weapons: string[];
  rigs: Rig[];
  level: Level;
  tracks: Track[];
  attacks: Attack[];
}

export interface Clip {
  name: string;
  duration: number;
  /** Even frames from its start to its end. Two ends (6) for each capsule. */
  ends: TableRef;
  /** The same frames. The centre and halves (12) of each box. */
  boxes: TableRef;
  /** The same frames. For each bone, the images of the axes (9, as shares) and of the origin (3). */
  bones: TableRef;
}

export interface Hitbox {
  name: string;
  radius: number;
  /** When it is active. */
  from: number;
  to: number;
  facts: [string, string][];
  /** The capsule of the rig that it follows, if it has no track. */
  capsule: number | null;
  /** Even keys from `from` to `to`. Two ends (6), relative to the root. */
  track: TableRef;
}

export interface Move {
  name: string;
  tick: number;
  facts: [string, string][];
  hitboxes: Hitbox[];
  /** Even keys over the clip, or none. Where the root is (3). */
  rootMotion: TableRef;
  /** Whether the clip's own frames hold the root motion already. */
  clipTravels: boolean;
}

export interface RigPage {
  kind: "rig";
  file: string;
  model: string;
  groups: string[];
  rig: Rig;
  vertexCount: number;
  triangles: TableRef;
  /** Vertex, bone, share, and the vertex in that bone's space (3). */
  weights: TableRef;
  clips: Clip[];
  /** It plays with the last clip. */
  move: Move | null;
}

/** A rig's first set of capsules and its boxes, at rest about its root. */
export interface RestingRig {
  name: string;
  height: number;
  capsules: { a: Point; b: Point; radius: number; group: number; armour: boolean }[];
  boxes: Box[];
}

export interface LevelPage {
  kind: "level";
  game: string;
  file: string;
  notes: string[];
  /** The least and the greatest corner of the boxes and triangles. */
  bounds: [Point, Point];
  /** A resistance of null stops everything. */
  materials: { name: string; resistance: number | null }[];
  level: Level;
  /** The material of each plane, then of each box, then of each triangle. */
  shapeMaterials: TableRef;
  rigs: RestingRig[];
  /** The rig that is shown for scale at first, and where it stands. */
  openingRig: number;
  place: Point;
}
