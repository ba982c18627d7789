// A bystander's verdicts, from bits to the tables that other verdicts come in. See docs/snapshots.md.

import { BitReader, demand, unzigzag } from "./bits";
import { FIRST_BOX, NONE, type Rig } from "./game";
import { ContactT, LaunchT, NormalT, PartReportT, ValuesT, VerdictFlags, VerdictT, toDirection, toPoint } from "./messages";
import { type Vec3, add, byAxis, length, scaled } from "./vectors";

/** In a contact's flags. Such a contact has no point and no normal. */
const HIDDEN = 16;
const MAX_CONTACTS = 12;

class SummaryReader {
  // Of the last verdict or contact that had one.
  private offset = -1;
  private used = 0;
  private damage = 0;
  private point: Vec3 = [0, 0, 0];

  constructor(
    private readonly bits: BitReader,
    private readonly rigs: Rig[],
  ) {}

  readVerdict(): VerdictT {
    const { bits } = this;
    const verdict = new VerdictT();
    verdict.offset = this.offset += 1 + bits.code(0);
    verdict.player = bits.code(4);
    verdict.attacker = verdict.player + bits.signed(0);
    verdict.number = bits.longCode(8);
    const weapon = bits.code(0);
    [verdict.weapon, verdict.weaponHigh] = [weapon % 256, weapon >> 8];
    [verdict.outcome, verdict.reason] = [bits.unsigned(3), bits.code(0)];
    verdict.flags = VerdictFlags.summary;
    if (bits.flag()) {
      // The four flags are in the order of their bits in the schema.
      verdict.flags = VerdictFlags.summary | bits.unsigned(4);
      if (bits.flag()) verdict.tag = bits.longCode(8) + (bits.longCode(0) << 32n);
    }
    this.used += bits.signed(17);
    verdict.shift = BigInt(bits.signed(0));
    verdict.asked = BigInt(this.used) - verdict.shift;
    if (bits.flag()) this.addLaunch(verdict);
    const count = bits.code(1);
    demand(count <= MAX_CONTACTS, "a summary has too many contacts");
    while (verdict.contacts.length < count) this.addContact(verdict);
    return verdict;
  }

  private float(likely = 0) {
    if (!this.bits.flag()) return likely;
    return this.bits.flag() ? this.bits.code(8) / 4 : this.bits.float();
  }

  private nextPoint() {
    this.point = add(this.point, [this.bits.signed(11), this.bits.signed(7), this.bits.signed(11)]);
    return toPoint(scaled(this.point, 1 / 128));
  }

  private addLaunch(verdict: VerdictT) {
    const { bits } = this;
    const origin = this.nextPoint();
    const width = bits.flag() ? 16 : 11;
    const largest = bits.unsigned(2);
    demand(largest < 3, "a launch has no direction");
    const direction: Vec3 = [0, 0, 0];
    direction[largest] = (bits.flag() ? -1 : 1) * (2 ** (width - 1) - 1);
    for (const next of [1, 2]) direction[(largest + next) % 3] = unzigzag(bits.unsigned(width));
    verdict.launch = new LaunchT(origin, toDirection([0, 0, 0], direction));
    if (bits.flag()) verdict.values = new ValuesT(...Array.from({ length: 10 }, (_, i) => this.float(i < 7 ? -1 : 0)));
  }

  private addContact(verdict: VerdictT) {
    const { bits } = this;
    const contact = new ContactT();
    [contact.kind, contact.pellet, contact.delay] = [bits.code(1), bits.code(0), bits.code(0)];
    let part = (contact.rig = NONE);
    if (bits.flag()) {
      [contact.entity, contact.life, contact.flags] = [bits.code(4), bits.code(1), bits.code(0)];
      [contact.rig, part] = [bits.index(1), bits.index(3)];
    }
    contact.capsule = part < FIRST_BOX ? part : NONE;
    const report = new PartReportT(0, 0, part < FIRST_BOX || part === NONE ? NONE : part - FIRST_BOX);
    const rig = this.rigs[contact.rig];
    const own = rig?.capsules[contact.capsule] ?? rig?.boxes[report.box] ?? { group: NONE, material: NONE };
    [contact.group, contact.material] = bits.flag() ? [bits.index(0), bits.index(1)] : [own.group, own.material];

    if (bits.flag()) contact.damage = this.damage = this.float(this.damage);
    let remainder = 0;
    if (bits.flag()) {
      [contact.dealt, contact.health, remainder] = [this.float(contact.damage), this.float(), this.float()];
      [report.dealt, report.health] = [this.float(), this.float()];
    }
    if ((contact.flags & HIDDEN) === 0) {
      contact.point = this.nextPoint();
      const normal = byAxis(() => unzigzag(bits.unsigned(4)));
      contact.normal = new NormalT(...scaled(normal, 32767 / (length(normal) || 1)).map(Math.round));
    }
    verdict.contacts.push(contact);
    verdict.healthRemainders.push(remainder);
    verdict.parts.push(report);
  }
}

/** Throws `BadBits` if they are not valid. */
export function readSummaries(bytes: ArrayLike<number>, rigs: Rig[]): VerdictT[] {
  const bits = new BitReader(bytes);
  const reader = new SummaryReader(bits, rigs);
  const verdicts: VerdictT[] = [];
  while (bytes.length > 0 && bits.flag()) verdicts.push(reader.readVerdict());
  return verdicts;
}
