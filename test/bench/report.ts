import type { Figure, Table } from "./measure.js";

export interface Results {
  machine: string;
  tables: Record<string, Table>;
}

export function markdown({ columns, rows }: Table): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  return [
    line(columns),
    line(columns.map((_, index) => (index === 0 ? "---" : "---:"))),
    ...rows.map((row) => line(row.map(cellText))),
  ].join("\n");
}

/** Rewrites what stands between `<!-- name -->` and `<!-- /name -->`. */
export function fillPage(page: string, { machine, tables }: Results): string {
  const blocks = {
    machine,
    ...Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, markdown(table)])),
  } as Record<string, string>;
  return page.replace(/<!-- ([\w-]+) -->[\s\S]*?<!-- \/\1 -->/g, (old, name) =>
    blocks[name] ? `<!-- ${name} -->\n${blocks[name]}\n<!-- /${name} -->` : old,
  );
}

/** Speed against `npx`, from the last row of two tables. */
export function chart({ tables }: Results): string {
  const panels = [
    ["Warm launch, to the initialize reply", tables.initialize!],
    ["Cold install", tables.install!],
  ] as const;
  let y = 16;
  const shapes = panels.flatMap(([title, { columns, rows }]) => {
    const bars = columns
      .map((name, index) => ({ name, speed: Number.parseFloat(rows.at(-1)![index] as string) }))
      .filter(({ speed }) => speed > 0);
    const scale = 440 / Math.max(...bars.map(({ speed }) => speed));
    y += 22;
    const heading = `<text x="16" y="${y}" font-weight="bold">${title}: times faster than npx</text>`;
    y += 12;
    return [
      heading,
      ...bars
        .toSorted((a, b) => b.speed - a.speed)
        .map(({ name, speed }) => {
          const ours = /CLI|Library/.test(name);
          const width = Math.round(speed * scale);
          y += 24;
          return `<text x="196" y="${y - 10}" text-anchor="end">${ours ? `kandev: ${name}` : name}</text><rect x="204" y="${y - 24}" width="${width}" height="18" fill="${ours ? "#0b7a75" : "#b4bcc4"}"/><text x="${210 + width}" y="${y - 10}">${speed.toFixed(2)}x</text>`;
        }),
    ];
  });
  const size = `width="720" height="${y + 12}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="14" role="img">\n<title>Speed against npx</title>\n<rect ${size} fill="#fff"/>\n${shapes.join("\n")}\n</svg>\n`;
}

function cellText(cell: Figure | string | null): string {
  if (cell === null) return "fails";
  if (typeof cell === "string") return cell;
  const digits = cell.median < 1 ? 3 : cell.median < 20 ? 1 : 0;
  return `${cell.median.toFixed(digits)} ±${cell.spread.toFixed(digits)}`;
}
