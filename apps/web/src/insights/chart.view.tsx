import {
  Area,
  Bar,
  CartesianGrid,
  ComposedChart,
  ReferenceArea,
  Text,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import classes from './insights.module.css';
import { formatDuration, type Plot, unitOf, valueText } from './plot.js';

const TICK = { fill: 'var(--dim)', fontSize: 11 };
const HEIGHT = 220;
const ROW_HEIGHT = 30;
const NAME_WIDTH = 130;

export default function Chart({ title, plot }: { title: string; plot: Plot }) {
  const { shape, labels, series, format, most, unknown = [] } = plot;
  const across = shape === 'rows';
  // Durations are scaled to the unit that is shown, so that the ticks fall on round numbers.
  const highest = Math.max(0, ...labels.map((_, at) => totalAt(plot, at)));
  const unit = format === formatDuration ? unitOf(highest) : undefined;
  const scale = unit?.seconds ?? 1;
  const data = labels.map((_, at) => ({
    at,
    values: series.map(({ values }) => (values[at] === undefined ? null : values[at] / scale)),
  }));
  const axis = { tick: TICK, tickLine: false, axisLine: false };
  // The axis is keyed by index, because two labels may be equal.
  const nameAt = (at: number) => labels[at] ?? '';
  const names = { ...axis, type: 'category', dataKey: 'at', tickFormatter: nameAt } as const;
  const amounts = {
    ...axis,
    type: 'number',
    niceTicks: most ? 'auto' : 'snap125',
    allowDecimals: shape !== 'areas',
    domain: [0, most ?? 'auto'] as [number, number | 'auto'],
    tickFormatter: (value: number) => (unit ? `${value} ${unit.name}` : format(value)),
  } as const;
  return (
    <ComposedChart
      responsive
      aria-label={title}
      className={classes.chart}
      width="100%"
      height={across ? labels.length * ROW_HEIGHT + 40 : HEIGHT}
      layout={across ? 'vertical' : 'horizontal'}
      margin={{ top: 8, right: 22, bottom: 0, left: 0 }}
      data={data}
    >
      <CartesianGrid stroke="var(--line)" horizontal={!across} vertical={across} />
      <XAxis {...(across ? amounts : names)} minTickGap={24} />
      {across ? (
        <YAxis
          {...names}
          width={NAME_WIDTH}
          interval={0}
          tick={({ x, y, index }) => <Name x={x} y={y} name={nameAt(index)} />}
        />
      ) : (
        <YAxis {...amounts} width={52} />
      )}
      <Tooltip
        isAnimationActive={false}
        filterNull={false}
        cursor={{ stroke: 'var(--strong-line)' }}
        content={({ active, activeIndex }) =>
          active && <TooltipContent plot={plot} at={Number(activeIndex)} />
        }
      />
      {runsOf(unknown).map(([first, last]) => (
        <ReferenceArea key={first} x1={first} x2={last} fill="var(--unknown)" fillOpacity={1} />
      ))}
      {series.map(({ name, color }, at) => {
        const drawn = {
          name,
          dataKey: `values.${at}`,
          stackId: 'all',
          fill: color,
          isAnimationActive: false,
        };
        return shape === 'areas' ? (
          <Area key={at} {...drawn} fillOpacity={1} stroke="var(--page)" activeDot={false} />
        ) : (
          <Bar key={at} {...drawn} maxBarSize={across ? 16 : 32} />
        );
      })}
    </ComposedChart>
  );
}

const totalAt = ({ series }: Plot, at: number) =>
  series.reduce((sum, { values }) => sum + (values[at] ?? 0), 0);

/** Returns the first and last index of each unbroken run of true values. */
const runsOf = (marks: boolean[]) =>
  marks.flatMap((marked, at) =>
    marked && !marks[at - 1] ? [[at, [...marks, false].indexOf(false, at) - 1]] : [],
  );

interface Tick {
  x: number | string;
  y: number | string;
  name: string;
}

/** The name is cut to one line. The tooltip and the table show it in full. */
function Name({ x, y, name }: Tick) {
  return (
    <Text
      {...TICK}
      x={x}
      y={y}
      width={NAME_WIDTH - 12}
      maxLines={1}
      breakAll
      textAnchor="end"
      verticalAnchor="middle"
      style={{ fontSize: TICK.fontSize }}
    >
      {name}
    </Text>
  );
}

function TooltipContent({ plot, at }: { plot: Plot; at: number }) {
  const { labels, series, notes } = plot;
  return (
    <div className={classes.tooltip} role="status">
      <b dir="auto">{labels[at]}</b>
      {series.map(({ name, color, values }, index) => (
        <div key={index}>
          <i className={classes.swatch} style={{ background: color }} />
          <bdi>{name}</bdi>
          <span>{valueText(plot, values, at)}</span>
        </div>
      ))}
      {notes && `${notes.name}: ${notes.values[at]}`}
    </div>
  );
}
