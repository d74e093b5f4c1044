import { Graph, layout, type Point } from "@dagrejs/dagre";
import { sha256 } from "../../store/files.ts";
import { memo } from "../task/memo.ts";
import { within } from "./time-limit.ts";

export type Link = [parent: number, child: number];

export interface Placed {
  width: number;
  height: number;
  box: { width: number; height: number };
  /** Each task's top left corner. */
  corners: Map<number, Point>;
  paths: string[];
}

const LAYOUT_MS = 1000;
const [MARGIN, GAP, RANK_GAP] = [6, 10, 44];
const [CORNER, LONGEST_CURVE] = [10, 90];
const layouts = memo<Placed>(20_000);

/** Runs across the screen while the plan fits that way, and otherwise has its longer side going down the page. */
export function place(ids: number[], links: Link[], screen: "desk" | "phone"): Placed {
  return layouts(sha256(JSON.stringify([ids, links, screen])), ids.length + links.length + 20, () => {
    const ranks = ranksOf(ids, links);
    const breadth = Math.max(...ranks.map((rank) => rank.length));
    const isAcross =
      screen === "desk" ? ranks.length <= 5 || breadth > ranks.length : breadth > Math.max(3, ranks.length);
    const width =
      screen === "desk"
        ? isAcross && ranks.length === 5
          ? 184
          : 224
        : isAcross
          ? 128
          : ([240, 148][breadth - 1] ?? 100);
    const box = { width, height: 86 };
    const { centres, bends } =
      within(LAYOUT_MS, () => byDagre(ids, links, box, isAcross)) ?? inRows(ranks, box, isAcross);
    const paths = links.map(([parent, child], at) => {
      const edge = (id: number, side: number): Point => {
        const { x, y } = centres.get(id) as Point;
        return isAcross ? { x: x + (side * box.width) / 2, y } : { x, y: y + (side * box.height) / 2 };
      };
      return curve([edge(parent, 1), ...(bends[at] ?? []), edge(child, -1)], isAcross);
    });
    const corners = new Map([...centres].map(([id, { x, y }]) => [id, { x: x - width / 2, y: y - box.height / 2 }]));
    const points = [...[...corners.values()].map(({ x, y }) => ({ x: x + width, y: y + box.height })), ...bends.flat()];
    const reach = (axis: "x" | "y"): number => points.reduce((most, point) => Math.max(most, point[axis]), 0) + MARGIN;
    return { width: reach("x"), height: reach("y"), box, corners, paths };
  });
}

function ranksOf(ids: number[], links: Link[]): number[][] {
  const parents = new Map<number, number[]>(ids.map((id) => [id, []]));
  for (const [parent, child] of links) parents.get(child)?.push(parent);
  const depths = new Map<number, number>();
  const depthOf = (id: number): number => {
    if (!depths.has(id)) depths.set(id, Math.max(-1, ...(parents.get(id) ?? []).map(depthOf)) + 1);
    return depths.get(id) as number;
  };
  const ranks: number[][] = [];
  for (const id of ids) ranks[depthOf(id)] = [...(ranks[depthOf(id)] ?? []), id];
  return ranks;
}

type Arranged = { centres: Map<number, Point>; bends: Point[][] };

function byDagre(ids: number[], links: Link[], box: Placed["box"], isAcross: boolean): Arranged {
  const graph = new Graph().setDefaultEdgeLabel(() => ({}));
  const spacing = { nodesep: GAP, ranksep: RANK_GAP, edgesep: GAP, marginx: MARGIN, marginy: MARGIN };
  // With a broad plan centred, its first task would be far down the page.
  graph.setGraph({ rankdir: isAcross ? "LR" : "TB", align: ids.length > 12 ? "UL" : undefined, ...spacing });
  for (const id of ids) graph.setNode(`T${id}`, { ...box });
  for (const [parent, child] of links.toReversed()) graph.setEdge(`T${parent}`, `T${child}`);
  layout(graph);
  const bends = links.map(([parent, child]) => {
    const points: Point[] = graph.edge(`T${parent}`, `T${child}`).points;
    // A link that skips ranks goes round their tasks, and keeps to its lane for the whole length of each.
    const reach = isAcross ? { x: box.width / 2, y: 0 } : { x: 0, y: box.height / 2 };
    return points
      .slice(1, -1)
      .filter((_, at) => at % 2 === 1)
      .flatMap(({ x, y }) => [-1, 1].map((side) => ({ x: x + side * reach.x, y: y + side * reach.y })));
  });
  return { centres: new Map(ids.map((id) => [id, graph.node(`T${id}`) as Point])), bends };
}

/** For a plan so tangled that untangling it would hold up the bot. */
function inRows(ranks: number[][], { width, height }: Placed["box"], isAcross: boolean): Arranged {
  const centres = ranks.flatMap((rank, depth) =>
    rank.map((id, at): [number, Point] => {
      const x = isAcross ? depth * (width + RANK_GAP) : at * (width + GAP);
      const y = isAcross ? at * (height + GAP) : depth * (height + RANK_GAP);
      return [id, { x: MARGIN + x + width / 2, y: MARGIN + y + height / 2 }];
    }),
  );
  return { centres: new Map(centres), bends: [] };
}

function curve(points: Point[], isAcross: boolean): string {
  const steps = points.map(({ x, y }, at) => {
    const from = points[at - 1];
    if (!from) return `M${x} ${y}`;
    const [midX, midY] = [(from.x + x) / 2, (from.y + y) / 2];
    // Stretched far to one side, a curve would run along the edges of the tasks between.
    const aside = isAcross ? y - from.y : x - from.x;
    const turn = Math.sign(aside) * CORNER;
    if (Math.abs(aside) > LONGEST_CURVE) {
      return isAcross
        ? `H${midX - CORNER}q${CORNER} 0 ${CORNER} ${turn}V${y - turn}q0 ${turn} ${CORNER} ${turn}H${x}`
        : `V${midY - CORNER}q0 ${CORNER} ${turn} ${CORNER}H${x - turn}q${turn} 0 ${turn} ${CORNER}V${y}`;
    }
    return isAcross ? `C${midX} ${from.y} ${midX} ${y} ${x} ${y}` : `C${from.x} ${midY} ${x} ${midY} ${x} ${y}`;
  });
  return steps.join("");
}
