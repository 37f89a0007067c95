/** Which tile of the map an arrow key leads to. */

export interface Box {
  readonly x0: number
  readonly x1: number
  readonly y0: number
  readonly y1: number
}

export type Direction = "left" | "right" | "up" | "down"

/** A box as seen when facing that way: where it begins and ends ahead, and its extent from side to side. */
const facing = (direction: Direction, { x0, x1, y0, y1 }: Box) =>
  ({
    right: { near: x0, far: x1, from: y0, to: y1 },
    left: { near: -x1, far: -x0, from: y0, to: y1 },
    down: { near: y0, far: y1, from: x0, to: x1 },
    up: { near: -y1, far: -y0, from: x0, to: x1 },
  })[direction]

/** The nearest box straight ahead, and of several the one that shares most of the edge. Undefined at the map's edge. */
export const towards = <B extends Box>(direction: Direction, start: Box, boxes: ReadonlyArray<B>): B | undefined => {
  const here = facing(direction, start)
  const ahead = boxes
    .map((box) => {
      const { near, from, to } = facing(direction, box)
      return { box, gap: near - here.far, shared: Math.min(to, here.to) - Math.max(from, here.from) }
    })
    .filter(({ box, gap, shared }) => box !== start && gap >= 0 && shared > 0)
  return ahead.sort((left, right) => left.gap - right.gap || right.shared - left.shared)[0]?.box
}
